// A program written against a release keeps working, and what a release stored opens whole.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { command, file, shelf } from "../browser/recipes/shelf";
import { expect, test } from "../support";
import { copyIn } from "./storage";
import { flags, shapes } from "./surface";

/** How a schema refuses what the released one took, or reads it otherwise. */
function narrowings(released, now, path) {
  if (!now) return [`${path} is gone`];
  const tests = {
    type: () => released.type === now.type || (released.type === "integer" && now.type === "number"),
    enum: () => released.enum?.every((option) => now.enum.includes(option)),
    required: () => now.required.every((name) => released.required?.includes(name)),
    minimum: () => released.minimum >= now.minimum,
    maximum: () => released.maximum <= now.maximum,
    maxItems: () => released.maxItems <= now.maxItems,
  };
  return [
    ...Object.keys(tests).filter((keyword) => keyword in now && !tests[keyword]()).map((keyword) => `${path}: ${keyword}`),
    ...("default" in released && released.default !== now.default ? [`${path}: default`] : []),
    ...Object.entries(released.properties ?? {}).flatMap(([name, inner]) => narrowings(inner, now.properties?.[name], `${path}.${name}`)),
    ...(released.items ? narrowings(released.items, now.items, `${path}[]`) : []),
    ...(released.anyOf ?? []).flatMap((inner, place) => narrowings(inner, now.anyOf?.[place], `${path}|${place}`)),
  ];
}

test("a narrower schema is noticed", () => {
  const released = { properties: { a: { enum: [1, 2] }, b: { type: "string" }, c: { default: 5 }, d: {} } };
  const now = { required: ["a"], properties: { a: { enum: [1] }, b: { type: "number" }, c: { default: 6 }, e: {} } };
  expect(narrowings(released, now, "t")).toEqual(["t: required", "t.a: enum", "t.b: type", "t.c: default", "t.d is gone"]);
});

for (const version of readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name))) {
  const kept = (name) => JSON.parse(readFileSync(join(import.meta.dirname, version, name), "utf8"));

  test(`the tools, commands and flags of ${version} are all there`, { tag: "@quick" }, async ({ user }) => {
    const tools = JSON.parse(await user.command("tools"));
    for (const { name, inputSchema, annotations } of kept("tools.json")) {
      const now = tools.find((tool) => tool.name === name);
      expect.soft(narrowings(inputSchema, now?.inputSchema, name)).toEqual([]);
      // An extract presses what it is told to turn the page with, so its released hint was wrong.
      const corrected = name === "browser_extract" ? { destructiveHint: false } : {};
      expect.soft({ ...corrected, ...now?.annotations }, name).toMatchObject(annotations);
    }
    const now = await flags(user);
    for (const [command, released] of Object.entries(kept("flags.json"))) expect.soft(now[command], command).toEqual(expect.arrayContaining(released));
  });

  test(`results, events and wu keep the fields and types of ${version}`, { tag: "@quick" }, async ({ user, site, newAgent }) => {
    expect(await shapes({ user, site, newAgent })).toMatchObject(kept("shapes.json"));
  });

  test.describe(() => {
    test.use({ ownBrowser: {} });

    test(`the policy and the log that ${version} stored open whole`, async ({ user, newAgent }) => {
      const { policy, log, storage } = kept("stored.json");
      for (const origin of Object.keys(policy.sites)) await user.switchOn(origin);
      await copyIn(user, storage);
      await user.restart();

      expect((await user.ui({ request: "overview" })).policy).toMatchObject({ paused: policy.paused, sites: policy.sites });
      expect(Object.values((await user.ui({ request: "overview" })).policy.sites).map(({ sending }) => sending)).toEqual(Object.values(policy.sites).map(({ sending = "allow" }) => sending));
      expect(await (await newAgent()).fails("browser_info")).toMatch(/^Paused/);
      expect(await user.audit()).toEqual([...log, expect.objectContaining({ action: "browser_info", outcome: "denied" })]);
      const denied = await user.ui({ request: "log", filter: { outcome: "denied" }, limit: 100 });
      expect(denied.entries.slice(1)).toEqual(log.filter(({ outcome }) => outcome === "denied").toReversed());
      const writes = await user.ui({ request: "log", filter: { onlyWrites: true }, limit: 100 });
      expect(writes.entries).toEqual(log.filter(({ sent, reason }) => sent || reason?.startsWith("Sending blocked")).toReversed());
    });

    if (!existsSync(join(import.meta.dirname, version, "report.csv"))) return;
    test(`a recipe that ${version} stored runs, and its report is resumed`, async ({ user, newSite }) => {
      const { recipes, storage } = kept("stored.json");
      await copyIn(user, storage);
      await user.restart();
      expect(await Promise.all(recipes.map(({ name }) => user.ui({ request: "recipes", name })))).toMatchObject(recipes);

      const site = await newSite();
      const app = shelf(site);
      await user.change({ change: "setPaused", paused: false });
      await user.switchOn(site.origin);
      const [rows, report] = ["rows.csv", "report.csv"].map((name) => file(user, name, readFileSync(join(import.meta.dirname, version, name))));
      const { stderr } = await command(user, "run", "add", "--origin", site.origin, "--csv", rows, "--report", report, "--resume", "--keep-going", "--set", "pin=hush");
      expect([stderr, app.names()]).toEqual([expect.stringContaining("2 of 4 done, 1 failed, 1 unknown"), ["Four"]]);
    });
  });
}
