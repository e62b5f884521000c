// A script's functions, judged by the server.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../../support";
import { file, shelf } from "../recipes/shelf";
import { html } from "../saves/small-jobs";
import { adding, output, ran, stopped } from "./script";

function paged(site, pager = (page) => (page < 3 ? `<a href="?p=${page + 1}">Next</a>` : "")) {
  return site.route("/list", (request, response) => {
    const page = Number(request.url.split("=")[1] ?? 1);
    const row = (n) => `<tr><td>${n}<td><a href="/t/${n}">=Ticket ${n}</a><td>${n % 2 ? "Firmware" : "Sales"}`;
    html(response, `<table><thead><tr><th>#<th>Subject<th>Team name<tbody>${[2 * page - 1, 2 * page].map(row).join("")}</table>${pager(page)}`);
  });
}

test("a script carries rows from one site into another, in one tab, and counts like writes", async ({ user, site, newSite, agent }) => {
  const other = await newSite();
  await user.switchOn(other.origin);
  const app = shelf(other);
  const told = await ran(agent, `await navigate("${paged(site)}");
    for (const t of await extract("table", { next: true, columns: ["#", "Subject", "Team name"] })) {
      if (t["Team name"] != "Firmware") continue;
      await navigate("${app.url}new");
      console.log(t["#"], (await fill({ Name: t.subject }, "Save")).url);
    }`);
  expect(app.names()).toEqual(["=Ticket 1", "=Ticket 3", "=Ticket 5"]);
  expect(told).toBe(`${[1, 3, 5].map((n) => `${n} ${app.url}\n`).join("")}# 8 steps, at ${app.url}. Sent: 3 like POST /new → / 200. Answers: 3 accepted`);
  await ran(agent, adding(app, ["Again"]));
  expect((await agent.call("browser_tabs", { op: "list" })).tabs).toHaveLength(1);
});

test("an extract gives the whole table or throws", async ({ site, agent }) => {
  const go = `await navigate("${paged(site)}");`;
  expect(await output(agent, `${go} return (await extract("table")).length`)).toBe("6");
  expect(await output(agent, `${go} return (await extract("table", { next: false })).length`)).toBe("2");
  expect(await output(agent, `${go} return extract("table", { next: true, max: 3, urls: true, columns: ["#"] })`)).toBe(`"#",url\n${[1, 2, 3].map((n) => `${n},${site.origin}/t/${n}`).join("\n")}`);
  expect(await stopped(agent, `${go} await extract("table", { columns: ["Owner"] })`)).toContain('The headings are: "#", "Subject", "Team name"');
  expect(await ran(agent, `${go} return (await extract("table", { next: true })).filter((t) => t.Owner).length`)).toContain('The rows have no "Owner"');
  const withButton = site.page("<table><tr><th>Id<th>Name<tr><td>1<td>Ada</table><a href=?page=2>2</a><form method=post action=/order><button>Next</button></form>");
  expect(await stopped(agent, `await navigate("${withButton}");\nreturn await extract("table")`)).toMatch(/^Script stopped: line 2: Incomplete: It has more pages/);
  expect(site.requests).not.toContain("POST /order");
});

test("next: true follows a pager of bare numbers, outside a script too", async ({ site, agent, open }) => {
  await open(paged(site, (page) => `<p class=paginator>${[1, 2, 3].map((n) => (n === page ? `<span>${n}</span>` : `<a href="?p=${n}">${n}</a>`)).join(" ")}</p>`));
  expect(await agent.call("browser_extract", { selector: "table", next: true, columns: ["team"] })).toMatchObject({ complete: true, csv: `Team name${"\nFirmware\nSales".repeat(3)}` });
});

test("a row names itself to a later step, even after the page has loaded again", async ({ site, agent }) => {
  const app = shelf(site);
  app.pumps = ["Pump 10", "Pump 1", "Pump 2"];
  await ran(agent, `await navigate("${app.url}");
    for (const row of (await extract("table")).slice(1)) { await navigate("${app.url}"); await click("Delete", { within: row, dialog: "accept" }); }`);
  expect(app.deleted).toEqual(["Pump 1", "Pump 2"]);
});

