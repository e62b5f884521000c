// The Sending setting in Firefox.
import { BODY, FETCH, page, WRITES } from "../browser/consent/writes";
import { bodiesAt } from "../browser/jobs/forms";
import { expect, flip, test } from "./support";

const choose = (firefox, place) => flip(firefox, { css: `.choice label:nth-child(${place}) input` });

test("never stops each way of writing, and a worker's too", async ({ firefox, agent, open, site }) => {
  const bodies = bodiesAt(site, "/save");
  await choose(firefox, 3);
  for (const html of Object.values(WRITES)) {
    await open(page(html));
    expect(await agent.fails("browser_click", { text: "Save" })).toMatch(/^Sending blocked: \w+ \/save/);
  }
  const worker = site.file("/worker.js", `${FETCH}.then(() => "went", () => "failed").then(postMessage)`);
  const fromWorker = () => firefox.inPage((url) => new Promise((resolve) => new window.Worker(url).addEventListener("message", ({ data }) => resolve(data))), worker);
  expect([await fromWorker(), bodies]).toEqual(["failed", []]);
  await choose(firefox, 1);
  expect([await fromWorker(), bodies]).toEqual(["went", ["x"]]);
});

test("ask sends after a yes, once and unchanged", async ({ firefox, agent, open, site }) => {
  const bodies = bodiesAt(site, "/save");
  await choose(firefox, 2);
  for (const way of ["a form", "fetch", "XMLHttpRequest"]) {
    await open(page(WRITES[way]));
    await Promise.all([agent.call("browser_click", { text: "Save" }), firefox.answer("#allow")]);
  }
  await Promise.all([agent.fails("browser_click", { text: "Save" }), firefox.answer("#deny")]);
  expect(bodies).toEqual([BODY, BODY, BODY]);
});
