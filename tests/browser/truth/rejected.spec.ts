// `rejected`: what a page refused after a submit, each message with its own field.

import { expect, test } from "../../support";

const field = (name, more = "") => `<label for=${name}>${name}:</label><input id=${name} name=${name} ${more}>`;
const error = (text) => `<ul class=errorlist><li>${text}</ul>`;
const BOTH = [{ field: "Email", message: "Taken" }, { field: "Age", message: "Too low" }];
const LAYOUTS = {
  "above each field, in its row": `<p class=errornote>Correct the errors below</p><div>${field("Name")}</div><div>${error("Taken")}<div>${field("Email")}</div></div><div>${error("Too low")}<div>${field("Age")}</div></div>`,
  "above each field, with no rows": `<p>${field("Name")}</p>${error("Taken")}<p>${field("Email")}</p>${error("Too low")}<p>${field("Age")}</p>`,
  "below each field, with no rows": `${field("Email")}${error("Taken")}${field("Name")}${field("Age")}${error("Too low")}`,
  "apart, and named by ARIA": `<p id=a>Taken</p><p id=b>Too low</p>${field("Name")}${field("Email", "aria-invalid=true aria-describedby=a")}${field("Age", "aria-invalid=true aria-errormessage=b")}`,
  "in red, and not named as errors": `<style>.text-red-600 { color: #dc2626 }</style><div>${field("Email")}<p class=text-red-600>Taken</p></div><div>${field("Age")}<p class=text-red-600>Too low</p></div>`,
};

for (const [layout, html] of Object.entries(LAYOUTS)) {
  test(`errors ${layout}`, async ({ open, agent, site }) => {
    const action = site.page(`<form>${html}<button>Save</button></form>`);
    await open(`<form method=post action="${action}">${field("Name")}<button>Save</button></form>`);
    const { rejected, changes } = await agent.call("browser_click", { text: "Save" });
    expect(rejected).toMatchObject(BOTH);
    expect(changes).toContain('textbox "Email:"');
    expect(changes).not.toMatch(/Taken|Too low/);

    await open(`<form id=f onsubmit="rows.innerHTML = next.innerHTML; return false"><div id=rows></div><button>Save</button></form><template id=next>${html}</template>`);
    for (const _ of ["the first time", "again"]) expect((await agent.call("browser_click", { text: "Save" })).rejected).toMatchObject(BOTH);
  });
}

test("the browser's validation, a message for the whole form and a refused write are rejections", { tag: "@quick" }, async ({ open, agent, site }) => {
  const action = site.page(`<p class="alert alert-error">Wrong password</p><form>${field("Name")}${field("Password")}</form>`);
  await open(`<form method=post action="${action}">${field("Name", "required")}<button>Save</button></form><button onclick="fetch('/none', { method: 'PUT' })">Put</button>`);
  expect((await agent.call("browser_click", { text: "Save" })).rejected).toEqual([{ field: "Name", message: expect.stringContaining("fill"), ref: await agent.ref("Name") }]);
  expect((await agent.call("browser_click", { text: "Put" })).rejected).toEqual([{ field: "", message: "PUT /none 404" }]);
  expect((await agent.call("browser_type", { selector: "#Name", text: "a", submit: true })).rejected).toEqual([{ field: "", message: "Wrong password" }]);
});

test("what is no answer to a submit is no rejection", async ({ open, agent, site }) => {
  site.file("/save", "");
  const list = site.page("<p role=alert>Saved</p><table><tr><td><input type=checkbox><td class=error>Failed job</table><button class=btn-danger style=color:red>Delete</button>");
  await open(`<p class=error>The disk is nearly full</p><div>${field("Code", `onblur="ariaInvalid = true; out.textContent = 'Too short'"`)}<p id=out class=error></p></div>
    <button>Show</button><a href="${site.page(error("Not found"))}" target=_blank>Away</a>
    <form onsubmit="fetch('/save', { method: 'POST' }).then(() => { reset(); Note.ariaInvalid = true }); return false">${field("Note")}<button>Add</button></form>
    <form method=post action="${list}"><button>Save</button></form>`);
  await agent.call("browser_type", { selector: "#Code", text: "a" });
  const shown = await agent.call("browser_click", { text: "Show" });
  expect(shown.changes).toMatch(/~ textbox "Code:" @\w+ \[invalid\].*\n\+ error "Too short"/);
  const added = await agent.call("browser_type", { selector: "#Note", text: "a", submit: true });
  const saved = await agent.call("browser_click", { text: "Save" });
  expect([shown, added, saved].map(({ sent, rejected }) => [sent?.length, rejected])).toEqual([[undefined, undefined], [1, undefined], [1, undefined]]);
});

test("a batch stops at the row that is rejected, with the page's message and the earlier results", async ({ open, agent, site }) => {
  const names = [];
  const url = site.route("/add", async (request, response) => {
    const name = new URLSearchParams((await request.toArray()).join("")).get("Name");
    const isTaken = names.includes(name);
    if (name && !isTaken) names.push(name);
    response.writeHead(200, { "content-type": "text/html" }).end(`<form method=post><div>${isTaken ? error("Taken") : ""}${field("Name")}</div><button>Save</button></form>`);
  });
  await open(url);
  const steps = ["Ann", "Ann", "Bob"].map((text) => ({ tool: "browser_type", params: { selector: "#Name", text, submit: true } }));
  const reason = await agent.fails("browser_batch", { steps });
  expect(reason).toMatch(/^Rejected: "Name": "Taken"\. That was step 2 of 3/);
  expect(reason).toMatch(/\n# step 1: \{.*"sent":\["POST \/add 200"\]/);
  expect(names).toEqual(["Ann"]);
});
