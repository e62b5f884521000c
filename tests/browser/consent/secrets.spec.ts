// `--secret`: the agent types a password that it never sees, and no known secret leaves.
import { readFileSync } from "node:fs";
import { expect, test } from "../../support";
import { recipe } from "../recipes/shelf";
import { screenshot } from "../screenshot/pixels";
import { answer, confirmation } from "../ui/screens";
import { setSending } from "./writes";

const [SECRET, STAND_IN] = ["Zq7 x&k/9é-Plant", "{{secret:SHOP}}"];
const LEAK = /Zq7/;
const FORM = (attributes = "method=post", more = "") => `<meta charset=utf-8><form action=/login ${attributes}><label>User <input name=user></label>
  <label>Password <input name=word type=password ${more}></label><button>Sign in</button></form>`;

/** Its server quotes the password wherever it can. */
async function start({ site, newAgent }, html = FORM()) {
  const got = [];
  site.route("/login", async (request, response) => {
    const word = new URLSearchParams(`${Buffer.concat(await request.toArray())}` || request.url.split("?")[1]).get("word");
    got.push(word);
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(`<title>${word}</title><p class=error>Wrong: ${word.replace("&", "&amp;")}</p>${html}
      <p id=echo>${word.slice(0, 9)}</p><p id=masked>[filled]</p><table><tr><th>Tried<tr><td>${word}</table>
      <script>console.log(${JSON.stringify(word)}); fetch("/tried/" + encodeURIComponent(${JSON.stringify(word)}))</script>`);
  });
  const agent = await newAgent({ args: ["--secret", `SHOP@${site.origin}`], env: { SHOP: `${SECRET}\n` } });
  await agent.call("browser_tabs", { op: "open", url: site.page(html) });
  return { agent, got };
}

for (const [name, html] of Object.entries({ posted: FORM(), "in a query": FORM("") })) {
  test(`a secret that is ${name} reaches the server, and no result, file, picture or log entry`, async ({ user, site, newAgent }) => {
    const { agent, got } = await start({ site, newAgent }, html);
    expect((await agent.call("browser_info")).secrets).toEqual(["SHOP"]);
    const told = [await agent.raw("browser_fill", { fields: { User: "ada", Password: STAND_IN }, submit: true })];
    expect(got).toEqual([SECRET]);
    for (const tool of ["read", "info", "snapshot", "console", "network"]) told.push(await agent.raw(`browser_${tool}`));
    told.push(await agent.raw("browser_tabs", { op: "list" }), await agent.raw("browser_click", { text: "Wrong" }));
    told.push(readFileSync((await agent.call("browser_extract", { selector: "table", out: "tried" })).path, "utf8"));
    expect(JSON.stringify([told, await user.audit()])).not.toMatch(LEAK);
    expect(JSON.stringify(await user.audit())).not.toContain("Length");
    const [echo, masked] = [await screenshot(agent, { selector: "#echo" }), await screenshot(agent, { selector: "#masked" })];
    expect(echo.picture.data.equals(masked.picture.data)).toBe(true);
  });
}

test("a secret goes nowhere but whole into a secret field of its own site", async ({ user, site, newSite, newAgent }) => {
  const { agent } = await start({ site, newAgent });
  const page = await user.pageAt(site.origin);
  const refused = [
    ["fill", { fields: { Password: "x", User: STAND_IN } }],
    ["type", { label: "User", text: STAND_IN }],
    ["type", { label: "Password", text: `a${STAND_IN}` }],
    ["type", { label: "Password", text: "{{secret:OTHER}}" }],
    ["tabs", { op: "open", url: `/find?q=${STAND_IN}` }],
  ];
  for (const [tool, params] of refused) expect(await agent.fails(`browser_${tool}`, params)).toMatch(/^Secret refused: /);
  expect(await page.evaluate("[...document.forms[0]].map(({ value }) => value).join('')")).toBe("");

  const other = await newSite();
  await user.switchOn(other.origin);
  await agent.call("browser_tabs", { op: "open", url: other.page(FORM()) });
  expect(await agent.fails("browser_type", { label: "Password", text: STAND_IN })).toMatch(/^Secret refused: "SHOP" is for http/);
  expect(await agent.call("browser_info")).not.toHaveProperty("secrets");
});

