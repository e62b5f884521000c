// An acting tool returns when the page has done what the action set off, and waits for nothing else.

import { expect, test } from "../../support";
import { buttonPage, GO, shown, slowRoute } from "./helpers";

const REACTIONS = {
  "a debounce": "setTimeout(show, 500, 'done')",
  "a chain of frames": "let left = 5; const step = () => (left-- ? requestAnimationFrame(step) : show('done')); step()",
  "a debounce, a request and a timer": "setTimeout(async () => setTimeout(show, 200, await (await fetch('/slow')).text()), 300)",
  "a body that follows its headers": "show(await (await fetch('/trickle')).text())",
  "an XMLHttpRequest": "const xhr = new XMLHttpRequest(); xhr.open('GET', '/slow'); xhr.onload = () => show(xhr.response); xhr.send()",
  "a script that it adds": "document.head.append(Object.assign(document.createElement('script'), { src: '/chunk.js' }))",
  "work in slices": `const { port1, port2 } = new MessageChannel(); let left = 50;
    port1.onmessage = () => (left-- ? port2.postMessage(0) : show('done')); port2.postMessage(0)`,
  "an animation": "await out.animate({ opacity: [1, 0] }, 300).finished; show('done')",
};

for (const tab of ["in front", "hidden"]) {
  test(`a click in a tab ${tab} waits for what it set off`, async ({ open, openHidden, agent, site }) => {
    slowRoute(site, "/slow", 400, "done");
    slowRoute(site, "/chunk.js", 200, "show('done')");
    site.route("/trickle", (_, response) => response.write("do", () => setTimeout(() => response.end("ne"), 300)));
    for (const [name, code] of Object.entries(REACTIONS)) {
      const page = await (tab === "hidden" ? openHidden : open)(buttonPage(code));
      expect.soft((await agent.call("browser_click", GO)).changes, name).toContain("done");
      expect.soft(await shown(page), name).toBe("done");
    }
  });
}

test("an arrow that turns is not waited for, and a panel that slides is", async ({ open, agent }) => {
  // It hardly moves, so a call that waits for it always outlasts the timer, which is too far off to be waited for itself.
  const shownAfter = async (transform) => {
    const start = `out.style.transform = "${transform}"; out.getAnimations()[0].playbackRate = 0.001; show("began"); setTimeout(show, 900, "late")`;
    await open(`<style>#out { transition: transform 700ms }</style>${buttonPage(start)}`);
    return (await agent.call("browser_click", GO)).changes;
  };
  expect(await shownAfter("translateX(90px)")).toContain("late");
  await expect.poll(() => shownAfter("rotate(90deg)")).toContain("began");
});

test("the page's own loops, and a slow timer, are not waited for", async ({ open, agent, site }) => {
  slowRoute(site, "/poll", 50, "");
  const loops = `const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
    setInterval(() => fetch("/poll"), 20);
    (async () => { for (;;) { await sleep(10); document.body.dataset.tick = Date.now(); } })();
    (function draw() { requestAnimationFrame(draw); })();`;
  const page = await open(buttonPage("show('Saved'); setTimeout(show, 900, 'gone')", loops));
  const { changes } = await agent.call("browser_click", GO);
  expect(changes).toContain("Saved");
  await expect(page.locator("#out")).toHaveText("gone");
});

test("a page that never stops, and a request that never ends, do not hold a call", async ({ open, agent, site }) => {
  site.route("/never", () => {});
  const page = await open(buttonPage("fetch('/never'); setInterval(() => document.body.append(document.createElement('hr')), 5); show('running')"));
  expect((await agent.call("browser_click", GO)).changes).toContain("running");
  expect(await shown(page)).toBe("running");
});

test("the errors and failed requests of an action are in its result, and no others", async ({ open, agent, site }) => {
  await open(buttonPage("await fetch('/missing', { method: 'POST' }); null.save()", "console.error('old'); setInterval(() => console.error('noise'), 5)"));
  expect(await agent.call("browser_click", GO)).toMatchObject({
    errors: [expect.stringContaining("TypeError")],
    failedRequests: [{ method: "POST", url: `${site.origin}/missing`, status: 404 }],
  });
});

test("a batch's second step waits for the view that its first one fetched", async ({ open, agent, site }) => {
  slowRoute(site, "/view", 300, `<button onclick="clicks.push('new')">Next</button>`);
  const page = await open(`<a href="/two">Step two</a><main><button onclick="clicks.push('old')">Next</button></main><script>
    window.clicks = [];
    document.querySelector("a").onclick = async (event) => {
      event.preventDefault();
      history.pushState(0, "", "/two");
      document.querySelector("main").innerHTML = await (await fetch("/view")).text();
    };
  </script>`);
  const steps = ["Step two", "Next"].map((text) => ({ tool: "browser_click", params: { text } }));
  expect(await agent.text("browser_batch", { steps })).toContain(`${site.origin}/two`);
  expect(await page.evaluate("clicks")).toEqual(["new"]);
});

test("a javascript: link runs in the page's world", async ({ open, agent }) => {
  const page = await open(`${buttonPage("")}<a href="javascript:show(confirm('Run?'))">Run</a>`);
  await agent.call("browser_click", { text: "Run", dialog: "accept" });
  expect(await shown(page)).toBe("true");
});

test("a hidden page's frames and timers each run once", async ({ openHidden, agent }) => {
  const page = await openHidden(buttonPage("setTimeout(() => runs.push('timer'), 50); requestAnimationFrame(() => runs.push('frame'))", "window.runs = []"));
  await agent.call("browser_click", GO);
  await page.bringToFront();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, 100))));
  expect((await page.evaluate("runs")).toSorted()).toEqual(["frame", "timer"]);
});

test("a page's arrival does not wait for a poll that it sets up", async ({ open, agent, site }) => {
  slowRoute(site, "/slow", 200, "done");
  site.route("/poll", () => {});
  await open("Start");
  const url = site.page(`<script>fetch("/slow").then(() => setInterval(fetch, 300, "/poll"))</script>`);
  expect((await agent.call("browser_tabs", { op: "open", url })).loading).toBeUndefined();
});
