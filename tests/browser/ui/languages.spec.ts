// English and Spanish.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, ROOT, test } from "../../support";
import { answer, button, clicksOn, closePopup, COUNTER, openManager, openPopup, toggle } from "./screens";

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");
const catalogue = (language) => JSON.parse(read("extension/static/_locales", language, "messages.json"));

test("the two catalogues have the same messages, with the same placeholders", () => {
  const shape = (language) => Object.entries(catalogue(language)).map(([key, { message }]) => [key, message.match(/\$\d/g)?.toSorted()]);
  expect(shape("es")).toEqual(shape("en"));
});

test("every message is used, and every one that is asked for exists", () => {
  const files = readdirSync(join(ROOT, "extension"), { recursive: true }).filter((name) => /\.(rs|html)$/.test(name));
  const source = files.map((name) => read("extension", name)).join("") + read("manifest.json");
  const keys = Object.keys(catalogue("en"));
  expect(keys.filter((key) => !source.includes(`"${key}"`) && !source.includes(`__MSG_${key}__`))).toEqual([]);
  const asked = [...source.matchAll(/(?:data-text=|data-label=|say(?:_with)?\(\s*)"(\w+)"/g)].map(([, key]) => key);
  expect(asked.filter((key) => !keys.includes(key))).toEqual([]);
});

test.describe("in a Spanish browser", () => {
  test.use({ ownBrowser: { args: ["--lang=es"], env: { LANGUAGE: "es" } } });

  test("the pages speak Spanish, and the switches keep their names", async ({ user, site, agent, open }) => {
    await expect(await user.pageAt(user.extensionUrl("welcome.html"))).toHaveTitle("Te damos la bienvenida a wu-browser");
    const page = await open(COUNTER);
    const popup = await openPopup(user, page);
    await expect(popup.locator("html")).toHaveAttribute("lang", "es");
    await expect(toggle(popup, `Activar ${site.origin}`)).toBeChecked();
    await expect(toggle(popup, "writeStore")).toHaveAccessibleDescription(/aún pueden seguir enlaces/);
    await toggle(popup, "Preguntar antes").click();
    await expect.poll(async () => (await user.audit()).at(-1).params.change).toBe("setAskFirst");
    await closePopup(popup);

    await Promise.all([agent.call("browser_click", { text: "Count" }), answer(user, "Permitir")]);
    expect(await clicksOn(page)).toBe(1);
    await expect(button(await openManager(user, "log"), "Borrar registro")).toBeVisible();
  });
});
