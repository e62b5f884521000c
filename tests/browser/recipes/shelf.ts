// A small application with a paged list and a form, whose server is the judge.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BIN } from "../../support";

const escaped = (text) => text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** `state.look` can change how its pages are drawn, and `state.onPost` can hold an answer back. */
export function shelf(site) {
  const state = { added: [], deleted: [], pumps: ["Pump 10", "Pump 1", "Pump 2", "Pump 1 Pro", "Pump 3"], look: (html) => html, onPost: () => {} };
  const send = (response, html) => response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(`<!doctype html>${state.look(html)}`);
  const form = (error = "") => `<form method=post action=/new><label>Name <input name=name ${error && "aria-invalid=true aria-describedby=why"}></label><p id=why>${error}</p>
    <label>Size <select name=size><option value=s>Small<option value=l>Large<option value=xl>Large plus</select></label>
    <label>PIN <input name=pin type=password></label><label><input type=checkbox name=gift> Gift</label><button id=save class=main>Save</button></form>`;
  state.url = site.route("/", (_, response) => send(response, `<a href=/new>Add pump</a><p id=count>${state.added.length} added</p><table><tbody>${state.pumps.map((name) =>
    `<tr><td>${escaped(name)}<td>3<td><button onclick="confirm('Sure?') && fetch('/delete', { method: 'POST', body: this.closest('tr').cells[0].textContent })">Delete</button>`).join("")}</table>`));
  site.route("/delete", async (request, response) => response.end(`${state.deleted.push(`${Buffer.concat(await request.toArray())}`)}`));
  site.route("/new", async (request, response) => {
    if (request.method === "GET") return send(response, form());
    const pump = Object.fromEntries(new URLSearchParams(`${Buffer.concat(await request.toArray())}`));
    if (pump.name === "Taken") return send(response, form("That name is taken"));
    state.added.push(pump);
    await state.onPost(pump);
    response.writeHead(303, { location: "/" }).end();
  });
  state.names = () => state.added.map(({ name }) => name);
  return state;
}

export const recipe = (agent, op, name = undefined, more = {}) => agent.call("browser_recipe", { op, name, ...more });
export const stopped = (agent, name, more) => agent.fails("browser_recipe", { op: "run", name, ...more });

/** Records the recipe `add`, with the parameters `name`, `size` and `pin`. */
export async function recordAdd(agent, app) {
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url: app.url });
  await agent.call("browser_click", { selector: await agent.ref("Add pump") });
  await agent.call("browser_fill", { fields: { Name: "First", Size: "Small", PIN: "hush1" }, submit: true });
  await agent.read({ selector: "#count" });
  const saved = await recipe(agent, "save", "Add", { params: { name: "First", size: "Small" }, replace: true });
  app.added.length = 0;
  return saved;
}

export function file(user, name, content) {
  writeFileSync(join(user.folder, name), content);
  return join(user.folder, name);
}

/** Runs `wu-browser` to its end, whatever its exit code. The promise has the process as `child`. */
export function command(user, ...args) {
  let child;
  const ended = new Promise((resolve) => {
    const env = { ...process.env, WU_BROWSER_HOME: user.home, THE_PIN: "hush2" };
    child = execFile(BIN, args, { env }, (error, stdout, stderr) => resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }));
  });
  return Object.assign(ended, { child });
}
