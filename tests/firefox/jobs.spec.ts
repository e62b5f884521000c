// Whole jobs, where Firefox has ways of its own.

import { readFileSync } from "node:fs";
import { bodiesAt, FORM, POSTED, VALUES } from "../browser/jobs/forms";
import { expect, test } from "./support";

test("a form is filled and sent in one call", async ({ agent, open, site }) => {
  const bodies = bodiesAt(site, "/save");
  await open(`<meta charset=utf-8>${FORM}`);
  await agent.call("browser_fill", { fields: VALUES, submit: true });
  expect(bodies).toEqual([POSTED]);
});

test("a blob, an address and an extract reach the disk", async ({ agent, open, site }) => {
  await open(`<ul><li>One<li>Two</ul><button onclick="const href = window.URL.createObjectURL(new Blob(['Blob']));
    Object.assign(document.createElement('a'), { href, download: 'a.txt' }).click(); window.URL.revokeObjectURL(href)">Export</button>`);
  const saved = [
    (await agent.call("browser_click", { text: "Export" })).download,
    await agent.call("browser_download", { url: site.file("/b.json", "[]") }),
    await agent.call("browser_extract", { selector: "ul", out: "c.csv" }),
  ];
  expect(saved.map(({ path }) => readFileSync(path, "utf8"))).toEqual(["Blob", "[]", "One\nTwo\n"]);
});

test("hover rules, image maps, frames and the clipboard work", async ({ firefox, agent, open, site }) => {
  const picture = site.file("/map.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"/>`);
  await open(`<style>li a { display: none } li:hover a { display: inline }</style><ul><li>Menu <a href=#item>Item</a></ul>
    <img src=${picture} usemap=#m><map name=m><area alt=North coords="0,0,50,50" href=#north></map>
    <input id=a value=Copied><input id=b onpaste="document.title = event.clipboardData.getData('text/plain')"><iframe src="${site.page("<label>Card <input></label>")}"></iframe>`);
  await agent.call("browser_hover", { text: "Menu" });
  expect((await agent.call("browser_click", { text: "Item" })).url).toContain("#item");
  expect((await agent.call("browser_click", { selector: await agent.ref('link "North"') })).url).toContain("#north");
  for (const [key, selector] of [["Control+a", "#a"], ["Control+c"], ["Control+v", "#b"]]) await agent.call("browser_press", { key, selector });
  await agent.call("browser_type", { selector: "#b", replace: "pie", text: "ole" });
  await agent.call("browser_type", { label: "Card", text: "42" });
  expect(await firefox.inPage(() => [document.querySelector("#b").value, document.title, window.frames[0].document.querySelector("input").value])).toEqual(["Cooled", "Copied", "42"]);
});
