// A run's key takes the suggestion that its cell names, or the row stops, in real pickers.
import { accepting } from "../browser/consent/asked";
import { recordByHand, saveRecipe, vary } from "../browser/recipes/desk";
import { record, run, told } from "../browser/saves/small-jobs";
import { expect, test } from "../support";
import { REACT } from "./support";

const PEOPLE = `const people = ["Joanna Leeds", "Anna Leeds", "Bo Moss", "Bo Moss Jr", "Cy Young"];`;
const picker = (imports, element) => `${REACT}${imports};${PEOPLE}
  mount(() => { const [value, set] = useModel(null), [query, setQuery] = React.useState(""); return ${element} })`;
const mui = (props) => picker(`import Autocomplete from "@mui/material/Autocomplete"; import TextField from "@mui/material/TextField"`,
  `<Autocomplete id="who" ${props} options={people} onChange={(_, chosen) => set(chosen)} renderInput={(rest) => <TextField {...rest} label="Owner" />} />`);
const WITH_BO = mui(`multiple autoHighlight defaultValue={["Bo Moss"]} getOptionDisabled={(name) => name == "Anna Leeds"}`);
const REACT_SELECT = picker(`import Select from "react-select"`,
  `<Select inputId="who" aria-label="Owner" options={people.map((label) => ({ label, value: label }))} onChange={({ value }) => set(value)} />`);
const HEADLESS = picker(`import { Combobox, ComboboxInput, ComboboxOption, ComboboxOptions } from "@headlessui/react"`,
  `<Combobox value={value} onChange={set}><ComboboxInput id="who" aria-label="Owner" onChange={(event) => setQuery(event.target.value)} />
    <ComboboxOptions>{people.filter((name) => name.includes(query)).map((name) => <ComboboxOption key={name} value={name}>{name}</ComboboxOption>)}</ComboboxOptions></Combobox>`);

for (const [name, source, keys, stored, stopped] of [
  ["MUI", mui(""), ["ArrowDown", "Enter"], ["Anna Leeds"], ["Nobody"]],
  ["MUI that marks the top", mui("autoHighlight"), ["Enter"], ["Anna Leeds"], ["Nobody"]],
  ["MUI that takes the top as it is left", mui("autoHighlight autoSelect"), ["Tab"], ["Bo Moss"], ["Nobody", "Anna Leeds"]],
  ["MUI that takes any text", mui("freeSolo"), ["Enter"], ["Nobody", "Anna Leeds"], []],
  ["MUI that takes any tag", mui("freeSolo multiple"), ["Enter"], ["Nobody", "Anna Leeds"], []],
  ["MUI that has one, and bars another", WITH_BO, ["Enter"], [], ["Bo Moss", "Anna Leeds"]],
  ["MUI that is clicked, for an empty cell", mui("autoHighlight autoSelect"), ["Enter", "Tab"], [""], []],
  ["Headless UI", HEADLESS, ["Enter"], ["Bo Moss"], ["Nobody"]],
  ["react-select", REACT_SELECT, ["ArrowDown", "Tab"], ["Joanna Leeds"], ["Bo Moss"]],
  ["react-select", REACT_SELECT, ["Tab"], ["Bo Moss"], ["Anna Leeds", "Nobody"]],
])
  test(`${keys.join(" and ")} in ${name}`, async ({ user, site, agent }) => {
    const [sent, script] = [accepting(site, "/send"), site.bundle(source, { resolveDir: import.meta.dirname })];
    const url = site.page(`<label>Subject <input id=subject></label><label>Deputy <select><option>Nobody<option>Anna Leeds</select></label>
      <button onclick="fetch('/send', { method: 'POST', body: new URLSearchParams({ subject: subject.value, owner: model() ?? '' }) })">Send</button>
      <div id=app></div><input aria-label=Notes><script src="${script}"></script>`);
    await record(agent, url, async () => {
      await agent.call("browser_type", { label: "Subject", text: "First" });
      if (name.includes("clicked")) await agent.call("browser_click", { selector: "#who" });
      await agent.call("browser_type", { selector: "#who", text: "Cy Young" });
      for (const key of keys) await agent.call("browser_press", { key });
      await agent.call("browser_click", { text: "Send" });
    }, { subject: "First", owner: "Cy Young" });
    const table = ["subject,owner", ...[...stored, ...stopped].map((owner, place) => `Row ${place},${owner}`)].join("\n");
    expect(await run(user, table, "--keep-going")).toEqual([...stored.map(() => "done"), ...stopped.map(() => "failed")]);
    expect(sent.slice(1).map((fields) => new URLSearchParams(fields).get("owner"))).toEqual(stored);
  });

