// Controlled fields in real frameworks, judged by their own state.

import { expect, test } from "../../support";

const HOOKS = (event) => `function App() {
  const [state, set] = useState({ name: "", size: "s", gift: false });
  const [renders, rerender] = useState(0);
  window.state = state;
  return <>
    <input id="name" value={state.name} ${event}={(e) => set({ ...state, name: e.target.value })} />
    <select value={state.size} onChange={(e) => set({ ...state, size: e.target.value })}><option>s</option><option>m</option></select>
    <input type="checkbox" checked={state.gift} onChange={(e) => set({ ...state, gift: e.target.checked })} />
    <button disabled={!state.name} onClick={() => rerender(window.saves = renders + 1)}>Save</button>
  </>;
}`;

const APPS = {
  React: [`import { useState } from "react"; import { createRoot } from "react-dom/client"; ${HOOKS("onChange")} createRoot(app).render(<App />);`],
  Preact: [`import { useState } from "preact/hooks"; import { render } from "preact"; ${HOOKS("onInput")} render(<App />, app);`, { jsxImportSource: "preact" }],
  Vue: [`import { createApp, reactive } from "vue/dist/vue.esm-bundler.js";
    const state = (window.state = reactive({ name: "", size: "s", gift: false }));
    createApp({ setup: () => ({ state, save: () => (window.saves = 1) }), template: \`<input id="name" v-model="state.name">
      <select v-model="state.size"><option>s</option><option>m</option></select><input type="checkbox" v-model="state.gift">
      <button :disabled="!state.name" @click="save">Save</button>\` }).mount("#app");`],
  Lit: [`import { LitElement, html } from "lit";
    const state = (window.state = { name: "", size: "s", gift: false });
    customElements.define("x-form", class extends LitElement {
      set(change) { Object.assign(state, change); this.requestUpdate(); }
      render() { return html\`<input id="name" .value=\${state.name} @input=\${(e) => this.set({ name: e.target.value })}>
        <select @change=\${(e) => this.set({ size: e.target.value })}><option>s</option><option>m</option></select>
        <input type="checkbox" .checked=\${state.gift} @change=\${(e) => this.set({ gift: e.target.checked })}>
        <button ?disabled=\${!state.name} @click=\${() => { window.saves = 1; this.requestUpdate(); }}>Save</button>\`; }
    });
    app.append(document.createElement("x-form"));`],
};

for (const [name, [source, options]] of Object.entries(APPS)) {
  test(`${name} sees typing, a choice and a tick`, { tag: "@quick" }, async ({ agent, open, site }) => {
    const page = await open(`<div id=app></div><script src="${site.bundle(source, options)}"></script>`);
    await agent.call("browser_type", { selector: "#name", text: "old" });
    await agent.call("browser_type", { selector: "#name", text: "hello", clear: true });
    await agent.call("browser_select", { selector: "select", value: "m" });
    await agent.call("browser_click", { selector: "[type=checkbox]", checked: true });
    await agent.call("browser_click", { text: "Save" });
    expect(await page.evaluate("[{ ...state }, saves]")).toEqual([{ name: "hello", size: "m", gift: true }, 1]);
    expect(await page.inputValue("#name")).toBe("hello");
  });
}
