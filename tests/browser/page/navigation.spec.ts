// browser_navigate, links and the history, on static sites and with client-side routers.

import { expect, test } from "../../support";
import { buttonPage, GO, shown, slowRoute } from "./helpers";

test.beforeEach(({ user, site }) => user.setPermission(site.origin, "writeStore", true));

test("a static site loads the route, and the call returns when its data is there", { tag: "@quick" }, async ({ open, agent, site }) => {
  slowRoute(site, "/data", 300, "Three orders");
  slowRoute(site, "/app.js", 200, "fetch('/data').then(async (response) => (out.textContent = await response.text()))");
  const url = site.page(`<title>Orders</title><p id="out"></p><script defer src="/app.js"></script>`, { path: "/orders" });
  const page = await open(`<script>wu.on("shell:navigate", ({ data }) => (sessionStorage.heard = data.route))</script>`);
  expect(await agent.call("browser_navigate", { route: "/orders" })).toEqual({
    navigated: "/orders",
    url,
    title: "Orders",
    status: 200,
    changes: expect.stringContaining("Three orders"),
  });
  expect(await page.evaluate(() => [location.href, wu.store.get("currentPath"), sessionStorage.heard])).toEqual([url, "/orders", "/orders"]);
});

test("a route may be relative, a fragment, the same page or a redirect", async ({ open, agent, site }) => {
  const url = site.page("<h2 id='end'>End</h2>", { path: "/docs/b" });
  site.page("<script>location.replace('/docs/b')</script>", { path: "/moved" });
  const page = await open("<base href='/elsewhere/' target='_blank'>", { path: "/docs/a" });
  for (const [route, reached] of [["b", url], ["/docs/b", url], ["#end", `${url}#end`], ["#end", `${url}#end`], ["/moved", url]]) {
    expect((await agent.call("browser_navigate", { route })).url, route).toBe(reached);
    expect(await page.evaluate(() => location.href)).toBe(reached);
  }
});

test("a load that fails is a failure", async ({ open, agent, site }) => {
  site.route("/dropped", (request) => request.destroy());
  await open("<p>Start");
  expect(await agent.fails("browser_navigate", { route: "javascript:alert(1)" })).toMatch(/^Invalid params/);
  expect(await agent.fails("browser_navigate", { route: "/dropped" })).toContain("did not load");
});

const LISTENERS = {
  "changes the address": "history.pushState(0, '', data.route); show(data.route)",
  "changes only the view": "show(data.route)",
  "takes a second": "setTimeout(() => { history.pushState(0, '', data.route); show(data.route); }, 1000)",
};

for (const [name, code] of Object.entries(LISTENERS)) {
  test(`a listener that ${name} is the navigation`, async ({ open, agent, site }) => {
    const page = await open(buttonPage("", `wu.on("shell:navigate", ({ data }) => { ${code} })`));
    await agent.call("browser_navigate", { route: "/cart" });
    expect(await shown(page)).toBe("/cart");
    expect(site.requests).not.toContain("GET /cart");
  });
}

const ROUTERS = {
  "React Router": `
    import { createRoot } from "react-dom/client";
    import { BrowserRouter, Link, Route, Routes } from "react-router";
    createRoot(document.querySelector("#app")).render(
      <BrowserRouter><Link to="/cart">Cart</Link>
        <Routes><Route path="/" element={<p id="out">Home view</p>} /><Route path="/cart" element={<p id="out">Cart view</p>} /></Routes>
      </BrowserRouter>);`,
  "Vue Router": `
    import { createApp, h } from "vue";
    import { createRouter, createWebHistory, RouterLink, RouterView } from "vue-router";
    const view = (text) => ({ render: () => h("p", { id: "out" }, text) });
    const lazily = () => new Promise((resolve) => setTimeout(resolve, 200, view("Cart view")));
    const routes = [{ path: "/", component: view("Home view") }, { path: "/cart", component: lazily }];
    createApp({ render: () => [h(RouterLink, { to: "/cart" }, () => "Cart"), h(RouterView)] })
      .use(createRouter({ history: createWebHistory(), routes })).mount("#app");`,
  "the Navigation API": `
    const draw = () => (app.innerHTML = '<p id="out">' + (location.pathname === "/" ? "Home view" : "Cart view"));
    navigation.onnavigate = (event) => event.intercept({ handler: () => new Promise((resolve) => setTimeout(resolve, 900)).then(draw) });
    draw();`,
};

