// One job that saves in each application, in the form of those in `../recipes/jobs.ts`, with these fields more:
// - `share` is its part of 1,000 rows, which is smaller where a row is dearer.
// - `save` matches the method and address of the write that stores a row.
// - `records` gives what the storage holds, each record as an id and its values. `stored` gives a row's values in that form.
// - `spoil` makes a row that the application itself refuses.
// - `isReplaced` says that each save overwrites the last.

import { statSync } from "node:fs";
import { join } from "node:path";
import { WIKI_PAGES } from "../jobs/site-jobs";
import { ADD_MOVEMENT, JOBS as RECIPES } from "../recipes/jobs";
import { mark } from "./marks";

const recipe = (wanted) => RECIPES.find(({ name }) => name === wanted);
/** Each writing of a file is a record of its own. */
const version = ({ folder }, path) => statSync(join(folder, path)).mtimeMs;

export const JOBS = [
  {
    ...ADD_MOVEMENT, share: 560, save: /^POST \/admin\/shop\/movement\/add/,
    row: (n) => ({ reference: mark(n), quantity: `${n + 1000}` }),
    spoil: (row) => ({ ...row, quantity: "99999999999999999999" }),
    records: ({ sql }) => sql("SELECT id, reference, quantity FROM shop_movement"),
  },
  {
    ...recipe("add-redirect"), share: 80, save: /^POST \/admin\/redirects\/add/,
    row: (n) => ({ from: `/${mark(n)}`, to: `https://example.org/new/${n}` }),
    spoil: (row) => ({ ...row, to: "https://no_such_host/" }),
    records: ({ sql }) => sql("SELECT id, old_path, redirect_link FROM wagtailredirects_redirect"),
  },
  {
    name: "rewrite-note", app: "jupyter", path: "/lab/tree/note.txt?reset", share: 25, save: /^PUT \/api\/contents\/note\.txt/, isReplaced: true,
    row: (n) => ({ text: `Note ${mark(n)}` }),
    async record(operator, { text }) {
      await operator.call("wait", { selector: "[role=main] [role=textbox]", timeout: 30_000 });
      await operator.call("type", { selector: await operator.findLine(/textbox/, { selector: "[role=main]" }), text, clear: true });
      await operator.call("press", { key: "Control+s" });
    },
    records: (app) => [[version(app, "work/note.txt"), app.file("work/note.txt")]],
  },
  {
    name: "save-rule", app: "streamlit", path: "/thresholds", share: 50, save: /^WebSocket /,
    row: (n) => ({ name: `Rule ${mark(n)}`, region: n % 2 ? "East" : "West" }),
    spoil: (row) => ({ ...row, name: `${row.name}, with a name that is far too long` }),
    async record(operator, { name, region }) {
      await operator.call("wait", { text: "Save rule", timeout: 30_000 });
      await operator.submit({ "Rule name": name, Region: region }, "Save rule");
    },
    records: ({ file }) => (file("rules.jsonl") ?? "").split("\n").slice(0, -1).map((line) => JSON.parse(line)).map(({ name, region }, place) => [place, name, region]),
  },
  {
    ...recipe("move-endpoint"), share: 25, save: /^POST \/flows/, isReplaced: true,
    row: (n) => ({ address: `/${mark(n)}`, method: n % 2 ? "PUT" : "POST" }),
    records(app) {
      const { url, method } = JSON.parse(app.file("flows.json")).find(({ id }) => id === "ask");
      return [[version(app, "flows.json"), url, method.toUpperCase()]];
    },
  },
  {
    name: "write-label", app: "excalidraw", path: "/", share: 50, save: /^PUT \/scene/, isReplaced: true,
    row: (n) => ({ label: `Tank ${mark(n)}` }),
    async record(operator, { label }) {
      await operator.call("wait", { selector: "canvas", timeout: 30_000 });
      await operator.call("click", { x: 640, y: 600, count: 2 });
      await operator.call("type", { role: "textbox", text: label });
      await operator.call("press", { key: "Escape" });
    },
    records: ({ file }) => JSON.parse(file("scene.json") ?? '{"elements":[]}').elements.map(({ id, text }) => [id, text]),
  },
  {
    ...recipe("file-issue"), share: 80, save: /^POST \/projects\/plant\/issues$/,
    row: (n) => ({ tracker: n % 2 ? "Bug" : "Feature", subject: `Mend ${mark(n)}`, hours: `${n + 100}` }),
    spoil: (row) => ({ ...row, hours: "soon" }),
    records: ({ sql }) => sql("SELECT i.id, t.name, subject, estimated_hours FROM issues i JOIN trackers t ON t.id = tracker_id"),
  },
  {
    ...recipe("publish-post"), share: 50, save: /^POST \S*(wp\/v2\/posts|wp%2Fv2%2Fposts)/,
    row: (n) => ({ title: `News ${mark(n)}` }),
    stored: ({ title }) => [title, "publish"],
    records: ({ sql }) => sql("SELECT ID, post_title, post_status FROM wp_posts WHERE post_type = 'post'"),
  },
  {
    ...recipe("add-topic"), share: 80, save: /^POST \/index\.php\S*action=submit/,
    row: (n) => ({ subject: `About ${mark(n)}`, text: `It was checked on day ${n + 100}.` }),
    spoil: (row) => ({ ...row, text: "Buy cheap pills" }),
    records: ({ sql }) => sql(WIKI_PAGES).flatMap(([title, text]) => [...text.matchAll(/^== (.*) ==\n\n(.*)/gm)].map((topic) => [`${title} ${topic.index}`, topic[1], topic[2]])),
  },
];
