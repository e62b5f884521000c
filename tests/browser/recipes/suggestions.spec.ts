// Enter takes whichever suggestion is on top, and a row must store only the one that its cell names.
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { body, html, record, run } from "../saves/small-jobs";
import { recordByHand, saveRecipe, vary } from "./desk";
import { form, SUBJECT } from "./one-form";

const PEOPLE = ["Joanna Leeds", "Anna Leeds", "Bo Moss Jr", "Bo Moss", "Cy Young", "Di Twin", "Di Twin"];
const picker = ({ marksTop = false, detail = "", shows = "who.value", saves = false, isMarked = true, adds = "", showsCode = false, beside = "" }) => `${form(`${SUBJECT}${beside}<input type=hidden name=owner><span id=chip></span>
  <label>Owner <input id=who ${isMarked ? "role=combobox aria-expanded=false aria-controls=people" : ""}></label><ul id=people role=listbox></ul>`)}<p id=spoken role=status></p><script>
  const pick = (option) => { who.value = ""; ${shows} = (f.owner.value = option.title) + "${adds}"; if (${showsCode}) who.value = "E-10" + option.id.at(-1); if (${isMarked}) who.ariaExpanded = false; else spoken.textContent = option.title; people.replaceChildren(); if (${saves}) f.requestSubmit() };
  who.onclick = who.oninput = () => {
    if (${isMarked}) who.ariaExpanded = true;
    people.innerHTML = ${JSON.stringify(PEOPLE)}.map((name, place) => name.toLowerCase().includes(who.value.toLowerCase()) ? \`<li role=option id=o\${place} title="\${name}">\${name} ${detail}\` : "").join("");
    if (${marksTop}) who.setAttribute("aria-activedescendant", people.firstChild?.id ?? "");
  };
  people.onclick = (event) => pick(event.target.closest("li"));
  who.onkeydown = (event) => {
    if (event.key == "ArrowDown") who.value = people.firstChild.title;
    if (event.key == "Tab" && !people.firstChild && !"${adds}") who.value = "";
    if (["Enter", "Tab"].includes(event.key)) event.preventDefault(), people.firstChild && pick(people.firstChild);
  }</script>`;
const doing = (agent, steps) => async () => {
  for (const [tool, params] of steps) await agent.call(`browser_${tool}`, params);
};
const [ENTER, DOWN, TAB] = ["Enter", "ArrowDown", "Tab"].map((key) => ["press", { key }]);
const [SEND, OWNER] = [["click", { text: "Send" }], { owner: "Cy Young" }];

for (const [name, style, rest, params, rows, stored] of [
  ["after a wait", { marksTop: true }, [["wait", { selector: "[role=option]" }], ENTER, SEND], OWNER, ["Bo Moss", "Anna Lee", "", "Di Twin"], ["Bo Moss", null, "", null]],
  ["after an arrow", { marksTop: true }, [DOWN, ENTER, SEND], OWNER, ["Anna Leeds", "Anna Lee"], ["Anna Leeds", null]],
  ["for a name in two columns", { marksTop: true }, [ENTER, SEND], { given: "Cy", family: "Young" }, ["Bo,Moss", "Anna,Lee"], ["Bo Moss", null]],
  ["where each has a detail", { detail: "<small>Sales</small>" }, [ENTER, SEND], OWNER, ["Joanna Leeds", "Anna Lee", "Anna Leeds"], ["Joanna Leeds", null, null]],
  ["where the field hands it on", { shows: "chip.textContent", detail: "(Sales)" }, [ENTER, SEND], OWNER, ["Anna Lee", "Bo Moss"], [null, null]],
  ["where it saves", { shows: "chip.textContent", saves: true }, [ENTER], OWNER, ["Bo Moss", "Anna Lee"], ["Bo Moss", null]],
  ["in a list that is not marked", { isMarked: false }, [DOWN, ENTER, SEND], OWNER, ["Joanna Leeds", "Anna Leeds", "Bo Moss", "Young"], ["Joanna Leeds", null, null, "Cy Young"]],
  ["in such a list that hands it on", { isMarked: false, shows: "chip.textContent" }, [ENTER, SEND], OWNER, ["Joanna Leeds", "Anna Leeds", "Bo Moss"], ["Joanna Leeds", null, null]],
  ["if it is Tab", {}, [TAB, SEND], OWNER, ["Joanna Leeds", "Anna Leeds", "Di Twin", "Nobody"], ["Joanna Leeds", null, null, null]],
  ["where the field shows more than it", { adds: " (Sales)" }, [TAB, SEND], OWNER, ["Joanna Leeds", "Anna Leeds", "Bo Moss", "Nobody"], ["Joanna Leeds", null, null, null]],
  ["where the field shows a code", { showsCode: true }, [TAB, SEND], OWNER, ["Joanna Leeds", "Anna Leeds", "Bo Moss"], ["Joanna Leeds", null, null]],
  ["where such a field has a list that is not marked", { showsCode: true, isMarked: false }, [ENTER, SEND], OWNER, ["Joanna Leeds", "Anna Leeds", "Bo Moss"], ["Joanna Leeds", null, null]],
  ["where the name also stands beside such a list", { isMarked: false, shows: "chip.textContent", beside: "<p>Bo Moss</p>" }, [ENTER, SEND], OWNER, ["Joanna Leeds", "Bo Moss", "Cy You"], ["Joanna Leeds", null, null]],
  ["of two that differ in a detail", { marksTop: true, detail: "(Sales)" }, [TAB, SEND], OWNER, ["Joanna Leeds", "Di Twin"], ["Joanna Leeds", null]],
  ["for two empty cells", {}, [ENTER, SEND], { given: "Cy", family: "Young" }, [","], [""]],
  ["if it is Tab, and saves", { shows: "chip.textContent", saves: true }, [TAB], OWNER, ["Joanna Leeds", "Anna Leeds"], ["Joanna Leeds", null]],
])
  test(`a key takes no other suggestion ${name}`, async ({ user, site, agent }) => {
    const sent = accepting(site, "/send");
    const steps = [["type", { label: "Subject", text: "First" }], ["click", { selector: "#who" }], ["type", { selector: "#who", text: "Cy Young" }], ...rest];
    await record(agent, site.page(picker(style)), doing(agent, steps), { subject: "First", ...params });
    const table = [["subject", ...Object.keys(params)], ...rows.map((row, place) => [`Row ${place}`, row])].join("\n");
    expect(await run(user, table, "--keep-going")).toEqual(stored.map((owner) => (owner === null ? "failed" : "done")));
    expect(sent.slice(1).map((fields) => new URLSearchParams(fields).get("owner"))).toEqual(stored.filter((owner) => owner !== null));
  });

