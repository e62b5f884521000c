// A forwarded socket that loses or delays what goes through it.
import { mkdirSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { Agent, expect, test as base } from "../../support";
import { counter } from "../faults/support";

const test = base.extend({
  /** An agent behind a link that breaks at the first answer with the words `losesAt`, or keeps the first request with `holdsAt` as `held`. `cut` breaks it now. */
  far: async ({ user }, use) => {
    const [home, target, far] = [join(user.folder, `far-${Date.now()}`), (await user.command("browsers")).split("\t")[1].trim(), {}];
    mkdirSync(join(home, "run"), { recursive: true, mode: 0o700 });
    const meets = (fate, data) => far[fate] && data.includes(far[fate]) && delete far[fate];
    const server = createServer((near) => {
      const browser = connect(target).on("error", () => {}).on("close", () => near.destroy());
      let isAsleep = false;
      near.on("data", (data) => data.includes("browser_") && (far.cut = () => new Promise((closed) => browser.once("close", closed).destroy())));
      browser.on("data", (data) => (meets("losesAt", data) ? near.destroy() : near.write(data)));
      near.on("error", () => {}).on("close", () => isAsleep || browser.destroy());
      near.on("data", (data) => {
        isAsleep ||= meets("holdsAt", data);
        if (!isAsleep) return browser.write(data);
        far.held = { browser, data };
        near.destroy();
      });
    }).listen(join(home, "run/ssh.sock"));
    far.agent = await Agent.connect(home);
    await use(far);
    await far.agent.close();
    far.held?.browser.destroy();
    server.close();
  },
});

test("a call that the link brings after its command has given it up does not act", async ({ user, site, far }) => {
  const page = counter(site);
  await far.agent.call("browser_tabs", { op: "open", url: page.url });
  far.holdsAt = "browser_click";
  expect(await far.agent.fails("browser_click", { text: "Add" })).toMatch(/^Interrupted/);
  await far.agent.call("browser_click", { text: "Add" });

  const { browser, data } = far.held;
  await new Promise((heard) => browser.once("data", heard).write(data));
  browser.destroy();

  await expect.poll(async () => (await user.audit()).filter(({ action }) => action === "browser_click").length).toBe(2);
  expect(page.clicks).toBe(1);
});

for (const lost of [0, 399])
  test(`an extract whose part with row ${lost} was lost on the way starts anew, and says so`, async ({ site, far }) => {
    const all = Array.from({ length: 400 }, (_, row) => `row-${row}`);
    const rows = all.map((name) => `<tr><td>${name}<td>${"word ".repeat(60)}`).join("");
    await far.agent.call("browser_tabs", { op: "open", url: site.page(`<table><thead><tr><th>Name<th>Text<tbody>${rows}</table>`) });
    const extract = () => far.agent.call("browser_extract", { selector: "table" });
    far.losesAt = `row-${lost},`;
    if (lost > 0) await extract();
    await expect(extract()).rejects.toThrow("Interrupted");

    const parts = [await extract(), await extract()];
    expect(parts).toMatchObject([{ note: expect.stringContaining("drop the earlier rows") }, { complete: true }]);
    expect(parts.flatMap(({ csv }) => csv.match(/^row-\d+/gm))).toEqual(all);
    expect((await extract()).note).not.toContain("drop");
  });

const OLDER = { selector: "table", next: "Older" };
const HEAD = "<table><thead><tr><th>Name<th>State<tbody id=rows>";
const rowsOf = (page) => `<tr><td>order-${page}<td>open<tr><td>offer-${page}<td>open`;

for (const [name, draws, again, said] of [
  ["does not pass for the whole table", "=", (agent) => agent.call("browser_extract", OLDER), { complete: false }],
  ["does not, by another selector", "=", (agent) => agent.call("browser_extract", { ...OLDER, selector: "main table" }), { complete: false }],
  ["does not, after a click", "=", (agent) => agent.call("browser_click", { text: "Dismiss" }).then(() => agent.call("browser_extract", OLDER)), { complete: false }],
  ["has the whole of a list that grows", "+=", (agent) => agent.call("browser_extract", OLDER), { rows: 8, complete: true }],
])
  test(`an extract that is made again after its link broke ${name}`, async ({ site, far }) => {
    let loads = 0;
    site.route("/rows", async (request, response) => {
      if (++loads === 3) await far.cut();
      response.end(rowsOf(request.url.at(-1)));
    });
    const url = site.page(`<p>Cookies <button onclick="parentNode.remove()">Dismiss</button></p><main>${HEAD}</table><button id=on onclick="draw(++page)">Older</button></main>
      <script>var page = 0; const draw = async () => { rows.innerHTML ${draws} await (await fetch("/rows?" + page)).text(); on.disabled = page == 3 }; draw()</script>`);
    await far.agent.call("browser_tabs", { op: "open", url });
    expect(await far.agent.fails("browser_extract", OLDER)).toMatch(/^Interrupted/);
    expect(await again(far.agent)).toMatchObject(said);
  });

test("nor does one whose pages all have one address", async ({ site, far }) => {
  let page = 0;
  const url = site.route("/orders", async (request, response) => {
    if (request.method === "POST" && ++page === 2) await far.cut();
    response.writeHead(200, { "content-type": "text/html" }).end(`${HEAD}${rowsOf(page)}</table><form method=post><button ${page === 3 ? "disabled" : ""}>Older</button></form>`);
  });
  await far.agent.call("browser_tabs", { op: "open", url });
  expect(await far.agent.fails("browser_extract", OLDER)).toMatch(/^Interrupted/);
  await far.agent.call("browser_wait", { text: "order-2" });
  expect(await far.agent.call("browser_extract", OLDER)).toMatchObject({ complete: false });
});

test("a batch stops at an extract that has rows left, and one that ends it can begin it again", async ({ agent, open }) => {
  await open(`<table><thead><tr><th>Name<th>Text<tbody>${Array.from({ length: 250 }, (_, row) => `<tr><td>row-${row}<td>${"word ".repeat(60)}`).join("")}</table>`);
  const step = { tool: "browser_extract", params: { selector: "table" } };
  expect(await agent.fails("browser_batch", { steps: [step, step] })).toMatch(/^The extract has rows left.*step 1 of 2[^]*row-0,[^]*goes on/);
  const told = await agent.text("browser_batch", { steps: [step, step] });
  expect([told.includes("goes on"), told.includes("drop the earlier rows")]).toEqual([true, false]);
});

test("the longest batch leaves room for the part of its extract, so the next call goes on at the next row", async ({ agent, open }) => {
  await open(`<table><thead><tr><th>Name<th>Text<tbody>${Array.from({ length: 250 }, (_, row) => `<tr><td>row-${row}<td>${"word ".repeat(60)}`).join("")}</table>`);
  const waits = Array(49).fill({ tool: "browser_wait", params: { text: "row-0" } });
  const first = await agent.text("browser_batch", { steps: [...waits, { tool: "browser_extract", params: { selector: "table" } }] });
  const rest = await agent.text("browser_extract", { selector: "table" });
  expect((first + rest).match(/row-\d+,/g)).toEqual(Array.from({ length: 250 }, (_, row) => `row-${row},`));
});
