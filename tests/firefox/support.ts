// A user's Firefox: the host installed, the built extension loaded unchanged, and no site switched on.
// Marionette plays the user and judges pages; only the product acts on them.

import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent, BIN, expect, ROOT, test as base } from "../support";
import { Marionette } from "./marionette";

export { expect, STRICT_CSP } from "../support";

const FIREFOX = ["firefox", "firefox-esr"].find((name) => !spawnSync(name, ["--version"]).error);
const ID = "wu-browser@wu.ai";
// Marionette's own preferences would make every window believe that it has the focus.
const PREFERENCES = `${readFileSync(join(ROOT, "src/launch/firefox-prefs.txt"), "utf8")}
user_pref("marionette.port", 0);
user_pref("remote.prefs.recommended", false);
user_pref("security.notification_enable_delay", 0);
`;

class UserFirefox {
  folder = mkdtempSync(join(tmpdir(), "wu-"));
  home = join(this.folder, "home");
  #env = { ...process.env, HOME: this.folder, WU_BROWSER_HOME: this.home };
  #process;
  #marionette;

  async start() {
    execFileSync(BIN, ["install", "--browser", "firefox"], { env: this.#env });
    const profile = join(this.folder, "profile");
    mkdirSync(profile);
    writeFileSync(join(profile, "user.js"), PREFERENCES);
    const args = ["--headless", "--no-remote", "--marionette", "--remote-allow-system-access", "--profile", profile];
    this.#process = spawn(FIREFOX, args, { env: this.#env, stdio: "ignore" });

    const portFile = join(profile, "MarionetteActivePort");
    const port = () => existsSync(portFile) && Number(readFileSync(portFile, "utf8"));
    await expect.poll(port, { timeout: 60_000 }).toBeTruthy();
    this.#marionette = await Marionette.connect(port());
    await this.#marionette.send("Addon:Install", { path: join(ROOT, "dist/firefox"), temporary: true });
    // The welcome page opens on first load.
    await expect.poll(() => this.inBrowser(() => gBrowser.currentURI.spec)).toContain("welcome.html");
  }

  audit() {
    const log = execFileSync(BIN, ["audit"], { env: this.#env, encoding: "utf8" });
    return log.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  }

  /** Shows a page in the first tab, in front. */
  async open(url) {
    await this.#marionette.send("Marionette:SetContext", { value: "content" });
    const [handle] = await this.#marionette.send("WebDriver:GetWindowHandles");
    await this.#marionette.send("WebDriver:SwitchToWindow", { handle, focus: true });
    await this.#marionette.send("WebDriver:Navigate", { url });
  }

  inPage(script, ...args) {
    return this.#marionette.evaluate("content", script, ...args);
  }

  inBrowser(script, ...args) {
    return this.#marionette.evaluate("chrome", script, ...args);
  }

  /** Presses the toolbar button, clicks a switch in the popup, says yes if Firefox asks, and closes the popup. */
  async flip(name) {
    await this.inBrowser((id) => {
      const { apiManager } = ChromeUtils.importESModule("resource://gre/modules/ExtensionParent.sys.mjs").ExtensionParent;
      apiManager.global.browserActionFor(WebExtensionPolicy.getByID(id).extension).triggerAction(window);
    }, ID);
    await this.#click(name.css ?? `[role=switch][aria-label="${name}"]`, "popup.html");
  }

  /** Clicks a button of the confirmation window, and waits for that to close. */
  async answer(selector) {
    await this.#click(`${selector}:enabled`, "confirm.html");
    await expect.poll(() => this.inBrowser(() => [...Services.wm.getEnumerator("navigator:browser")].length)).toBe(1);
  }

  #click(selector, page) {
    return expect(() => this.inBrowser(async (css, file) => {
      const windows = [...Services.wm.getEnumerator("navigator:browser")];
      const shown = windows.flatMap((each) => [each.gBrowser.selectedBrowser, each.document.querySelector("panelview .webextension-popup-browser")]);
      const actor = shown.find((each) => each?.currentURI.spec.includes(file)).browsingContext.currentWindowGlobal.getActor("MarionetteCommands");
      const clicked = actor.clickElement(await actor.findElement("css selector", css, { timeout: 0 }), { toJSON: () => ({}) });
      // The click may close its window before it is answered.
      await (file === "popup.html" ? clicked : clicked.catch(() => {}));
    }, selector, page)).toPass({ timeout: 30_000 });
  }

  closePopup() {
    return this.inBrowser(() => document.querySelector("panelview .webextension-popup-browser")?.closest("panel").hidePopup());
  }

  /** Says yes to Firefox's own question about a host, if it is asking. */
  grant() {
    return this.inBrowser(() => document.querySelector("#addon-webext-permissions-notification")?.button?.click());
  }

  async stop() {
    this.#marionette?.close();
    if (this.#process?.kill("SIGKILL")) await once(this.#process, "exit");
    await rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** Flips a switch in the popup, and waits until the worker has logged the change. */
export async function flip(firefox, name) {
  const changes = () => firefox.audit().filter(({ action }) => action === "policy").length;
  const before = changes();
  await firefox.flip(name);
  await expect.poll(async () => (await firefox.grant(), changes())).toBeGreaterThan(before);
  await firefox.closePopup();
}

export const test = base.extend({
  firefox: [
    // oxlint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const firefox = new UserFirefox();
      try {
        await firefox.start();
        await use(firefox);
      } finally {
        await firefox.stop();
      }
    },
    { scope: "worker", timeout: 120_000 },
  ],

  agent: async ({ firefox }, use) => {
    const agent = await Agent.connect(firefox.home);
    await use(agent);
    await agent.close();
  },

  /** A site that the user has switched on in the popup. */
  site: async ({ firefox, newSite }, use) => {
    const site = await newSite();
    await firefox.open(site.page("Home"));
    await flip(firefox, `Enable ${site.origin}`);
    await use(site);
  },

  /** Shows HTML in the tab in front, which the agent's first call makes its own. */
  open: ({ firefox, site }, use) => use((html, options) => firefox.open(site.page(html, options))),
});