for (const [path, around] of [["/items/", "div"], ["/item?id=", "div"], ["/items/", "form"]])
  test(`Enter in a ${around} opens the record that the cell names, at ${path}1`, async ({ user, site, agent }) => {
    const [saved, items] = [[], ["Pump 10", "Pump 1", "Valve 7"]];
    for (const route of ["/item", "/items/0", "/items/1", "/items/2"])
      site.route(route, async (request, response) => {
        const item = items[request.url.at(-1)];
        if (request.method !== "POST") return html(response, `<h1>${item}</h1><form method=post><label>Price <input name=price></label><button>Save</button></form>`);
        saved.push([item, await body(request)]);
        response.writeHead(303, { location: url }).end();
      });
    const url = site.page(`<${around} action=/search><label>Find <input id=who name=q role=combobox aria-expanded=false aria-controls=found></label></${around}><ul id=found role=listbox></ul><script>
      who.oninput = () => { who.ariaExpanded = true; found.innerHTML = ${JSON.stringify(items)}.map((item, place) => item.includes(who.value) ? "<li role=option title=" + place + ">" + item : "").join("") };
      found.onclick = (event) => location = "${path}" + event.target.title;
      who.onkeydown = (event) => { if (event.key == "Enter") event.preventDefault(), found.firstChild?.click() }</script>`);
    await record(agent, url, doing(agent, [["type", { label: "Find", text: "Valve 7" }], ENTER, ["fill", { fields: { Price: "125" }, submit: "Save" }]]), { item: "Valve 7", price: "125" });
    expect(await run(user, "item,price\nPump 1,999\nValv,555\n", "--keep-going")).toEqual(["done", "failed"]);
    expect(saved.slice(1)).toEqual([["Pump 1", "price=999"]]);
  });

for (const key of [ENTER, TAB])
  test(`${key[1].key} waits for suggestions that come late`, async ({ user, site, agent }) => {
    const sent = accepting(site, "/send");
    const url = site.page(`${picker({ marksTop: true })}<script>const show = who.oninput; let timer;
      who.oninput = () => { clearTimeout(timer); timer = setTimeout(show, 1500) }</script>`);
    await record(agent, url, async () => {
      await doing(agent, [["type", { label: "Subject", text: "First" }], ["type", { selector: "#who", text: "Cy Young" }]])();
      await expect.poll(() => agent.read()).toMatch(/option.*Cy Young/);
      await doing(agent, [key, SEND])();
    }, { subject: "First", ...OWNER });
    expect(await run(user, "subject,owner\nOne,Joanna Leeds\n")).toEqual(["done"]);
    expect(new URLSearchParams(sent[1]).get("owner")).toBe("Joanna Leeds");
  });

