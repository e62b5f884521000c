// The question before a save knows what a list that a library draws had held.
import { asked, POST } from "../browser/consent/asked";
import { setSending } from "../browser/consent/writes";
import { expect, test } from "../support";

test.beforeEach(({ user, site }) => setSending(user, site, "ask"));

const kit = (site, source) => `${POST}<div id=app></div><script src="${site.bundle(`import {createRoot} from "react-dom/client"; import {useState} from "react"; ${source}; createRoot(app).render(<App/>)`, { resolveDir: import.meta.dirname })}"></script>`;

for (const multi of [false, true]) {
  test(`React Select, ${multi ? "for several" : "for one"}`, async ({ user, site, agent, open }) => {
    await open(kit(site, `import Select from "react-select"; const o=["Ada","Bo Moss","Cyd"].map((label,i)=>({label,value:i+1}));
     function App(){const [v,s]=useState(${multi ? "[o[0]]" : "o[0]"});return <form onSubmit={e=>{e.preventDefault();post("/save",{who:v})}}><label htmlFor="w">Assignee</label><Select inputId="w" isMulti={${multi}} options={o} value={v} onChange={s}/><button>Save</button></form>}`));
    const question = await asked(user, agent.raw("browser_fill", { fields: { Assignee: "Bo Moss" }, submit: "Save" }));
    expect(question.changes[0]).toMatch(/^Assignee: Ada → /);
  });
}

test("Headless UI Listbox", async ({ user, site, agent, open }) => {
  await open(kit(site, `import {Field,Label,Listbox,ListboxButton,ListboxOptions,ListboxOption} from "@headlessui/react";
   function App(){const [v,s]=useState("Ada");return <form onSubmit={e=>{e.preventDefault();post("/save",{who:v})}}><Field><Label>Assignee</Label><Listbox value={v} onChange={s}><ListboxButton>{v}</ListboxButton><ListboxOptions>{["Ada","Bo Moss"].map(n=><ListboxOption key={n} value={n}>{n}</ListboxOption>)}</ListboxOptions></Listbox></Field><button>Save</button></form>}`));
  const question = await asked(user, agent.raw("browser_fill", { fields: { Assignee: "Bo Moss" }, submit: "Save" }));
  expect(question.changes).toEqual(["Assignee: Ada → Bo Moss"]);
});
