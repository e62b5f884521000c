// Every ordinary way in which a page writes, each behind a button named Save.
const form = (attributes, button = "<button>Save</button>") => `<form method=post action=/save ${attributes}><input name=a value="Zoë 1">${button}</form>`;
const script = (code) => `<button onclick="save()">Save</button><script>async function save() { try { ${code}; document.title = "went" } catch (error) { document.title = error.name } }</script>`;
const XHR = `await new Promise((resolve, reject) => { const request = new XMLHttpRequest(); request.open("PUT", "/save"); request.onload = resolve;
  request.onerror = () => reject(new TypeError()); const body = new URLSearchParams({ a: "Zoë 1" }); request.send(body); body.set("a", "later") })`;

export const BODY = "a=Zo%C3%AB+1";
export const WRITES = {
  "a form": form(""),
  "a form whose button says where": `<form><input name=a value="Zoë 1"><button formmethod=post formaction=/save>Save</button></form>`,
  "a form that stops its event": form(`onsubmit="event.stopPropagation()"`),
  "a form that stops its event at once": form(`onsubmit="event.stopImmediatePropagation()"`),
  "a form that its listener submits too": form(`onsubmit="this.submit()"`),
  "form.submit()": form("", `<button type=button onclick="form.submit(); form.a.value = 'later'">Save</button>`),
  "a form in a shadow root": `<div><template shadowrootmode=open>${form("")}</template></div>`,
  "a form into a frame": `${form("target=sink")}<iframe name=sink></iframe>`,
  fetch: script(`await fetch("/save", { method: "post", body: new URLSearchParams({ a: "Zoë 1" }) })`),
  "fetch of a Request": script(`await fetch(new Request("/save", { method: "PATCH", body: new Blob(["${BODY}"], { type: "application/x-www-form-urlencoded" }) }))`),
  XMLHttpRequest: script(XHR),
};

export const page = (html) => `<meta charset=utf-8>${html}`;
export const FETCH = `fetch('/save', { method: 'POST', body: 'x' })`;
export const setSending = (user, site, sending) => user.change({ change: "setSending", origin: site.origin, sending });
