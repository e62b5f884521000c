// Clients, the host and the browser coming and going.

import { readdirSync } from "node:fs";
import { createConnection } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent, UserBrowser } from "../support";
import { expect, hostsOf, run, stillRunning, test } from "./support";

const socketsOf = (home) => readdirSync(join(home, "run")).filter((name) => name.endsWith(".sock"));
const titleOf = async (agent) => (await agent.call("browser_info")).title;

test("clients with the same request ids get only their own replies", async ({ site, newAgent }) => {
  const visitor = async (name) => {
    const agent = await newAgent({ name });
    await agent.call("browser_tabs", { op: "open", url: site.page(`<title>${name}</title>`) });
    return agent;
  };
  const tenTitles = (agent) => Promise.all(Array.from({ length: 10 }, () => titleOf(agent)));
  const [a, b] = [await visitor("a"), await visitor("b")];
  expect(await Promise.all([a, b].map(tenTitles))).toEqual([Array(10).fill("a"), Array(10).fill("b")]);
  await a.close();
  expect(await Promise.all([b, await visitor("c")].map(tenTitles))).toEqual([Array(10).fill("b"), Array(10).fill("c")]);
});

test("a killed host is replaced, with its socket", { tag: "@alone" }, async ({ user, agent, open }) => {
  await open("<title>Kept</title>");
  const killed = hostsOf(user.process.pid);
  process.kill(killed[0].pid, "SIGKILL");
  while (stillRunning(killed).length > 0) await sleep(1);
  expect(await Promise.all(Array.from({ length: 5 }, () => titleOf(agent)))).toEqual(Array(5).fill("Kept"));
  expect(hostsOf(user.process.pid)).toHaveLength(1);
  expect(socketsOf(user.home)).toHaveLength(1);
});

test("a command of another release is told so", async ({ user }) => {
  const socket = createConnection(join(user.home, "run", socketsOf(user.home)[0]));
  const lines = [{ hello: { version: "99.0.0", session: "s", caller: "cli" } }, { request: { id: 1, request: "ofTheFuture" } }];
  socket.write(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  let reply;
  for await (const line of createInterface(socket)) if ((reply = JSON.parse(line)).id === 1) break;
  socket.destroy();
  expect(reply.result.Err).toMatchObject({
    reason: expect.stringContaining("99.0.0"),
    hint: expect.stringContaining("wu-browser install"),
  });
});

test("a call works after two idle minutes, on the same tab", async ({ launch, newSite }) => {
  test.setTimeout(200_000);
  // Launched, since a debugger would keep the worker awake.
  const site = await newSite();
  const agent = await launch("--allow", site.origin);
  const { tab } = await agent.call("browser_tabs", { op: "open", url: site.page("<title>Idle</title>") });
  await sleep(120_000);
  expect(await titleOf(agent)).toBe("Idle");
  expect((await agent.call("browser_tabs", { op: "list" })).tabs).toMatchObject([{ tab, current: true }]);
});

test("a host installed under an awkward home starts, and one client outlives its browser", async ({ home }) => {
  const agent = await Agent.connect(home);
  const user = await UserBrowser.start({ install: false });
  const list = () => agent.call("browser_tabs", { op: "list" });
  try {
    await user.quit();
    expect(await agent.fails("browser_info")).toMatch(/^No browser connected\n.*wu-browser install/);
    await run(home, "install", "--profile", user.profile);
    for (const signal of [undefined, "SIGKILL"]) {
      await user.launch();
      await expect.poll(async () => (await user.ui({ request: "overview" })).agents).toEqual(["mcp:test"]);
      expect(await list()).toMatchObject({ tabs: [] });
      await user.quit(signal);
      await expect.poll(() => socketsOf(home)).toEqual([]);
      expect(await agent.fails("browser_info")).toMatch(/^No browser connected\n.*doctor/);
    }
  } finally {
    await agent.close();
    await user.stop();
  }
});
