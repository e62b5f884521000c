// A save that is answered with status 200 is not done if the answer's words or shape have changed.
import { expect, test } from "../../support";
import { setSending } from "../consent/writes";
import { body, html, record, run, told } from "./small-jobs";

const fill = (agent, Name) => told(agent, "browser_fill", { fields: { Name }, submit: "Save" });
const SCRIPTED = `<label>Name <input id=own></label><button onclick="fetch('/save', { method: 'POST', body: JSON.stringify({ name: own.value }) })">Save</button>`;
const FORM = "<form method=post><label>Name <input name=name></label><button>Save</button></form>";
const JSON_TYPE = "application/json";

async function statuses(user, agent, url) {
  await record(agent, url, () => fill(agent, "Alice"), { name: "Alice" });
  return run(user, "name\nCarla\nBobby\n");
}

for (const [kind, type, good, bad] of [
  ["a line of text", "text/plain", "Cliente guardado.", "Cliente no guardado."],
  ["lines of JSON", "text/x-component", '0:{"a":"$@1"}\n1:{"message":"Added"}\n', '0:{"a":"$@1"}\n1:{"error":"Taken"}\n'],
  ["a list of its record", JSON_TYPE, '[{"id":7,"name":"Any","version":1}]', "[]"],
  ["an id", JSON_TYPE, '{"id":7,"name":"Any","message":"Saved"}', '{"id":null,"name":"Any","message":"Taken"}'],
  ["one wrapped word", JSON_TYPE, '{"d":"Success"}', '{"d":"Error: the name is taken"}'],
  ["a wrapped status", JSON_TYPE, '{"response":{"status":"ok"}}', '{"response":{"status":"error"}}'],
]) test(`a refusal is seen in an answer with ${kind}`, async ({ user, site, agent }) => {
  site.route("/save", async (request, response) => response.writeHead(200, { "content-type": type }).end((await body(request)).includes("Bobby") ? bad : good));
  expect(await statuses(user, agent, site.page(SCRIPTED))).toEqual(["done", "unknown"]);
});

for (const redirects of [true, false])
  test(`a refusal is seen in ${redirects ? "the next page's flash" : "a page of one line"}`, async ({ user, site, agent }) => {
    let said = "";
    site.route("/list", (_, response) => html(response, `<h1>Customers</h1><div class=flash>${said}</div><p>All customers</p>`));
    const url = site.route("/new", async (request, response) => {
      if (request.method === "GET") return html(response, FORM);
      said = (await body(request)).includes("Bobby") ? "Customer could not be saved." : "Customer saved.";
      return redirects ? response.writeHead(303, { location: "/list" }).end() : html(response, said);
    });
    expect(await statuses(user, agent, url)).toEqual(["done", "unknown"]);
  });

for (const answer of ['{"error":"0","message":"Saved"}', '{"error":{"code":0,"message":"OK"},"result":"saved"}'])
  test(`${answer} is no refusal`, async ({ user, site, agent }) => {
    site.route("/save", (_, response) => response.writeHead(200, { "content-type": JSON_TYPE }).end(answer));
    expect(await statuses(user, agent, site.page(SCRIPTED))).toEqual(["done", "done"]);
  });

test("Never holds a link whose token has a loose name", async ({ user, site, agent, open }) => {
  await setSending(user, site, "never");
  const names = ["nonce", "sectok", "form_token"];
  await open(names.map((name) => `<a href="/admin?action=delete&${name}=1f2e">By ${name}</a>`).join(" "));
  for (const name of names) expect(await agent.fails("browser_click", { text: `By ${name}` })).toMatch(/^Sending blocked/);
});