for (const [name, source] of Object.entries(ROUTERS)) {
  test(`${name} takes the route and the history over, with no load`, async ({ open, agent, site }) => {
    const page = await open(`<div id="app"></div><script src="${site.bundle(source)}"></script>`, { path: "/" });
    const cart = { url: `${site.origin}/cart`, changes: expect.stringContaining("Cart view") };
    expect(await agent.call("browser_navigate", { route: "/cart" })).toMatchObject(cart);
    expect(await shown(page)).toBe("Cart view");
    await agent.call("browser_tabs", { op: "back" });
    expect(await shown(page)).toBe("Home view");
    expect(await agent.call("browser_tabs", { op: "forward" })).toMatchObject(cart);
    expect(site.requests).not.toContain("GET /cart");
  });
}

test("a guard against leaving is not overridden, and a link that does more is not used", async ({ open, agent, site }) => {
  site.page("<p>Order", { path: "/order" });
  const page = await open(`<p id="out"></p><a href="/next">Next</a><a href="/order" data-method="delete">Delete</a><script>
    document.links[0].onclick = () => { out.textContent = "Unsaved work"; return false; };
    document.links[1].onclick = () => { sessionStorage.deleted = true; };
  </script>`);
  expect(await agent.fails("browser_navigate", { route: "/next" })).toContain("refused to go");
  await agent.call("browser_navigate", { route: "/order" });
  expect(await page.evaluate(() => [location.pathname, sessionStorage.deleted])).toEqual(["/order", undefined]);
});

test("a link that only shares the route's address is not pressed", async ({ open, agent, site }) => {
  const html = `<details><a href="">Account</a><a href="">Sign Out</a></details><a href="/">Sign out</a><a href="/cart">Empty the cart</a>
    <script>for (const link of document.links) link.addEventListener("click", () => fetch("/pressed", { keepalive: true }))</script>`;
  for (const path of ["/", "/cart"]) site.page(html, { path });
  await open(html, { path: "/account" });
  const routes = ["/account", "/cart", "/"];
  for (const route of routes) expect(await agent.call("browser_navigate", { route })).toMatchObject({ url: site.origin + route, status: 200 });
  expect(site.requests.filter((request) => !request.includes("favicon"))).toEqual(["/account", ...routes].map((path) => `GET ${path}`));
});

test("a route that brings no page is asked for once, and the result says where the tab still is", async ({ open, agent, site }) => {
  site.route("/nothing", (_, response) => response.writeHead(204).end());
  const page = await open("<p>Start");
  expect(await agent.call("browser_navigate", { route: "/nothing" })).toMatchObject({ url: page.url(), unverified: true });
  expect(site.requests.filter((request) => request.endsWith("/nothing"))).toEqual(["GET /nothing"]);
});

test("a form's submission and a late redirect are followed", async ({ open, agent, site }) => {
  const url = site.page(`<title>Thanks</title>${buttonPage("setTimeout(() => (location = '/missing'), 200)")}`);
  await open(`<form method="post" action="${url}"><button id="go">Send</button></form>`);
  expect(await agent.call("browser_click", GO)).toMatchObject({ url, title: "Thanks", status: 200 });
  expect(await agent.call("browser_click", GO)).toMatchObject({ url: `${site.origin}/missing`, status: 404 });
});

test("back, forward and reload move through loaded pages", async ({ open, agent, site }) => {
  const second = site.page("<title>Second</title>");
  const page = await open(`<title>First</title><a id="go" href="${second}">Next</a>`);
  await agent.call("browser_click", GO);
  for (const [op, title] of [["back", "First"], ["forward", "Second"], ["reload", "Second"]]) {
    expect((await agent.call("browser_tabs", { op })).title).toBe(title);
  }
  expect(await page.evaluate(() => performance.getEntriesByType("navigation")[0].type)).toBe("reload");
  expect(await agent.fails("browser_tabs", { op: "forward" })).toContain("no page to go forward to");
});
