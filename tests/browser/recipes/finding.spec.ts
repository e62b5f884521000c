// A step finds its own element, or stops.
import { expect, test } from "../../support";
import { bodiesAt } from "../jobs/forms";
import { recipe, stopped } from "./shelf";

/** Serves `state.html`, which a test changes after its recording. */
function changing(site, html) {
  const state = { html };
  state.url = site.route("/", (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>${state.html}`));
  return state;
}

const posts = (label, body) => `<button type=button id=${body} onclick="fetch('/act', { method: 'POST', body: '${body}' })">${label}</button>`;

test("a row's value counts only in its own column, in a table and on cards", async ({ site, agent, open }) => {
  const acts = bodiesAt(site, "/act");
  const table = (users, extra = "") => `<table><tr>${extra}<th>Name<th>Manager<th>${users.map(([name, manager]) => `<tr>${extra}<td>${name}<td>${manager}<td>${posts("Delete", name)}`).join("")}</table>`;
  const cards = (users) => `<ul>${users.map(([name, manager]) => `<li><span class=name>${name}</span> <span class=boss>${manager}</span>${posts("Archive", name)}`).join("")}</ul>`;
  const recorded = [["ann", "dan"], ["eve", "dan"]];
  const app = changing(site, table(recorded) + cards(recorded));
  await open(app.url);
  await recipe(agent, "record");
  for (const selector of ["td button", "li button"]) await agent.call("browser_click", { selector });
  await recipe(agent, "save", "drop", { params: { user: "ann" } });
  const both = [["carol", "bob"], ["bob", "dan"]];
  app.html = table(both, "<td>") + cards(both);
  await recipe(agent, "run", "drop", { params: { user: "bob" } });
  app.html = table([["carol", "bob"]]);
  expect(await stopped(agent, "drop", { params: { user: "bob" } })).toMatch(/step 1: Element not found/);
  expect(acts).toEqual(["ann", "ann", "bob", "bob"]);
});

test("a button that commits is not pressed under a longer name", async ({ site, agent, open }) => {
  const [acts, app] = [bodiesAt(site, "/act"), changing(site, posts("Save", "save"))];
  await open(app.url);
  await recipe(agent, "record");
  await agent.call("browser_click", { text: "Save" });
  await recipe(agent, "save", "keep");
  app.html = posts("Save changes", "save");
  expect(await stopped(agent, "keep")).toMatch(/step 1: Element not found: button "Save".*\nNear matches:\nbutton "Save changes"/);
  expect(acts).toHaveLength(1);
});

test("a changed sidebar, and a panel that is named after the draft, do not hide their controls", async ({ site, agent, open }) => {
  const acts = bodiesAt(site, "/act");
  site.page(`<section><h2 id=named>Untitled</h2><input aria-label=Title id=draft oninput="named.textContent = value.slice(0, 8)">
    <button onclick="fetch('/act', { method: 'POST', body: draft.value })">Publish</button></section>`, { path: "/write" });
  const sidebar = (text) => `<aside><ul><li>${text} <a href=/write>Write</a></ul></aside>`;
  const app = changing(site, sidebar("Next up: First"));
  await open(app.url);
  await recipe(agent, "record");
  await agent.call("browser_click", { text: "Write" });
  await agent.call("browser_fill", { fields: { Title: "First" }, submit: "Publish" });
  await recipe(agent, "save", "post", { params: { title: "First" } });
  app.html = sidebar("Nothing is planned");
  await recipe(agent, "run", "post", { params: { title: "A longer title" } });
  expect(acts).toEqual(["First", "A longer title"]);
});
