// Keys that take a suggestion or make a tag, in fields that say nothing of that to a screen reader.
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { record, run } from "../saves/small-jobs";
import { recordByHand, saveRecipe, vary } from "./desk";

const owners = ({ side = "top", first = -1, take = "who.value = name" }) => `<p style="margin-top:90px"><label>Note <input id=note></label></p>
  <div style="position:relative"><input id=who aria-label=Owner><ul id=list style="position:absolute; ${side}:100%; margin:0; padding:0; background:white"></ul></div>
  <p id=chips></p>${"<p>Ask the owner first.</p>".repeat(9)}<p><button onclick="fetch('/send', { method: 'POST', body: note.value + ' ' + owner })">Send</button></p>
  <script>var owner = "", at;
    who.oninput = who.onfocus = () => ((at = ${first}), (list.innerHTML = ["Joanna Leeds", "Cy Young"].filter((name) => name.includes(who.value)).map((name) => "<li>" + name).join("")));
    list.onmousedown = ({ target }) => (who.value = owner = target.textContent);
    who.onblur = () => (list.innerHTML = "");
    who.onkeydown = (event) => {
      if (event.key == "ArrowDown") who.value = list.children[++at]?.textContent ?? who.value;
      const name = list.children[at]?.textContent ?? (${first} == 0 && who.value);
      if (name && ["Enter", "Tab", ","].includes(event.key)) (owner = name), (${take}), (list.innerHTML = "");
    }</script>`;
const AS_CHIP = "chips.textContent = name, who.value = ''";

for (const [how, page, typed, keys, wanted] of [
  ["an arrow that shows its suggestion in the field", {}, "Cy", ["ArrowDown", "Enter"], "Joanna Leeds"],
  ["a second arrow", {}, "n", ["ArrowDown", "ArrowDown", "Enter"], "Joanna Leeds"],
  ["a comma that makes a tag", { first: 0, take: `event.preventDefault(), ${AS_CHIP}` }, "imported", [","], "urgent"],
  ["a Tab that takes from a list above the field", { side: "bottom", first: 0 }, "Cy Young", ["Tab"], "Joanna Leeds"],
  ["a Tab that makes a tag", { first: 0, take: `event.preventDefault(), ${AS_CHIP}` }, "imported", ["Tab"], "urgent"],
])
  test(`${how} is recorded`, async ({ user, site }) => {
    const [sent, tab] = [accepting(site, "/send"), await user.open(site.page(owners(page)))];
    const manager = await recordByHand(user, tab, async () => {
      await tab.getByLabel("Note").pressSequentially("First");
      await tab.getByLabel("Owner").pressSequentially(typed);
      for (const key of keys) await tab.keyboard.press(key, { delay: 60 });
      await tab.getByRole("button", { name: "Send" }).click({ delay: 100 });
      await expect.poll(() => sent).toHaveLength(1);
    });
    for (const label of ["Note", "Owner"]) await vary(manager, label);
    await saveRecipe(manager, "job");
    expect(await run(user, `note,owner\nOne,${wanted}\n`)).toEqual(["done"]);
    expect(sent[1]).toBe(`One ${wanted}`);
  });

test("an empty cell's Enter saves no suggestion as a chip", async ({ user, site, agent }) => {
  const sent = accepting(site, "/send");
  await record(agent, site.page(owners({ first: 0, take: "who.value = ''" })), async () => {
    for (const [label, text] of [["Note", "First"], ["Owner", "Cy Young"]]) await agent.call("browser_type", { label, text });
    await agent.call("browser_press", { key: "Enter" });
    await agent.call("browser_click", { text: "Send" });
  }, { note: "First", owner: "Cy Young" });
  expect(await run(user, "note,owner\nOne,\n")).toEqual(["failed"]);
  expect(sent).toEqual(["First Cy Young"]);
});
