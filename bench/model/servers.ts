// The two MCP servers, each with a browser that is signed in to the applications, and with the same folders.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { chromium } from "@playwright/test";
import { BIN, ROOT } from "../../tests/support/paths";
import { CHROMIUM_PATH, FLAGS } from "../contenders";
import { LOGIN, logInByHand } from "../jobs/login";
import type { App, Desk } from "./job";

export interface Server {
  client: Client;
  /** Leaves the browser with one blank tab. */
  reset(): Promise<void>;
}

/** A slow server is waited for, not failed. */
export const PATIENCE = { timeout: 600_000 };
const SANDBOX = process.getuid?.() === 0 ? ["--no-sandbox"] : [];

async function connect(command: string, args: string[], desk: Desk, home: string): Promise<Client> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, cwd: desk.folder, env: { PATH: `${process.env.PATH}`, HOME: home, WU_BROWSER_HOME: home } }));
  return client;
}

/** Gives the first text block of a call that is not counted, and must succeed. */
async function must(client: Client, tool: string, params: Record<string, unknown> = {}): Promise<string> {
  const { isError, content } = await client.callTool({ name: `browser_${tool}`, arguments: params }, undefined, PATIENCE);
  const [{ text }] = content as { text: string }[];
  if (isError) throw new Error(`${tool} failed: ${text}`);
  return text;
}

async function ours(apps: App[], desk: Desk, home: string): Promise<Server> {
  const allowed = apps.flatMap(({ origin }) => ["--allow", `${origin}=readStore,emitEvents,writeStore`]);
  const folders = ["--files", desk.files, "--files", desk.downloads, "--downloads", desk.downloads];
  const client = await connect(BIN, ["mcp", ...folders, "--launch", "--headless", "--browser", CHROMIUM_PATH, ...allowed, "--", ...FLAGS], desk, home);
  try {
    for (const { origin, loginPath } of apps.filter((app) => app.loginPath)) {
      await must(client, "tabs", { op: "open", url: origin + loginPath });
      // WordPress empties and focuses its fields a moment after it loads.
      await sleep(500);
      await must(client, "type", { selector: "#id_username, #username, #user_login, #wpName1", text: LOGIN.username, clear: true });
      await must(client, "type", { selector: "[type=password]", text: LOGIN.password, clear: true, submit: true });
      await must(client, "wait", { selector: "[type=password]", gone: true, timeout: 45_000 });
    }
  } catch (error) {
    await client.close();
    throw error;
  }
  async function reset(): Promise<void> {
    for (const { tab } of JSON.parse(await must(client, "tabs", { op: "list" })).tabs) await must(client, "tabs", { op: "close", tab });
  }
  return { client, reset };
}

/** The cookies are kept in a file, so that the peer is still signed in after `browser_close`. */
async function saveLogins(apps: App[], path: string): Promise<void> {
  const browser = await chromium.launch({ executablePath: CHROMIUM_PATH, args: FLAGS });
  try {
    const context = await browser.newContext();
    for (const app of apps) await logInByHand(await context.newPage(), app);
    await context.storageState({ path });
  } finally {
    await browser.close();
  }
}

async function playwright(apps: App[], desk: Desk, home: string): Promise<Server> {
  const [config, logins] = [join(home, "config.json"), join(home, "logins.json")];
  writeFileSync(config, JSON.stringify({ browser: { launchOptions: { args: FLAGS } } }));
  await saveLogins(apps, logins);
  // It is cheapest when it does not echo each call as code, and when a result only links to the page's snapshot.
  const args = [join(ROOT, "bench/node_modules/@playwright/mcp/cli.js"), "--headless", "--isolated", "--executable-path", CHROMIUM_PATH, "--config", config,
    "--storage-state", logins, "--output-dir", desk.downloads, "--codegen", "none", "--idle-timeout", "0", ...SANDBOX];
  const client = await connect(process.execPath, args, desk, home);
  async function reset(): Promise<void> {
    await must(client, "close");
    await must(client, "navigate", { url: "about:blank" });
  }
  return { client, reset };
}

export const SERVERS: Record<string, (apps: App[], desk: Desk, home: string) => Promise<Server>> = { "wu-browser": ours, playwright };
