// Pages on which a call once cost a model another turn.
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";

const HOVERED = { "off the page": "position:relative;left:-9999em", hidden: "visibility:hidden", absent: "display:none" };

for (const [kind, style] of Object.entries(HOVERED))
  test(`a row's action that is ${kind} until hovered is clicked, and is in no cell`, async ({ agent, open }) => {
    const row = (n) => `<tr><td><label><span style="position:absolute;clip-path:inset(50%)">Select Bulletin ${n}</span><input type=checkbox></label>
      <td><a href=/${n}>Bulletin ${n}</a> — Draft<div class=actions><button aria-label="Quick edit “Bulletin ${n}”" onclick="document.title=${n}">Quick Edit</button></div>
      <td><i></i><span style="position:absolute;clip-path:inset(50%)">Yes</span>`;
    const page = await open(`<style>tr:not(:hover) .actions{${style}}</style><table>${[30, 3, 31].map(row).join("")}</table>`);
    expect((await agent.call("browser_extract", { selector: "table" })).csv.split("\n")[1]).toBe("[ ],Bulletin 3 — Draft,Yes");
    await agent.call("browser_click", { text: "Quick Edit", within: "Bulletin 3" });
    expect(await page.title()).toBe("3");
  });

test("a new page with no landmarks is told from its content on, and a batch tells only its last page", async ({ site, agent }) => {
  const url = (name) => site.page(`<div>${[...Array(60)].map((_, n) => `<a href=/${n}>Menu ${n}</a>`).join(" ")}</div><div id=content><h2>${name}</h2><img src="http://localhost:1/a.png"></div>`);
  const { content } = await agent.raw("browser_batch", { steps: ["First", "Second"].map((name) => ({ tool: "browser_tabs", params: { op: "open", url: url(name) } })) });
  expect(content.slice(1).map(({ text }) => text)).toEqual([expect.stringMatching(/^# step 2\n\+ heading "Second"/)]);
  expect(content[0].text).not.toContain("failedRequests");
});

test("a region that turns inert is one line", async ({ agent, open }) => {
  await open(`<button onclick="list.inert=true">Wait</button><div id=list>${"<button>Row</button>".repeat(60)}</div>`);
  expect((await agent.call("browser_click", { text: "Wait" })).changes).toBe('~ region "controls: 60" [inert]');
});

test("a page that is still fetching its editor is loading", async ({ site, agent, open }) => {
  site.route("/editor", () => {});
  await open(`<button onclick="fetch('/editor')">Edit</button><button>Other</button>`);
  expect((await agent.call("browser_click", { text: "Edit" })).loading).toBe(true);
  expect((await agent.call("browser_click", { text: "Other" })).loading).toBeUndefined();
});

test("a selector that holds the text leads to that text", async ({ agent, open }) => {
  const page = await open(`<p>Status</p><ul id=menu>${["Status", "Tracker", "Priority"].map((name) => `<li onmouseover="document.title='${name}'">${name}`).join("")}</ul>`);
  await agent.call("browser_hover", { selector: "#menu", text: "Status" });
  expect(await page.title()).toBe("Status");
  await agent.call("browser_hover", { selector: "li", text: "Priority" });
  expect(await page.title()).toBe("Priority");
});

test("fill types into a field that only suggests", async ({ agent, open }) => {
  const page = await open(`<label>New title <input name=title role=combobox aria-autocomplete=list aria-controls=l></label><ul id=l role=listbox hidden></ul>`);
  await agent.call("browser_fill", { fields: { "New title": "Pump manual" } });
  await expect(page.getByLabel("New title")).toHaveValue("Pump manual");
});

test("fill finds a ref's field again once an earlier one has redrawn it", async ({ agent, open }) => {
  const page = await open(`<label>Category <select onchange="rest.innerHTML+=''"><option>A<option>B</select></label><p id=rest><label>Hours <input name=hours></label>`);
  await agent.call("browser_fill", { fields: { [await agent.ref("Category")]: "B", [await agent.ref("Hours")]: "3" } });
  await expect(page.getByLabel("Hours")).toHaveValue("3");
});

test("fill takes the submit button that is nearest to its fields", async ({ site, agent, open }) => {
  const bodies = accepting(site, "/apply");
  const bar = (name) => `<div><label>${name} <select name=${name}><option>-<option>Bin</select></label><button name=by value=${name}>Apply</button></div>`;
  await open(`<form method=post action=/apply>${bar("Top")}<p>Rows</p>${bar("Bottom")}</form>`);
  await agent.call("browser_fill", { fields: { Bottom: "Bin" }, submit: "Apply" });
  expect(bodies).toEqual(["Top=-&Bottom=Bin&by=Bottom"]);
});