test("find, text and read give values, and no secret", async ({ agent, open }) => {
  await open(`<nav>Menu</nav><div id=content><p class=price>12.50</p><p class=price>3</p><a href=/x>Details</a>
    <label><input type=checkbox value=7 checked> Gift</label><label>PIN <input type=password value=hush1></label></div>`);
  const value = async (code) => JSON.parse(await output(agent, `return { value: ${code} }`)).value;
  expect(await value(`(await find(".price")).map((item) => item.text)`)).toEqual(["12.50", "3"]);
  expect(await value(`await find("input")`)).toMatchObject([{ role: "checkbox", name: "Gift", value: "7", checked: true }, { name: "PIN", value: "[filled]" }]);
  expect(await value(`await find("Details")`)).toMatchObject([{ role: "link", url: expect.stringMatching(/^http.*\/x$/) }]);
  expect(await value(`[await find("Absent"), await click("Absent", { optional: true }), await text("p.price")]`)).toEqual([[], null, "12.50"]);
  expect(await value(`await text() + await read()`)).not.toContain("Menu");
});

for (const [form, code] of Object.entries({
  "a function": `async () => { await fill({ Name: "A" }, "Save") }`,
  "a fenced block": '```js\nawait fill({ fields: { Name: "A" }, submit: true });\n```',
  "a call that is not awaited": `async function main() { await type("Name", "A"); await click("#save") }\nmain();`,
  "another tool's selectors": `await fill("input[name=name]", "A"); await click('button:has-text("Save")')`,
  "the focus": `await click("Name"); await type("A"); await new Promise((done) => setTimeout(done, 10)); await press("Enter")`,
  "items": `const [save] = await find("Save", { role: "button" }); await fill({ "form input[name=name]": "A" }); await click(save)`,
}))
  test(`a script may use ${form}`, async ({ site, agent, open }) => {
    const app = shelf(site);
    await open(`${app.url}new`);
    await ran(agent, code);
    expect(app.names()).toEqual(["A"]);
  });

test("load reads a table under --files, and save writes rows as CSV", async ({ user, newAgent }) => {
  const agent = await newAgent({ args: ["--files", user.folder] });
  file(user, "in.csv", "\ufeffName;Size\r\nZoë;=1+1\r\n");
  await ran(agent, `await save("out.csv", await load("in.csv"))`);
  expect(readFileSync(join(agent.downloads, "out.csv"), "utf8")).toBe("\ufeffName,Size\nZoë,'=1+1\n");
  expect(await stopped(agent, `await load("/etc/hostname")`)).toContain("is not a file under a --files folder");
  expect(await stopped(agent, `await save("../out.csv", "x")`)).toContain("with no folder");
});

test("a file's name promises no format but its own", async ({ agent, open }) => {
  await open("<table><tr><th>Name<tr><td>Ada</table>");
  await ran(agent, `await save("rows.xlsx", [{ Name: "Ada" }]); await save("rows.tab", [{ Name: "Ada" }])`);
  await agent.call("browser_extract", { selector: "table", out: "table.XLS" });
  await agent.call("browser_screenshot", { out: "page.jpg" });
  expect(agent.savedFiles().toSorted()).toEqual(["page.png", "rows.csv", "rows.tab", "table.csv"]);
});

test("with no output a script gives its last changes, and a screenshot comes as an image", async ({ agent, open }) => {
  await open(`<button onclick="this.after('Thanks')">Go</button>`);
  expect(await output(agent, `await click("Go"); await screenshot(); return`)).toBe('+ "Thanks"');
  expect((await agent.raw("browser_script", { code: "await screenshot()" })).content.map(({ type }) => type)).toEqual(["text", "image"]);
});
