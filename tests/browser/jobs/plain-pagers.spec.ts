// A pager with no marks and no known words still keeps a part of a table from passing for the whole.
import { expect, test } from "../../support";
import { html } from "../saves/small-jobs";

const table = (page) => `<table><thead><tr><th>Order<th>Item<tbody>${[1, 2, 3, 4, 5].map((row) => `<tr><td>Order ${page * 100 + row}<td>Item ${"abcd"[page]}${row}`).join("")}</table>`;
const serve = (site, pager) => site.route("/orders", (request, response) => {
  const page = +(new URL(request.url, site.origin).searchParams.get("p") ?? 1);
  html(response, `<h1>Orders</h1>${table(page)}<div>${pager(page)}</div>`);
});
const extract = (agent) => agent.call("browser_extract", { selector: "table", next: true });

for (const [kind, before] of [["a count", (page) => `Page ${page} of 3`], ["a link back", (page) => (page > 1 ? `<a href="?p=${page - 1}">Previous</a>` : "")]])
  test(`${kind} shows that an extract began at page 2`, async ({ site, agent, open }) => {
    const url = serve(site, (page) => `${before(page)} ${page < 3 ? `<a href="?p=${page + 1}">Next</a>` : ""}`);
    await open(url);
    expect(await extract(agent)).toMatchObject({ rows: 15, complete: true });
    await open(`${url}?p=2`);
    expect(await extract(agent)).toMatchObject({ rows: 10, complete: false });
  });

for (const control of ['<a href="?p=2">Weiter</a>', '<b>1</b> <a href="?p=2">2</a>', "<button>Load more orders</button>"])
  test(`${control} is a later page`, async ({ site, agent, open }) => {
    await open(serve(site, () => control));
    expect(await extract(agent)).toMatchObject({ rows: 5, complete: false });
  });