const press = (key) => ["press", { key }];
const CITY = ["type", { label: "City", text: "Leeds" }];
for (const [name, steps] of [
  ["go on to another", [CITY, TAB, press("Space")]],
  ["lead to more typing", [CITY, TAB, ["press", { key: "Shift+Tab" }], ["type", { text: "!" }]]],
  ["erase it", [["click", { selector: "[name=city]" }], press("Control+a"), press("Backspace"), CITY]],
])
  test(`an empty cell is refused where keys with no field of their own ${name}`, async ({ user, site, agent }) => {
    const sent = accepting(site, "/send");
    const url = site.page(form(`${SUBJECT}<label>City <input name=city value=Hull></label><label><input type=checkbox name=news> News</label>`));
    await record(agent, url, doing(agent, [["type", { label: "Subject", text: "First" }], ...steps, SEND]), { subject: "First", city: "Leeds" });
    expect(await agent.fails("browser_recipe", { op: "run", name: "job", rows: [{ subject: "One", city: "" }] })).toContain("is empty");
    expect(await run(user, "subject,city\nTwo,York\n")).toEqual(["done"]);
    expect(sent).toHaveLength(2);
  });

test("an Enter that adds a line is pressed though the line's last cell is empty", async ({ user, site, agent }) => {
  const sent = accepting(site, "/send");
  const url = site.page(`<p onkeydown="if (event.key == 'Enter') lines.push(item.value + note.value)"><label>Item <input id=item></label><label>Note <input id=note></label></p>
    <button onclick="fetch('/send', { method: 'POST', body: new URLSearchParams({ lines }) })">Send</button><script>const lines = []</script>`);
  const steps = [["type", { label: "Item", text: "Pump" }], ["type", { label: "Note", text: " fragile" }], ENTER, SEND];
  await record(agent, url, doing(agent, steps), { item: "Pump", note: "fragile" });
  await run(user, "item,note\nHose,\n");
  expect(sent[1]).toBe("lines=Hose");
});

test("a row stops if that Enter fills the field that its cell leaves empty", async ({ user, site, agent }) => {
  const sent = accepting(site, "/send");
  const url = site.page(`<label>Item <input id=item></label><label>Note <input id=note onkeydown="if (event.key == 'Enter') value ||= 'urgent'"></label>
    <button onclick="fetch('/send', { method: 'POST', body: item.value + note.value })">Send</button>`);
  const steps = [["type", { label: "Item", text: "Pump" }], ["type", { label: "Note", text: "fragile" }], ENTER, SEND];
  await record(agent, url, doing(agent, steps), { item: "Pump", note: "fragile" });
  expect(await run(user, "item,note\nHose,\n")).toEqual(["failed"]);
  expect(sent).toHaveLength(1);
});

test("a key that must be pressed takes no suggestion for an empty cell", async ({ user, site, agent }) => {
  const sent = accepting(site, "/send");
  const url = site.page(`${picker({ marksTop: true, saves: true })}<button type=button onclick="who.focus(), who.click()">Choose</button>`);
  const steps = [["type", { label: "Subject", text: "First" }], ["click", { text: "Choose" }], ["type", { selector: "#who", text: "Cy Young" }], ENTER];
  await record(agent, url, doing(agent, steps), { subject: "First", ...OWNER });
  expect(await run(user, "subject,owner\nOne,\n")).toEqual(["failed"]);
  expect(sent).toHaveLength(1);
});

test("a Tab that takes from a list that is not marked is recorded by hand", async ({ user, site }) => {
  const [sent, page] = [accepting(site, "/send"), await user.open(site.page(`<style>ul { margin: 0; padding: 0 } label { display: block }</style>${picker({ isMarked: false })}`))];
  const manager = await recordByHand(user, page, async () => {
    await page.locator("#who").pressSequentially("Cy Young");
    await page.keyboard.press("Tab");
    await page.getByRole("button", { name: "Send" }).click();
    await expect.poll(() => sent).toHaveLength(1);
  });
  await vary(manager, "Owner");
  await saveRecipe(manager, "job");
  expect(await run(user, "owner\nJoanna Leeds\n")).toEqual(["done"]);
  expect(new URLSearchParams(sent[1]).get("owner")).toBe("Joanna Leeds");
});

test("so is an arrow that moves to an entry of such a list", async ({ user, site }) => {
  const sent = accepting(site, "/send");
  const page = await user.open(site.page(`<label>Owner <input id=who></label><p id=offer></p><button onclick="fetch('/send', { method: 'POST', body: chosen })">Send</button>
    <script>var chosen = "", isOn = false; who.oninput = () => (offer.textContent = who.value, isOn = false);
    who.onkeydown = ({ key }) => { isOn ||= key == "ArrowDown"; if (key == "Enter" && isOn) { chosen = offer.textContent; offer.textContent = "" } }</script>`));
  const manager = await recordByHand(user, page, async () => {
    await page.locator("#who").pressSequentially("Cy Young");
    for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
    await page.getByRole("button", { name: "Send" }).click();
    await expect.poll(() => sent).toHaveLength(1);
  });
  await vary(manager, "Owner");
  await saveRecipe(manager, "job");
  expect(await run(user, "owner\nJoanna Leeds\n")).toEqual(["done"]);
  expect(sent).toEqual(["Cy Young", "Joanna Leeds"]);
});