const ticket = (site, source) => site.page(`<label>Subject <input id=subject></label><div id=app></div><p style="margin-top: 250px"><a href=/>Cancel</a>
  <button onclick="fetch('/send', { method: 'POST', body: new URLSearchParams({ subject: subject.value, owner: model() ?? '' }) }); localStorage.clear()">Send</button>
  <script src="${site.bundle(source, { resolveDir: import.meta.dirname })}"></script>`);

test("a Tab that takes a suggestion is recorded by hand", async ({ user, site }) => {
  const [sent, page] = [accepting(site, "/send"), await user.open(ticket(site, REACT_SELECT))];
  const manager = await recordByHand(user, page, async () => {
    for (const [field, text] of [["#subject", "First"], ["#who", "Cy Young"]]) {
      await page.locator(field).pressSequentially(text);
      await page.keyboard.press("Tab");
    }
    await page.getByRole("button", { name: "Send" }).click();
    await expect.poll(() => sent).toHaveLength(1);
  });
  for (const field of ["Subject", "Owner"]) await vary(manager, field);
  await saveRecipe(manager, "job");
  expect(await run(user, "subject,owner\nOne,Bo Moss\nTwo,Anna Leeds\nThree,\n", "--keep-going")).toEqual(["done", "failed", "done"]);
  expect(sent.slice(1)).toEqual(["subject=One&owner=Bo+Moss", "subject=Three&owner="]);
});

test("a draft that a picker shows beside its box stops a row that leaves it alone", async ({ site, agent }) => {
  const keeping = REACT_SELECT.replace("useModel(null)", "useModel(localStorage.draft)").replace("set(value)}", "set(localStorage.draft = value)} value={value && { label: value, value }}");
  const sent = accepting(site, "/send");
  await record(agent, ticket(site, keeping), async () => {
    await agent.call("browser_type", { label: "Subject", text: "First" });
    await agent.call("browser_type", { selector: "#who", text: "Cy Young" });
    await agent.call("browser_press", { key: "Enter" });
    await agent.call("browser_click", { text: "Send" });
  }, { subject: "First", owner: "Cy Young" });
  const runRow = (row, more) => told(agent, "browser_recipe", { op: "run", name: "job", rows: [row], ...more });
  await runRow({ subject: "One", owner: "Bo Moss" }, { dryRun: true });
  expect(await runRow({ subject: "Two", owner: "" })).toContain("which another row typed");
  expect(sent).toHaveLength(1);
});

test("so does one to which the row would add its own choice", async ({ site, agent }) => {
  const keeping = mui(`multiple autoHighlight defaultValue={JSON.parse(localStorage.draft ?? "[]")}`).replace("set(chosen)", "{ set(chosen); localStorage.draft = JSON.stringify(chosen) }");
  const sent = accepting(site, "/send");
  await record(agent, ticket(site, keeping), async () => {
    await agent.call("browser_type", { selector: "#who", text: "Cy Young" });
    await agent.call("browser_press", { key: "Enter" });
    await agent.call("browser_click", { text: "Send" });
  }, { owner: "Cy Young" });
  const runRow = (owner, more) => told(agent, "browser_recipe", { op: "run", name: "job", rows: [{ owner }], ...more });
  await runRow("Bo Moss Jr", { dryRun: true });
  expect(await runRow("Joanna Leeds")).toContain("which another row typed");
  expect(sent).toHaveLength(1);
});
