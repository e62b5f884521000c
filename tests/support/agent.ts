// The official MCP client, connected to `wu-browser mcp`.

import { randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BIN } from "./paths";

export class Agent {
  client;
  transport;
  /** Its `--downloads` folder. */
  downloads;

  /** `command` and `before` start the server somewhere else, as through `ssh`. */
  static async connect(home, { args = [], name = "test", env = {}, command = BIN, before = [], downloads = join(home, "saved", randomUUID()) } = {}) {
    const agent = new Agent();
    agent.downloads = downloads;
    agent.client = new Client({ name, version: "1" });
    agent.transport = new StdioClientTransport({
      command,
      args: [...before, "mcp", "--downloads", agent.downloads, ...args],
      env: { ...process.env, WU_BROWSER_HOME: home, ...env },
    });
    await agent.client.connect(agent.transport);
    return agent;
  }

  /** The MCP result as it came. */
  raw(name, params = {}, options = {}) {
    return this.client.callTool({ name, arguments: params }, undefined, options);
  }

  /** The first text block of a call that must succeed. */
  async text(name, params = {}) {
    return (await this.#blocks(name, params))[0];
  }

  /** The JSON result of a call that must succeed, with the second text block as `changes`. */
  async call(name, params = {}) {
    const [json, changes] = await this.#blocks(name, params);
    return { ...JSON.parse(json), ...(changes === undefined ? {} : { changes }) };
  }

  /** The reason of a call that must fail, with its hint on the next line. */
  async fails(name, params = {}) {
    const { isError, content } = await this.raw(name, params);
    if (!isError) throw new Error(`${name} should have failed, and gave ${JSON.stringify(content).slice(0, 500)}`);
    return content[0].text;
  }

  read(params = {}) {
    return this.text("browser_read", params);
  }

  /** The ref on the first line of the outline that holds `words`. */
  async ref(words) {
    const outline = await this.read({ budget: 0 });
    const refs = outline.split("\n").filter((line) => line.includes(words)).map((line) => line.match(/ (@[a-z]+\d+)/)?.[1]);
    const ref = refs.find(Boolean);
    if (!ref) throw new Error(`No ref for ${words} in:\n${outline.slice(0, 3000)}`);
    return ref;
  }

  savedFiles() {
    return existsSync(this.downloads) ? readdirSync(this.downloads).sort() : [];
  }

  /** Makes the tab in front the agent's. */
  async selectFrontTab() {
    const { tabs } = await this.call("browser_tabs", { op: "list" });
    await this.call("browser_tabs", { op: "select", tab: tabs.findLast((tab) => tab.active).tab });
  }

  close() {
    return this.client.close();
  }

  async #blocks(name, params) {
    const { isError, content } = await this.raw(name, params);
    if (isError) throw new Error(`${name} failed: ${content[0].text}`);
    return content.filter((block) => block.type === "text").map((block) => block.text);
  }
}
