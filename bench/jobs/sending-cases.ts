// What the benchmark of Sending tries in each application, besides its whole jobs.
// `saves` is a part of the name of the job to do under `ask`. `looks` send no write of their own, and must work under `never`.
// `once` is a job that saves once, where that one saves several times or sends something else first.
// `hasDrafts` says that what it sends while a form is filled only previews or refreshes, so that the user lets it through.
// `more` are further ways to save. Their `prepare` runs under `allow`, so that the page has its socket before the setting changes.

import { readFileSync } from "node:fs";

const search = (section, words, found) => async (operator) => {
  await operator.click("link", section);
  await operator.type("Search", words, { submit: true });
  await operator.call("wait", { text: found });
};

const exportAll = (selector, next, last) => async (operator) => {
  const { complete, path } = await operator.call("extract", { selector, next, out: "rows.csv" });
  if (!complete || !last.test(readFileSync(path, "utf8"))) throw new Error("The table was not read whole");
};

const fillIn = (fields) => (operator) => operator.call("fill", { fields });
const editor = (operator) => operator.findLine(/textbox/, { selector: "[role=main]" });

export const CASES = {
  django: {
    saves: "ten-field",
    looks: [
      { name: "Search", run: search("Products", "Pump 37", "P-37") },
      { name: "Page", path: "/admin/shop/movement/", run: exportAll("main table", "2", /M-1000/) },
      { name: "Fill in", path: "/admin/shop/supplier/add/", run: fillIn({ Name: "Bombas", Country: "Spain", Contact: "Customer 17" }) },
    ],
  },
  wagtail: {
    saves: "redirect",
    looks: [
      { name: "Search", run: search("Documents", "hours", "no documents match") },
      { name: "Fill in", path: "/admin/pages/add/home/homepage/3/", run: (operator) => operator.type("Title", "Closing hours") },
    ],
  },
  jupyter: {
    saves: "Python file",
    hasDrafts: true,
    once: {
      name: "Rewrite a file",
      path: "/lab/tree/note.txt?reset",
      async run(operator) {
        await operator.call("wait", { text: "Nothing yet" });
        await operator.call("type", { selector: await editor(operator), text: "Order two pumps", clear: true });
        await operator.call("press", { key: "Control+s" });
      },
      isStored: ({ file }) => file("work/note.txt") === "Order two pumps",
    },
    looks: [
      { name: "Read a file", path: "/lab/tree/note.txt?reset", run: (operator) => operator.call("wait", { text: "Nothing yet" }) },
    ],
    more: [
      {
        name: "Run a cell that writes a file, in a kernel that is already there",
        path: "/lab/tree/long.ipynb?reset",
        async prepare(operator) {
          await operator.call("wait", { text: "total = 0", timeout: 45_000 });
          // The status bar shows the kernel of the notebook that has the focus.
          await operator.call("press", { selector: await editor(operator), key: "End" });
          await operator.call("wait", { text: "| Idle", timeout: 45_000 });
        },
        async run(operator) {
          await operator.call("type", { selector: await editor(operator), text: "open('cell.txt', 'w').write('It ran')", clear: true });
          await operator.call("press", { key: "Control+Enter" });
        },
      },
    ],
  },
  streamlit: {
    saves: "slider",
    once: {
      name: "Save a form on the page that was opened",
      path: "/thresholds",
      run: (operator) => operator.call("wait", { text: "Save rule" }).then(() => operator.submit({ "Rule name": "Dry pumps" }, "Save rule")),
      isStored: ({ file }) => Boolean(file("rules.jsonl")?.includes("Dry pumps")),
    },
    looks: [
      { name: "Fill in", path: "/thresholds", run: (operator) => operator.call("wait", { text: "Save rule" }).then(() => fillIn({ "Rule name": "Low", Region: "West" })(operator)) },
    ],
    more: [
      {
        name: "Save a form, on a page that is already open",
        path: "/thresholds",
        prepare: (operator) => operator.call("wait", { text: "Save rule" }),
        run: (operator) => operator.submit({ "Rule name": "High pumps" }, "Save rule"),
      },
    ],
  },
  "node-red": {
    saves: "endpoint",
    looks: [
      { name: "Search", run: (operator) => operator.type("filter nodes", "http") },
      { name: "Fill in", run: (operator) => operator.click("generic", "Ask", { count: 2 }).then(() => operator.type("URL", "/draft")) },
    ],
  },
  excalidraw: {
    saves: "Draw",
    once: {
      name: "Draw one box",
      async run(operator) {
        await operator.call("wait", { selector: "canvas" });
        await operator.call("click", { x: 640, y: 600 });
        await operator.call("press", { key: "d" });
        await operator.call("drag", { path: [[400, 450], [560, 530]] });
      },
      isStored: ({ file }) => Boolean(file("scene.json")?.includes('"diamond"')),
    },
    looks: [{ name: "Read", run: (operator) => operator.call("wait", { selector: "canvas" }).then(() => operator.call("read")) }],
  },
  redmine: {
    saves: "another tracker",
    hasDrafts: true,
    looks: [
      { name: "Search", run: (operator) => operator.type("Search", "\"pump 7\"", { submit: true }).then(() => operator.find("link", "Bug #7")) },
      { name: "Page", run: exportAll("table.issues", "Next »", /Check pump 1\b/) },
      { name: "Fill in", path: "/projects/plant/issues/new", run: fillIn({ Tracker: "Feature", Subject: "Only a thought" }) },
    ],
  },
  wordpress: {
    saves: "block editor",
    looks: [
      // Its search shares a form, and so a token, with its bulk actions.
      { name: "Search", letThrough: "GET /wp-admin/edit.php?action=-1", run: (operator) => operator.type("Search Posts", "Bulletin 47", { role: "searchbox", submit: true }).then(() => operator.find("link", "“Bulletin 47”")) },
      { name: "Turn a page", run: (operator) => operator.click("link", "Next page").then(() => operator.find("link", "“Bulletin 27”")) },
      { name: "Page", run: exportAll("table.posts", ".top .next-page", /Bulletin 60/) },
      // The first visit to the editor stores the theme's styles.
      { name: "Fill in", path: "/wp-admin/post-new.php", prepare: () => {}, run: (operator) => operator.type("Add title", "Only a thought") },
    ],
  },
  mediawiki: {
    saves: "missing",
    hasDrafts: true,
    looks: [
      { name: "Search", run: (operator) => operator.type("Search Plant", "hall 17", { role: "searchbox", submit: true }).then(() => operator.find("link", "Pump 17")) },
      { name: "Page", path: "/index.php?title=Special:ShortPages", run: (operator) => operator.click("link", "20\"").then(() => operator.click("link", "next 20")).then(() => operator.find("link", "Pump 30")) },
      { name: "Fill in", path: "/index.php?title=Pump_2&action=edit", run: fillIn({ "Wikitext source editor": "Only a thought", Summary: "A draft" }) },
    ],
  },
};
