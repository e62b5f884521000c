// A client's current tab acts as if it were in front, and the client misses nothing that it showed.

import { expect, test } from "../../support";
import { buttonPage, GO } from "../page/helpers";

test("a page that polls only while it is visible polls in the current tab, until the client leaves it", { tag: "@quick" }, async ({ openHidden, agent, site }) => {
  site.file("/state", "Ready");
  const page = await openHidden(`<p id=out></p><p id=lazy>Lazy</p><script>seen = []; polls = 0;
    document.onvisibilitychange = () => seen.push(document.visibilityState);
    setInterval(async () => { if (!document.hidden && ++polls > 5) out.textContent = await (await fetch("/state")).text() }, 100);
    setTimeout(() => new IntersectionObserver(([entry]) => entry.isIntersecting && (lazy.textContent = "Drawn")).observe(lazy), 1200)</script>`);
  await agent.call("browser_wait", { text: "Ready" });
  await expect.poll(() => page.evaluate("lazy.textContent")).toBe("Drawn");
  await openHidden("<p>Another");
  await expect.poll(() => page.evaluate("seen")).toEqual(["visible", "hidden"]);
});

test("a tab is let go when its client disconnects", async ({ user, site, newAgent }) => {
  const [agent, url] = [await newAgent(), site.page("<p>Page")];
  await agent.call("browser_tabs", { op: "open", url });
  const page = await user.pageAt(url);
  expect(await page.evaluate("document.hidden")).toBe(false);
  await agent.close();
  await expect.poll(() => page.evaluate("document.hidden")).toBe(true);
});

for (const tab of ["in front", "hidden"]) {
  test(`notices that came and went between calls are told once, in a tab ${tab}`, async ({ open, openHidden, agent }) => {
    const page = await (tab === "hidden" ? openHidden : open)(buttonPage("flash('<p role=alert>Seen', 900)", `
      window.flash = (html, ms = 400) => new Promise((done) => {
        document.body.insertAdjacentHTML("beforeend", html);
        const notice = document.body.lastChild;
        setTimeout(() => done(notice.remove()), ms);
      })`));
    expect((await agent.call("browser_click", GO)).changes).toContain("Seen");
    await page.evaluate(() => Promise.all(["<p role=status>Not saved", "<div style='position:fixed;top:0'>Retrying", "<p>Plain text"].map((html) => flash(html, 1000))));
    expect((await agent.call("browser_info")).missed).toEqual(["Not saved", "Retrying"]);
    expect((await agent.call("browser_info")).missed).toBeUndefined();
    await page.evaluate(() => flash("<p role=alert>Saved"));
    expect(await agent.read()).toContain('\n# missed: "Saved"\n');
  });
}
