// A run's key takes the suggestion that its cell names, or the row stops, in real pickers.
import { accepting } from "../browser/consent/asked";
import { record, run } from "../browser/saves/small-jobs";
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
