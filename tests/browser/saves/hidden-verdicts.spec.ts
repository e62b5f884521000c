// Saves whose verdict is not in their status: it is in a header, in a later line of a stream, or only in red on the page.
import { expect, test } from "../../support";
import { body, html, json, record, run, told } from "./small-jobs";

const FORM = "<style>.text-red { color: #d22 }</style><h1>New</h1><form id=form><label>Name <input id=field name=name></label><button>Save</button></form><div id=out></div>";
const posting = (then = "") => `${FORM}<script>form.onsubmit = async (event) => {
  event.preventDefault();
  const answer = await fetch("/save", { method: "POST", body: field.value }), text = await answer.text();
  ${then} }</script>`;
const fill = (agent, Name) => told(agent, "browser_fill", { fields: { Name }, submit: "Save" });
const stream = (response, ...lines) => response.writeHead(200, { "content-type": "text/plain" }).end(lines.join("\n"));
const LONG_LINE = `0:${JSON.stringify({ tree: "x".repeat(400) })}`;

/** Each answers a name that is fine or not, and says what its page does with the answer. `isTold` is false where only a recording shows it. */
const QUIET_REFUSALS = {
  "an error in a later line of a stream": {
    answer: (response, isFine) => stream(response, LONG_LINE, JSON.stringify({ json: [0, 0, [[isFine ? { result: 0 } : { error: { message: "Taken" } }]]] })),
  },
  "another result in the last line of a stream": {
    answer: (response, isFine) => stream(response, LONG_LINE, `1:${JSON.stringify(isFine ? { made: "Yes" } : { message: "Taken" })}`),
    isTold: false,
  },
  "a type of error in the place of the record": {
    answer: (response, isFine) => json(response, { data: { add: isFine ? { __typename: "Pump", id: 1 } : { __typename: "ErrorResponse", message: "Taken" } } }),
  },
  "another type of result": {
    answer: (response, isFine) => json(response, { data: { add: isFine ? { __typename: "Pump" } : { __typename: "NameTaken", message: "Taken", code: 7 } } }),
  },
  "an error where the recording's was undefined": {
    answer: (response, isFine) => stream(response, LONG_LINE, `1:${JSON.stringify({ error: isFine ? "$undefined" : "Taken" })}`),
  },
  "a bare false": { answer: (response, isFine) => json(response, isFine) },
  "a sentence in red": {
    answer: (response, isFine) => json(response, { html: isFine ? "Saved" : "<p class=text-red>That name is taken.</p>" }),
    draw: "out.innerHTML = JSON.parse(text).html",
  },
  "a red sentence at a field that the page has emptied": {
    answer: (response, isFine) => json(response, { html: isFine ? "" : "<p class=text-red>That name is taken.</p>" }),
    draw: `form.reset(); field.insertAdjacentHTML("afterend", JSON.parse(text).html)`,
  },
  "a marked error that says what such a field requires": {
    answer: (response, isFine) => json(response, { html: isFine ? "" : "<p class='text-red error'>A name that is not taken is required.</p>" }),
    draw: `form.reset(); field.insertAdjacentHTML("afterend", JSON.parse(text).html); field.ariaInvalid = !!JSON.parse(text).html`,
  },
  "a red toast in a list": {
    answer: (response, isFine) => json(response, { html: isFine ? "" : "<li>Could not add Bobby <span class=text-red>That name is taken.</span>" }),
    draw: "out.innerHTML = JSON.parse(text).html",
  },
  "a header that sends the page on to sign in": {
    answer: (response, isFine) => response.writeHead(200, isFine ? {} : { "app-redirect": "/login" }).end(),
    draw: `if (answer.headers.has("app-redirect")) location.href = "/login"`,
  },
};

