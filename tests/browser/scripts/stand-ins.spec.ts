// A script stops, or says so, where one thing would otherwise stand in for another.
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { command, file } from "../recipes/shelf";
import { body, html, told } from "../saves/small-jobs";
import { output, ran, stopped } from "./script";

const form = (site) => site.page("<form method=post action=/save><label>Note <input name=note></label><button>Save</button></form>");

/** Rows that can be searched by their first cell and deleted. Gives its address, and the places of those that are gone. */
function people(site, rows, isNumbered) {
  const gone = [];
  site.route("/delete", async (request, response) => {
    gone.push(+new URLSearchParams(await body(request)).get("id"));
    response.writeHead(303, { location: "/list" }).end();
  });
  const url = site.route("/list", (request, response) => {
    const sought = new URL(request.url, site.origin).searchParams.get("q") ?? "";
    const shown = [...rows.entries()].filter(([id, cells]) => !gone.includes(id) && cells[0].includes(sought));
    const line = ([id, cells], place) => `<tr>${isNumbered ? `<td>${place + 1}` : ""}<td>${cells.join("<td>")}<td><form method=post action=/delete><button name=id value=${id}>Delete</button></form>`;
    html(response, `<table><thead><tr>${isNumbered ? "<th>#" : ""}<th>Name<th>Role<th>Team<th>Status<th><tbody>${shown.map(line).join("")}</table>`);
  });
  return { url, gone };
}

test("a row's running number does not pass to another", async ({ site, agent }) => {
  const { url, gone } = people(site, ["Spam", "Spam", "Approved"].map((status) => ["Bot", "Guest", "None", status]), true);
  await told(agent, "browser_script", { code: `await navigate("${url}"); for (const row of await extract("table")) if (row.Status == "Spam") await click("Delete", { within: row })` });
  expect(gone).toEqual([0]);
});

test("a search's only row is not found again in one that is much like it", async ({ site, agent }) => {
  const { url, gone } = people(site, ["Ada", "Bob"].map((name) => [name, "Editor", "Sales", "Active"]), false);
  await ran(agent, `await navigate("${url}?q=Ada"); const [row] = await extract("table"); for (const turn of [1, 2]) await click("Delete", { within: row, optional: true })`);
  expect(gone).toEqual([0]);
});

test("a row that left what it typed is not done by a later save", async ({ user, site }) => {
  accepting(site, "/save");
  const first = site.page(`<label>Name <input></label><button onclick="said.textContent = 'Enter an email'">Create</button><p id=said></p>`);
  const code = `await navigate("${first}"); await fill({ Name: row.Name }, "Create"); await navigate("${form(site)}"); await fill({ Note: "Imported" }, "Save")`;
  const { stderr } = await command(user, "run", file(user, "left.js", code), "--csv", file(user, "left.csv", "Name\nAda Byron"));
  expect(stderr).toContain("Row 1 is unknown");
});

test("no mask, passed-over locale or missing item is typed", async ({ site, agent, open }) => {
  await open(form(site));
  expect(await stopped(agent, `await fill({ Note: "Welcome to [filled] hotel" })`)).toContain("masked as [filled]");
  expect(await stopped(agent, `await fill({ Note: new Date().toLocaleDateString("en-GB") })`)).toContain("takes no locale");
  for (const step of [`type(item, "Call back")`, "text(item)"])
    expect(await stopped(agent, `const [item] = await find("textarea"); await ${step}`)).toContain("'selector' is null");
  expect(await output(agent, `return (await find("input"))[0].value || "empty"`)).toBe("empty");
});

test("a name that looks like CSS, and a heading that looks like a property, are found", async ({ agent, open }) => {
  await open(`<a href=/1>main.py</a> <a href=/2>[draft]</a><table><thead><tr><th>Ref<th>Length<tbody><tr><td>A-1<td>40<tr><td>A-2<td>50</table>`);
  const code = `const [row] = await extract("table"); return [(await find("main.py")).length, (await find("[draft]")).length, row.ref, row.length].join()`;
  expect(await output(agent, code)).toBe("1,1,A-1,40");
});

test("a spoilt cell, a masked address and a sixth file are remarked", async ({ user, newAgent }) => {
  mkdirSync(join(user.folder, "spoilt"));
  file(user, "spoilt/codes.csv", "Name,Code\nAda,1.23457E+15\n");
  const agent = await newAgent({ args: ["--files", join(user.folder, "spoilt")] });
  const said = await ran(agent, `await load("codes.csv"); for (const name of "abcdef") await save(name + ".txt", "/doc?key=***")`);
  expect(said).toMatch(/Line 2: [^]*a\.txt, with secrets masked as \*\*\*[^]*# and 2 more/);
});

test("localeCompare sorts names as a browser does", async ({ agent }) => {
  const names = ["Zoe", "ada", "Émile", "Ada", "emile", "Bob 2", "Bob 10", "Eve"];
  const sorted = names.toSorted((a, b) => a.localeCompare(b, "en")).join();
  expect(await ran(agent, `return ${JSON.stringify(names)}.sort((a, b) => a.localeCompare(b)).join()`)).toContain(sorted);
});
