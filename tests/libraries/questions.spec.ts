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

test("React Select, searched in and then clicked", async ({ user, site, agent, open }) => {
  await open(kit(site, `import Select from "react-select"; const o=["Ada","Bo Moss"].map((label,i)=>({label,value:i+1}));
   function App(){const [v,s]=useState(o[0]);return <form onSubmit={e=>{e.preventDefault();post("/save",{who:v})}}><label htmlFor="w">Assignee</label><Select inputId="w" options={o} value={v} onChange={s}/><button>Save</button></form>}`));
  await agent.call("browser_type", { selector: "#w", text: "Bo" });
  await agent.call("browser_click", { selector: "[role=option]" });
  expect((await asked(user, agent.raw("browser_click", { text: "Save" }))).changes).toEqual([expect.stringMatching(/^Assignee: .*Bo Moss$/)]);
});

for (const [first, change] of [['"Ada"', "Ada → Cyd"], ['["Ada","Cyd"]', "Ada, Cyd → Ada"]]) {
  test(`Headless UI Listbox, by two clicks: ${change}`, async ({ user, site, agent, open }) => {
    await open(kit(site, `import {Field,Label,Listbox,ListboxButton,ListboxOptions,ListboxOption} from "@headlessui/react";
     function App(){const [v,s]=useState(${first});return <form onSubmit={e=>{e.preventDefault();post("/save",{who:v})}}><Field><Label>Assignee</Label><Listbox multiple={Array.isArray(v)} value={v} onChange={s}><ListboxButton id="b">{[v].flat().join(", ")}</ListboxButton><ListboxOptions>{["Ada","Cyd"].map(n=><ListboxOption className={n} key={n} value={n}>{n} <i>Sales</i></ListboxOption>)}</ListboxOptions></Listbox></Field><button>Save</button></form>}`));
    for (const selector of ["#b", ".Cyd"]) await agent.call("browser_click", { selector });
    await agent.call("browser_press", { key: "Escape" });
    expect((await asked(user, agent.raw("browser_click", { text: "Save" }))).changes).toEqual([`Assignee: ${change}`]);
  });
}

for (const [how, take] of [["a click", ["browser_click", { selector: "[role=option]" }]], ["Enter", ["browser_press", { key: "Enter" }]]]) {
  test(`React Select for several, searched in twice and chosen in by ${how}`, async ({ user, site, agent, open }) => {
    await open(kit(site, `import Select from "react-select"; const o=["Ada","Bo Moss","Cyd"].map((label,i)=>({label,value:i+1}));
     function App(){const [v,s]=useState([o[0]]);return <form onSubmit={e=>{e.preventDefault();post("/save",{who:v})}}><label htmlFor="w">Assignee</label><Select inputId="w" isMulti options={o} value={v} onChange={s}/><button>Save</button></form>}`));
    for (const text of ["moss", "cy"]) {
      await agent.call("browser_type", { selector: "#w", text });
      await agent.call(...take);
    }
    expect((await asked(user, agent.raw("browser_click", { text: "Save" }))).changes).toEqual(["Assignee: Ada → Ada Bo Moss Cyd"]);
  });
}
