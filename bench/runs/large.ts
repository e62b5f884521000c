// How long the manager takes to open 100,000 rows, and whether the memory of their run stays flat.
import { setTimeout as sleep } from "node:timers/promises";
import { desk, recordTicket, setUp } from "../../tests/browser/recipes/desk";
import { file } from "../../tests/browser/recipes/shelf";
import { button, openManager } from "../../tests/browser/ui/screens";
import { Site } from "../../tests/support/site";
import { workbook } from "../../tests/support/workbook";
import { extensionMegabytes } from "../recipes/endurance";
import { numbers } from "../recipes/lab";
import { spelled } from "./jobs";

const ROWS = 100_000;
const SAMPLED_AT = [100, 300, 500];

async function timed(work) {
  const began = performance.now();
  await work();
  return `${((performance.now() - began) / 1000).toFixed(1)} s`;
}

export async function large(lab) {
  const [site, { user }] = [await Site.start(), lab];
  const [app, agent] = [desk(site), await lab.connect()];
  await user.switchOn(site.origin);
  await recordTicket(agent, app, { Subject: "First", Notes: "A note", Due: "2031-01-31", Hours: "12.5", Owner: "Bo Moss" });
  await agent.close();
  const row = (n) => [`Ticket ${n}`, n % 7 ? `Seen in hall ${n % 900}` : "", new Date(Date.UTC(2031, 0, 1 + (n % 365))), (n % 80) / 2, "Bo Moss"];
  const rows = [["Subject", "Notes", "Due", "Hours", "Owner"], ...numbers(1, ROWS).map(row)];
  const files = { "large.csv": rows.map((cells) => cells.map(spelled).join()).join("\n"), "large.xlsx": workbook({ Rows: rows }) };
  let manager;
  for (const [name, content] of Object.entries(files)) {
    const path = file(user, name, content);
    await manager?.close();
    manager = await setUp(user, "ticket");
    const opened = await timed(async () => {
      await manager.getByLabel("Choose a table").setInputFiles(path);
      await manager.getByText(`Rows in the table: ${ROWS}`).waitFor();
    });
    console.log(`${name} is read, checked and shown in ${opened}.`);
  }
  console.log(`Its run is stored and shown in ${await timed(() => button(manager, "Run").click().then(() => manager.locator("#run-rows tbody").first().waitFor()))}.`);
  await manager.close();
  for (const count of SAMPLED_AT) {
    while (app.tickets.length < count) await sleep(200);
    console.log(`After ${count} rows, the extension's process holds ${Math.round(extensionMegabytes(user))} MB.`);
  }
  const [{ id }] = await user.runs();
  console.log(`The manager opens that run in ${await timed(async () => (await openManager(user, `runs/${id}`)).locator("#run-rows tbody").first().waitFor())}.`);
  await user.reset();
  await site.stop();
}
