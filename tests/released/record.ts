// Writes down what this build offers and stores, in a folder named after its version.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BIN, test } from "../support";
import { copyOut } from "./storage";
import { flags, shapes } from "./surface";

const extension = mkdtempSync(join(tmpdir(), "wu-release-"));
execFileSync(BIN, ["unpack", extension]);
test.use({ ownBrowser: { extension } });

test("record this release", async ({ user, site, newAgent }) => {
  const folder = join(import.meta.dirname, (await user.command("--version")).trim().split(" ")[1]);
  const write = (name, value) => writeFileSync(join(folder, name), `${JSON.stringify(value, null, 1)}\n`);
  mkdirSync(folder, { recursive: true });
  write("tools.json", JSON.parse(await user.command("tools")));
  write("flags.json", await flags(user));
  write("shapes.json", await shapes({ user, site, newAgent }));

  await user.switchOn("https://shop.example", { writeStore: true });
  await user.switchOn("http://localhost:3000", { readStore: false, emitEvents: false });
  await user.change({ change: "setAskFirst", origin: "https://shop.example", on: true });
  await (await newAgent()).fails("browser_tabs", { op: "open", url: "https://off.example/?token=secret" });
  await user.switchOff(site.origin);
  await user.change({ change: "setPaused", paused: true });
  const { policy } = await user.ui({ request: "overview" });
  write("stored.json", { policy, log: await user.audit(), storage: await copyOut(user) });
});