for (const [kind, { answer, draw, isTold = true }] of Object.entries(QUIET_REFUSALS)) {
  test(`a save that is refused by ${kind} is not done`, async ({ user, site, agent }) => {
    site.page("<h1>Sign in</h1><input name=user><input type=password>", { path: "/login" });
    site.route("/save", async (request, response) => answer(response, !(await body(request)).includes("Bob")));
    const url = site.page(posting(draw));
    await record(agent, url, async () => expect(await fill(agent, "Alice")).not.toContain("unverified"), { name: "Alice" });
    expect(await run(user, "name\nCarol\nBobby\n")).toEqual(["done", "unknown"]);
    await agent.call("browser_tabs", { op: "open", url });
    if (isTold) expect(await fill(agent, "Bobbie")).toContain('"unverified":true');
  });
}

const STORED_ALL_THE_SAME = {
  "a 409 that only sends the page on": (response) => response.writeHead(409, { "x-app-location": "/thanks" }).end(),
  "an error in a field of a mutation's result": (response) => json(response, { data: null, errors: [{ message: "No owner", path: ["add", "owner"] }] }),
  "an internal error of JSON-RPC": (response) => json(response, { jsonrpc: "2.0", id: 1, error: { code: -32603, message: "Internal error" } }),
};

for (const [kind, answer] of Object.entries(STORED_ALL_THE_SAME)) {
  test(`a save that is answered with ${kind} is not run again`, async ({ user, site, agent }) => {
    site.route("/save", async (request, response) => ((await body(request)) === "Alice" ? json(response, { ok: true }) : answer(response)));
    await record(agent, site.page(posting()), () => fill(agent, "Alice"), { name: "Alice" });
    expect(await run(user, "name\nBobby\n")).toEqual(["unknown"]);
  });
}

test("a form that a redirect brings back with a red message is no plain success", async ({ site, agent, open }) => {
  let says = "";
  site.route("/items", (_, response) => {
    says = "<p class=text-red>The name has been taken.</p>";
    response.writeHead(302, { location: "/new" }).end();
  });
  await open(site.route("/new", (_, response) => html(response, FORM.replace("id=form", "method=post action=/items").replace("<button>", `${says}<button>`))));
  expect(await agent.call("browser_fill", { fields: { Name: "Bobby" }, submit: "Save" }))
    .toMatchObject({ unverified: true, note: expect.stringContaining("The name has been taken.") });
});

test("a next page whose flash is an alert leaves the row in doubt", async ({ user, site, agent }) => {
  let flash = "";
  site.route("/items", async (request, response) => {
    flash = (await body(request)).includes("Bob") ? "<p id=alert>Name has been taken</p>" : "<p id=notice>Item was created.</p>";
    response.writeHead(303, { location: "/list" }).end();
  });
  site.route("/list", (_, response) => html(response, `${flash}<h1>Items</h1>`));
  const url = site.page(FORM.replace("id=form", "method=post action=/items"));
  await record(agent, url, () => fill(agent, "Alice"), { name: "Alice" });
  expect(await run(user, "name\nCarol\nBobby\n")).toEqual(["done", "unknown"]);
  await agent.call("browser_tabs", { op: "open", url });
  expect(await fill(agent, "Bobbie")).toContain('"unverified":true');
});

for (const [kind, attributes, wanted] of [["outside the form", "name=product", "unknown"], ["with no name", "", "unknown"], ["of the form", "name=product form=form", "failed"]]) {
  test(`a row whose save is refused is ${wanted} after a list ${kind} has posted`, async ({ user, site, agent }) => {
    site.route("/lines", (_, response) => json(response, ["A line"]));
    site.route("/save", async (request, response) => ((await body(request)).includes("Bob") ? json(response, { error: "Taken" }, 422) : json(response, { ok: true })));
    const list = `<label>Product <select ${attributes} onchange="fetch('/lines', { method: 'POST', body: new URLSearchParams({ product: value }) })">
      <option><option ${attributes ? "" : "value=1"}>Pump<option ${attributes ? "" : "value=2"}>Valve</select></label>`;
    const url = site.page(list + posting().replace("field.value", "new FormData(form)"));
    await record(agent, url, () => agent.call("browser_fill", { fields: { Product: "Pump", Name: "Alice" }, submit: "Save" }), { product: "Pump", name: "Alice" });
    expect(await run(user, "product,name\nValve,Bobby\n")).toEqual([wanted]);
  });
}

