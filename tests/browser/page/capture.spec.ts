// The rings of requests and console messages.

import { expect, test } from "../../support";
import { slowRoute } from "./helpers";

test("what a page logs, fetches and throws while loading is there afterwards", { tag: "@quick" }, async ({ open, agent, site }) => {
  const page = await open(`<img src="/gone.png"><script>
    console.log("starting"); window.loaded = fetch("/missing"); Promise.reject(new RangeError("later"));
    function boot() { throw new Error("boom"); } boot();
  </script>`);
  await page.evaluate(() => window.loaded.then(() => {}));
  const timestamp = expect.closeTo(Date.now(), -5);
  expect(await agent.call("browser_console")).toEqual({
    messages: [
      { level: "log", message: "starting", timestamp },
      { level: "error", message: "Uncaught Error: boom", timestamp, stack: expect.stringContaining("at boot") },
      { level: "error", message: "Uncaught (in promise) RangeError: later", timestamp, stack: expect.any(String) },
    ],
    total: 3,
    showing: 3,
  });
  const { requests } = await agent.call("browser_network");
  expect(requests).toHaveLength(3);
  expect(requests[0]).toMatchObject({ type: "document", url: page.url(), status: 200 });
  const missing = { method: "GET", url: `${site.origin}/missing`, status: 404, statusText: "Not Found", timestamp };
  expect(requests).toContainEqual({ type: "fetch", ...missing, duration: expect.any(Number), size: expect.any(Number) });
  expect(requests).toContainEqual(expect.objectContaining({ type: "resource", url: `${site.origin}/gone.png`, error: expect.any(String) }));
});

test("capture that began late says so, stops while the site is off, and wraps only once", async ({ newSite, user, agent }) => {
  const late = await newSite();
  const page = await user.open(late.page("<script>console.log('missed')</script>"));
  await user.switchOn(late.origin);
  expect((await agent.call("browser_network")).note).toContain("after the page had loaded");
  await page.evaluate(() => {
    console.log("dropped");
    performance.addEventListener("wu-browser:shim", ({ detail }) => (window.isRetired ||= detail.includes("retire")));
  });
  await user.switchOff(late.origin);
  await page.waitForFunction("window.isRetired");
  await page.evaluate(() => console.log("while off"));
  await user.switchOn(late.origin);
  await page.evaluate(() => console.log("seen"));
  expect(await agent.call("browser_console")).toMatchObject({ messages: [{ message: "seen" }], note: expect.any(String) });
});

test("wrapped functions look and behave as the browser's own", async ({ open, agent, site }) => {
  site.file("/data.json", '{"ok":true}');
  const page = await open("<p>Native");
  const seen = await page.evaluate(async () => {
    const wrapped = [fetch, XMLHttpRequest.prototype.open, console.log, setTimeout, alert, open];
    const unhandled = new Promise((resolve) => addEventListener("unhandledrejection", (event) => resolve(event.reason.name)));
    fetch("/data.json", { signal: AbortSignal.abort() });
    let reads = 0;
    console.log({ get counted() { return ++reads; }, toJSON: () => ++reads });
    clearTimeout(setTimeout(() => ++reads));
    return {
      native: wrapped.every((method) => Function.prototype.toString.call(method).includes("[native code]")),
      shape: [fetch.name, fetch.length],
      data: await (await fetch(new Request("/data.json", { method: "POST", body: "x" }))).json(),
      timer: await new Promise((resolve) => setTimeout(function (...args) { resolve([this === window, args]); }, "1", "a", "b")),
      unhandled: await unhandled,
      reads,
    };
  });
  expect(seen).toEqual({ native: true, shape: ["fetch", 1], data: { ok: true }, timer: [true, ["a", "b"]], unhandled: "AbortError", reads: 0 });
  expect((await agent.call("browser_network", { method: "post" })).requests).toMatchObject([{ method: "POST", status: 200, size: 11 }]);
});

test("a page's stack names the shim, and no address of the extension's", async ({ open }) => {
  const page = await open("<script>console.log('%s', { toString: () => (window.stack = new Error().stack) })</script>");
  const stack = await page.evaluate("window.stack");
  expect(stack).toContain("wu-browser-shim.js");
  expect(stack).not.toContain("chrome-extension:");
});