test("a second Enter takes no other suggestion from the list that the first has opened", async ({ user, site, agent }) => {
  const sent = accepting(site, "/send");
  const url = site.page(`${picker({ marksTop: true })}<script>const [show, take] = [who.oninput, who.onkeydown]; who.onclick = who.oninput = null;
    who.onkeydown = (event) => event.key == "Enter" && !people.firstChild ? (event.preventDefault(), show()) : take(event)</script>`);
  const steps = [["type", { label: "Subject", text: "First" }], ["type", { selector: "#who", text: "Cy Young" }], ENTER, ENTER, SEND];
  await record(agent, url, doing(agent, steps), { subject: "First", ...OWNER });
  expect(await run(user, "subject,owner\nOne,Anna Leeds\n")).toEqual(["done"]);
  expect(new URLSearchParams(sent[1]).get("owner")).toBe("Anna Leeds");
});

test("Enter in a search box searches, whatever it suggests", async ({ user, site, agent }) => {
  const [sent, results] = [accepting(site, "/send"), site.page(form(SUBJECT), { path: "/projects/12/search" })];
  const url = site.page(`<form action=${results}><label>Find <input name=q role=combobox aria-expanded=true aria-controls=found></label></form>
    <ul id=found role=listbox><li role=option>Pump seals<li role=option>Pump</ul>`);
  await record(agent, url, doing(agent, [["type", { label: "Find", text: "Valve" }], ENTER, ["fill", { fields: { Subject: "First" }, submit: "Send" }]]), { item: "Valve", subject: "First" });
  expect(await run(user, "item,subject\nPump,One\nHose,Two\n")).toEqual(["done", "done"]);
  expect(sent).toHaveLength(3);
});

test("a field that respells its text as it is left has taken no suggestion", async ({ user, site, agent }) => {
  const sent = accepting(site, "/send");
  const url = site.page(`<p>5.00<p>5 left</p>${form(`${SUBJECT}<label>Price <input name=price onblur="value = (+value).toFixed(2)"></label>`)}`);
  await record(agent, url, doing(agent, [["type", { label: "Subject", text: "First" }], ["type", { label: "Price", text: "125" }], TAB, SEND]), { subject: "First", price: "125" });
  expect(await run(user, "subject,price\nOne,5\n")).toEqual(["done"]);
  expect(new URLSearchParams(sent[1]).get("price")).toBe("5.00");
});

test("keys in the next field make their fixed choice, whatever the row typed before", async ({ user, site, agent }) => {
  const sent = accepting(site, "/send");
  const url = site.page(`${form(`${SUBJECT}<label>Priority <input id=level name=level role=combobox aria-expanded=true aria-controls=levels></label>
    <ul id=levels role=listbox><li role=option id=Low>Low<li role=option id=High>High</ul>`)}<script>
    level.onkeydown = (event) => {
      if (event.key == "ArrowDown") level.setAttribute("aria-activedescendant", "Low");
      if (event.key == "Enter") event.preventDefault(), (level.value = "Low");
    };
    levels.onclick = (event) => (level.value = event.target.id)</script>`);
  await record(agent, url, doing(agent, [["type", { label: "Subject", text: "First" }], TAB, DOWN, ENTER, SEND]), { subject: "First" });
  expect(await run(user, "subject\nPrinter\nHigh\n")).toEqual(["done", "done"]);
  expect(sent.map((fields) => new URLSearchParams(fields).get("level"))).toEqual(["Low", "Low", "Low"]);
});

test("Enter still saves a field's own text when that is also its top suggestion", async ({ user, site, agent }) => {
  const sent = accepting(site, "/send");
  const url = site.page(`<label>Tag <input id=tag role=combobox aria-expanded=false aria-controls=tags></label><ul id=tags role=listbox></ul><script>
    tag.oninput = () => { tag.ariaExpanded = true; tags.innerHTML = ["Urgent", "Later"].filter((name) => name.includes(tag.value)).map((name) => "<li role=option>" + name).join("") };
    tags.onclick = (event) => (tag.value = event.target.textContent);
    tag.onkeydown = (event) => { if (event.key == "Enter") fetch("/send", { method: "POST", body: "tag=" + tag.value }) }</script>`);
  await record(agent, url, doing(agent, [["type", { label: "Tag", text: "First" }], ENTER]), { tag: "First" });
  expect(await run(user, "tag\nUrgent\nNovel\n")).toEqual(["done", "done"]);
  expect(sent.slice(1)).toEqual(["tag=Urgent", "tag=Novel"]);
});