test("a red sentence counts behind a usual one, and when it comes again", async ({ user, site, agent }) => {
  const USUAL = "<p class=text-red>Your trial ends soon.</p>";
  site.route("/save", async (request, response) => json(response, { html: USUAL + ((await body(request)).includes("Bob") ? "<p class=text-red>That name is taken.</p>" : "") }));
  const url = site.page(posting("out.innerHTML = JSON.parse(text).html").replace("<button>", "<button type=button>Clear</button><button>"));
  await record(agent, url, () => fill(agent, "Alice"), { name: "Alice" });
  expect(await run(user, "name\nCarol\nBobby\n")).toEqual(["done", "unknown"]);
  await agent.call("browser_tabs", { op: "open", url });
  for (const name of ["Bobbie", "Bob Moss"]) expect(await fill(agent, name)).toContain('"unverified":true');
  await agent.call("browser_click", { text: "Clear" });
  expect(await fill(agent, "Bob Lee")).toContain('"unverified":true');
});

const TAKEN = "<p class='text-red error'>That name is taken.</p>";
const refusingBob = (site) => site.route("/save", async (request, response) => json(response, { html: (await body(request)).includes("Bob") ? TAKEN : "<p>Saved.</p>" }));

test("a refusal that comes again counts, though its form was hidden in between", async ({ site, agent, open }) => {
  refusingBob(site);
  await open(site.page(`${posting("out.innerHTML = JSON.parse(text).html")}<button onclick="form.hidden = out.hidden = !out.hidden">Toggle</button>`));
  expect(await fill(agent, "Bobby")).toContain("Rejected: ");
  for (const text of ["Toggle", "Toggle"]) await agent.call("browser_click", { text });
  expect(await fill(agent, "Bob Lee")).toContain('"unverified":true');
});

test("a banner that first came with a field's error counts when it comes alone", async ({ site, agent, open }) => {
  refusingBob(site);
  await open(site.page(posting(`out.innerHTML = JSON.parse(text).html; field.ariaInvalid = field.value == "Bob"`)));
  expect(await fill(agent, "Bob")).toContain("Rejected: ");
  expect(await fill(agent, "Bob Lee")).toContain('"unverified":true');
});

test("an old refusal that is only drawn anew rejects nothing, and a second copy does", async ({ site, agent, open }) => {
  refusingBob(site);
  await open(site.page(posting("out.innerHTML += JSON.parse(text).html")));
  expect(await fill(agent, "Bobby")).toContain("Rejected: ");
  expect(await fill(agent, "Alice")).not.toMatch(/rejected/i);
  expect(await fill(agent, "Bob Lee")).toContain("Rejected: ");
});

test("a stream that the page calls off is no answer", async ({ site, agent, open }) => {
  site.route("/save", (_, response) => response.writeHead(200, { "content-type": "application/json" }).write('{"step":1}\n{"step":2}\n'));
  await open(site.page(`${FORM}<script>form.onsubmit = async (event) => {
    event.preventDefault();
    const stop = new AbortController(), answer = await fetch("/save", { method: "POST", body: field.value, signal: stop.signal });
    await answer.body.getReader().read();
    stop.abort() }</script>`));
  expect(await fill(agent, "Alice")).toContain("Interrupted");
});

test("a stream's verdict is waited for, however late it comes", async ({ user, site, agent }) => {
  site.route("/save", async (request, response) => {
    const isFine = (await body(request)) === "Alice";
    response.writeHead(200, { "content-type": "application/json" }).write('{"json":0}\n');
    setTimeout(() => response.end(`{"json":${isFine ? 1 : '[{"error":{"message":"Taken"}}]'}}\n`), isFine ? 0 : 4000);
  });
  await record(agent, site.page(posting()), () => fill(agent, "Alice"), { name: "Alice" });
  expect(await run(user, "name\nBobby\n")).toEqual(["unknown"]);
});