test("requests are filtered by method, status and address", async ({ open, agent, site, newSite }) => {
  const other = await newSite();
  other.route("/theirs", (_, response) => response.writeHead(500, { "access-control-allow-origin": "*" }).end("private"));
  site.file("/fine", "fine");
  site.route("/broken", (_, response) => response.writeHead(500).end("é".repeat(5000)));
  site.route("/dropped", (request) => request.destroy());
  slowRoute(site, "/slow", 5000, "");
  const page = await open("<p>Requests");
  const length = await page.evaluate(async (theirs) => {
    const request = new XMLHttpRequest();
    const xhr = (method, url, timeout = 0) =>
      new Promise((resolve) => {
        request.open(method, url);
        Object.assign(request, { timeout, onloadend: resolve }).send();
      });
    // A body is kept as it comes, which may be after the response has begun.
    await (await fetch("/fine")).text();
    await xhr("put", "/missing");
    const text = await (await fetch("/broken")).text();
    await fetch("/dropped").catch(() => {});
    await xhr("GET", "/slow", 20);
    await fetch(theirs);
    return text.length;
  }, `${other.origin}/theirs`);
  expect(length).toBe(5000);
  const listed = async (params, field = "url") =>
    (await agent.call("browser_network", params)).requests.map((request) => (field === "url" ? new URL(request.url).pathname : request[field]));
  expect(await listed({}, "type")).toEqual(["document", "fetch", "xhr", "fetch", "fetch", "xhr", "fetch"]);
  expect(await listed({ status: 2 })).toEqual([new URL(page.url()).pathname, "/fine"]);
  expect(await listed({ status: "5" })).toEqual(["/broken", "/theirs"]);
  expect(await listed({ status: "error", limit: "3" })).toEqual(["/dropped", "/slow", "/theirs"]);
  expect(await listed({ method: "PUT" })).toEqual(["/missing"]);
  expect(await listed({ url: "slow" }, "error")).toEqual(["Timed out"]);
  expect(await listed({}, "body")).toEqual(Array(7).fill(undefined));
  expect(await listed({ bodies: true }, "body")).toEqual([undefined, "fine", "Not found", "é".repeat(512), undefined, undefined, undefined]);
});

test("messages show objects as JSON, with cycles marked and long ones cut", async ({ open, agent }) => {
  await open(`<script>
    const cycle = { a: [1, "two"] }; cycle.self = cycle;
    console.info("cart", cycle, undefined, null, 5n);
    console.debug("%c%s has %d items", "color: red", "Ana", 3, "left");
    console.warn("x".repeat(100000));
    console.error(new TypeError("bad"));
    console.log();
  </script>`);
  const { messages } = await agent.call("browser_console");
  expect(messages.map(({ level, message }) => [level, message])).toEqual([
    ["log", 'cart {"a":[1,"two"],"self":"[Circular]"} undefined null 5'],
    ["log", "Ana has 3 items left"],
    ["warn", `${"x".repeat(1999)}…`],
    ["error", "TypeError: bad"],
    ["log", ""],
  ]);
  expect(await agent.call("browser_console", { level: "WARN" })).toMatchObject({ total: 5, showing: 1 });
});

test("the rings keep the last 300 requests and 500 messages", async ({ open, agent }) => {
  const page = await open("<p>Rings");
  await page.evaluate(async () => {
    for (let number = 1; number <= 600; number++) console.log(number);
    for (let number = 1; number <= 320; number++) await fetch(`data:,${number}`);
  });
  const { messages, ...counts } = await agent.call("browser_console");
  expect([messages[0].message, messages[29].message, counts]).toEqual(["571", "600", { total: 500, showing: 30 }]);
  const { requests, total } = await agent.call("browser_network", { url: "data:,2", limit: 1000 });
  expect([requests[0].url, total]).toEqual(["data:,21", 300]);
});

test("a flood of messages keeps its order, and its errors their stacks", async ({ open, agent }) => {
  const page = await open("<p>Flood");
  await page.evaluate(() => {
    for (let number = 1; number <= 20_000; number++) {
      if (number === 19_999) console.error(new Error("late"));
      else console.log("row", { number });
    }
  });
  expect(await agent.call("browser_console", { limit: 3 })).toMatchObject({
    messages: [{ message: 'row {"number":19998}' }, { level: "error", stack: expect.stringContaining("late") }, { message: 'row {"number":20000}' }],
    total: 500,
  });
});
