// Libraries in which an action once seemed to work and had not, or the other way round.

import { accepting } from "../browser/consent/asked";
import { record, told } from "../browser/saves/small-jobs";
import { expect, test } from "../support";
import { library } from "./support";

const CODE = "if (a) {\n    b(1)\n}\nc()";
const LONG = Array.from({ length: 400 }, (_, line) => `    line(${line})`).join("\n");
const codeSteps = (selector) => [
  ["type", { selector, text: CODE, clear: true }, CODE],
  ["read", { selector }, CODE, (outline) => expect(outline).toContain(JSON.stringify(CODE)), (outline) => expect(outline).not.toContain("draws only part")],
  ["type", { selector, text: "; f('" }, `${CODE}; f('`],
  ["type", { selector, text: LONG, clear: true }, LONG],
  ["type", { selector, text: "\nend()" }, `${LONG}\nend()`, (result) => expect(result).not.toContain("unverified")],
  ["read", { selector }, `${LONG}\nend()`, (outline) => expect(outline).toContain("draws only part")],
  ["type", { selector, text: "", clear: true }, ""],
];

library("Monaco, with a language that closes brackets", {
  source: `import * as monaco from "./node_modules/monaco-editor/esm/vs/editor/editor.api.js"; app.style.height = "300px";
    monaco.languages.register({ id: "c" }); const pairs = ["()", "{}", "''"].map(([open, close]) => ({ open, close }));
    monaco.languages.setLanguageConfiguration("c", { brackets: [["(", ")"], ["{", "}"]], autoClosingPairs: pairs });
    const editor = monaco.editor.create(app, { value: "Start", language: "c" }); window.model = () => editor.getValue();`,
  steps: codeSteps(".monaco-editor"),
});

library("CodeMirror, with code", {
  source: `import { EditorView, basicSetup } from "codemirror"; const view = new EditorView({ doc: "Start", extensions: [basicSetup], parent: app });
    window.model = () => view.state.doc.toString();`,
  steps: codeSteps(".cm-editor"),
});

library("Ace, with code", {
  source: `import ace from "ace-builds"; import "ace-builds/src-noconflict/mode-c_cpp"; app.style.height = "300px";
    const editor = ace.edit(app, { mode: "ace/mode/c_cpp" }); window.model = () => editor.getValue();`,
  steps: codeSteps(".ace_editor"),
});

library("xterm.js", {
  source: `import { Terminal } from "@xterm/xterm"; import "@xterm/xterm/css/xterm.css"; const terminal = new Terminal(); terminal.open(app);
    let got = ""; terminal.onData((data) => (got += data)); window.model = () => got;`,
  steps: [
    ["type", { selector: ".xterm", text: "ls -la" }, "ls -la", (result) => expect(JSON.parse(result).unverified).toBe(true)],
    ["type", { selector: ".xterm", text: " A\nb", submit: true }, "ls -la A\rb\r"],
  ],
});

library("a React Aria slider, which commits at the end of a gesture", {
  source: `import { Slider, SliderTrack, SliderThumb } from "react-aria-components"; const commits = []; window.model = () => commits;
    mount(() => <Slider aria-label="Level" defaultValue={10} onChangeEnd={(value) => commits.push(value)}>
      <SliderTrack style={{ height: 20 }}><SliderThumb style={{ width: 20, height: 20 }} /></SliderTrack></Slider>);`,
  steps: [["type", { selector: "input", text: "40" }, [40]], ["type", { selector: "input", text: "0" }, [40, 0]]],
});

library("a slider that is no input", {
  source: `import noUiSlider from "nouislider"; import "nouislider/dist/nouislider.css";
    const slider = noUiSlider.create(app, { start: 10, step: 1, range: { min: 0, max: 100 } }); window.model = () => slider.get(true);`,
  steps: [["type", { selector: "[role=slider]", text: "42" }, 42]],
});

library("cmdk", {
  source: `import { Command } from "cmdk"; const ran = []; window.model = () => ran;
    mount(() => <Command label="Commands"><Command.Input /><Command.List>
      {["Open", "Rename", "Delete"].map((name) => <Command.Item key={name} onSelect={() => ran.push(name)}>{name}</Command.Item>)}</Command.List></Command>);`,
  steps: [
    ["select", { selector: "input", value: "Open" }, ["Open"]],
    ["select", { selector: "input", value: "Rename" }, ["Open", "Rename"]],
    ["select", { selector: "[role=listbox]", value: "Rename" }, ["Open", "Rename", "Rename"]],
  ],
});

test("in a recipe, Enter in Select2's search box takes the option that the cell names, or none", async ({ agent, site }) => {
  const got = accepting(site, "/send");
  const script = site.bundle(`import $ from "jquery"; import select2 from "select2"; import "select2/dist/css/select2.css"; select2(window, $);
    $("select").select2({ width: 200 });`, { resolveDir: import.meta.dirname });
  const options = ["", "Customer 12", "Customer 2", "Customer 23", "Ada Byron (London)"].map((name) => `<option>${name}`).join("");
  const url = site.page(`<link rel=stylesheet href="${script}.css"><select id=s>${options}</select><script src="${script}"></script>
    <p style="margin-top: 300px"><button onclick="fetch('/send', { method: 'POST', body: s.value })">Send</button>`);
  await record(agent, url, async () => {
    await agent.call("browser_click", { selector: "[role=combobox]" });
    await agent.call("browser_type", { selector: "[role=searchbox]", text: "Customer 23" });
    await agent.call("browser_press", { key: "Enter" });
    await agent.call("browser_click", { text: "Send" });
  }, { name: "Customer 23" });
  const run = (name) => told(agent, "browser_recipe", { op: "run", name: "job", params: { name } });
  for (const name of ["Customer 2", "Ada Byron"]) expect(await run(name)).toContain('"done":1');
  for (const name of ["Cust", "Customer 1", "Nobody"]) expect(await run(name)).toContain("Option not found");
  expect(await run("Customer")).toContain("several suggestions fit");
  expect(got.slice(1)).toEqual(["Customer 2", "Ada Byron (London)"]);
});

test("Select2 is worked for a hidden select that has no options yet", async ({ agent, site, open }) => {
  site.file("/people.json", JSON.stringify({ results: [{ id: 7, text: "Ana" }, { id: 8, text: "Rui" }] }));
  const script = site.bundle(`import $ from "jquery"; import select2 from "select2"; import "select2/dist/css/select2.css"; select2(window, $);
    $("select").select2({ width: 200, ajax: { url: "/people.json" } });`, { resolveDir: import.meta.dirname });
  const page = await open(`<link rel=stylesheet href="${script}.css"><select id=s></select><script src="${script}"></script>`);
  expect(await agent.call("browser_select", { selector: "#s", value: "text:Rui" })).toMatchObject({ selected: "8" });
  expect(await page.evaluate("s.value")).toBe("8");
});