test("a question and a recipe hold no secret, and the recipe signs in again", async ({ user, site, newAgent }) => {
  const { agent, got } = await start({ site, newAgent }, FORM("method=post", "oninput='user.value = value'"));
  site.route("/login", async (request, response) => response.end(`${got.push(new URLSearchParams(`${Buffer.concat(await request.toArray())}`).get("word"))}`));
  await setSending(user, site, "ask");
  await recipe(agent, "record");
  const call = agent.call("browser_fill", { fields: { Password: STAND_IN }, submit: true });
  const window = await confirmation(user);
  await expect(window.locator("#changes")).toContainText("Passwordempty → a secret");
  expect(await window.content()).not.toMatch(LEAK);
  await answer(user, "Send");
  await call;
  expect((await recipe(agent, "save", "sign in")).params).toEqual([]);
  await Promise.all([recipe(agent, "run", "sign in"), answer(user, "Send")]);
  expect([got, JSON.stringify(await recipe(agent, "show", "sign in"))]).toEqual([[SECRET, SECRET], expect.not.stringMatching(LEAK)]);
});

test("what an agent types into a secret field is a secret from then on, however the field cuts it", async ({ user, site, newAgent }) => {
  const { agent } = await start({ site, newAgent }, FORM("method=post", "maxlength=5"));
  const told = [await agent.raw("browser_type", { label: "Password", text: "Vw4hunter" }), await agent.raw("browser_click", { text: "Sign in" })];
  expect(JSON.stringify([told, await user.audit()])).not.toMatch(/Vw4|Length/);
});

for (const [when, handler] of Object.entries({ "at once": "onfocus", "after a key": "onkeyup" })) {
  test(`a secret does not follow the focus into a plain field ${when}`, async ({ user, site, newAgent }) => {
    const { agent } = await start({ site, newAgent }, FORM("method=post", `${handler}=user.focus()`));
    expect(await agent.fails("browser_type", { label: "Password", text: STAND_IN })).toMatch(/^Secret refused: /);
    await expect((await user.pageAt(site.origin)).getByLabel("User")).toHaveValue("");
  });
}

test("a given secret stays hidden after its site was forgotten", async ({ user, site, newAgent }) => {
  const { agent } = await start({ site, newAgent });
  await user.switchOff(site.origin);
  await user.change({ change: "forget", origin: site.origin });
  await user.switchOn(site.origin);
  await agent.call("browser_tabs", { op: "open", url: site.page(`<meta charset=utf-8><p>Your password is ${SECRET}`) });
  expect(await agent.text("browser_read")).toContain("Your password is [filled]");
});

test("a secret is taken out of an unencoded address, capitals, generated text and a picture's words", async ({ site, newAgent }) => {
  const places = (text) => `<p>db://shop?user=app&amp;password=${text}</p><p style="text-transform: uppercase">${text}</p>
    <p style="width: 300px"><b data-tip="${text}"></b></p><p><img src=/none alt="${text}"></p>`;
  const { agent } = await start({ site, newAgent }, `<meta charset=utf-8><style>b::before { content: attr(data-tip); display: inline-block; width: 250px } b, img { display: block; width: 300px; height: 40px } p { margin: 0; line-height: 40px }</style>
    <div id=shown>${places(SECRET.replace("&", "&amp;"))}</div><div id=hidden>${places("[filled]")}</div>`);
  for (const format of ["outline", "text"]) expect(await agent.read({ format })).not.toMatch(/Zq7|Plant/i);
  for (const part of ["b", "img"]) {
    const [shown, hidden] = [await screenshot(agent, { selector: `#shown ${part}` }), await screenshot(agent, { selector: `#hidden ${part}` })];
    expect(shown.picture.data.equals(hidden.picture.data)).toBe(true);
  }
});

test("a long text is not split through a secret", async ({ site, newAgent }) => {
  const PHRASE = "correct horse battery staple";
  const agent = await newAgent({ args: ["--secret", `PHRASE@${site.origin}`], env: { PHRASE } });
  const texts = Array.from({ length: 12 }, (_, more) => `<p>${"word ".repeat(152 + more)}${PHRASE} end.</p>`).join("");
  const opened = await agent.raw("browser_tabs", { op: "open", url: site.page(texts) });
  const read = await agent.text("browser_read", { budget: 0 });
  expect(read.match(/\[filled\]/g)).toHaveLength(12);
  expect(JSON.stringify(opened) + read).not.toMatch(/correct|horse|battery|staple/);
});
