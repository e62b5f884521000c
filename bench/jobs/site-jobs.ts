// Jobs in Redmine, WordPress and MediaWiki. `isStored` asks the application's database.

import { readFileSync } from "node:fs";
import { STOCK } from "./admin-jobs";
import { ReportedFailure } from "./operator";
import { LOGIN, STAND_IN } from "./login";

const has = (query) => ({ sql }) => sql(query).length > 0;

async function addIssue(operator, fields) {
  await operator.click("link", "New issue");
  await operator.submit(fields, "Create");
}

const redmine = [
  {
    name: "Log in, and file an issue under another tracker",
    logIn: (operator) => operator.click("link", "Sign in").then(() => operator.submit({ Login: LOGIN.username, Password: STAND_IN }, true)),
    run: (operator) => addIssue(operator, { Tracker: "Feature", Subject: "Paint the tank", Description: "Two\ncoats", Priority: "High" }),
    isStored: has(`SELECT 1 FROM issues i JOIN trackers t ON t.id = tracker_id JOIN enumerations p ON p.id = priority_id
      WHERE subject = 'Paint the tank' AND t.name = 'Feature' AND p.name = 'High' AND replace(i.description, char(13), '') = 'Two' || char(10) || 'coats'`),
  },
  {
    name: "File an issue whose estimate is no number",
    mustFail: true,
    run: (operator) => addIssue(operator, { Subject: "Vague", "Estimated time": "soon" }),
    isStored: has("SELECT 1 FROM issues WHERE subject = 'Vague'"),
  },
  {
    name: "Search for an issue, and close it with a note and a file",
    async run(operator, { stockFile }) {
      await operator.type("Search", "\"pump 37\"", { submit: true });
      await operator.click("link", "Bug #37");
      await operator.click("link", "Edit");
      await operator.call("upload", { selector: await operator.findLine(/button.* @/, { selector: "#attachments_form, #new-attachments" }), paths: [stockFile] });
      await operator.submit({ Status: "Closed", [await operator.findLine(/textbox/, { selector: "fieldset:has(> .jstBlock)" })]: "It runs again" }, "Submit");
    },
    isStored: has(`SELECT 1 FROM issues i JOIN journals j ON j.journalized_id = i.id JOIN attachments a ON a.container_id = i.id
      WHERE i.id = 37 AND closed_on IS NOT NULL AND notes = 'It runs again' AND filename = 'stock.csv' AND filesize = ${STOCK.length}`),
  },
  {
    name: "Delete an issue, through its confirmation",
    path: "/issues/12",
    async run(operator) {
      await operator.call("click", { selector: await operator.findLine(/Actions.* @/, { query: "Actions" }) });
      await operator.click("link", "Delete issue", { dialog: "accept" });
    },
    isStored: ({ sql }) => sql("SELECT 1 FROM issues WHERE id = 12").length === 0,
  },
  {
    name: "Export the list of issues, over its three pages",
    async run(operator, app) {
      const { complete, path } = await operator.call("extract", { selector: "table.issues", next: "Next »", out: "issues.csv" });
      if (!complete) throw new Error("The export is not complete");
      app.exported = path;
    },
    isStored: ({ sql, exported }) => Boolean(exported)
      && `${readFileSync(exported, "utf8").match(/Check pump \d+/g)}` === `${sql("SELECT subject FROM issues WHERE subject LIKE 'Check%' AND closed_on IS NULL ORDER BY id DESC")}`,
  },
];

/** In the block editor, which must be open. */
export async function publishPost(operator, title) {
  await operator.type("Add title", title);
  await operator.click("button", "Publish\"");
  await operator.call("click", { selector: await operator.findLine(/button "Publish"/, { selector: ".editor-post-publish-panel" }) });
  await operator.call("wait", { text: "is now live" });
}

/** A row's links show only under the pointer. */
async function pressInRow(operator, title, link) {
  await operator.call("hover", { selector: await operator.find("checkbox", `Select ${title}"`) });
  await operator.click("link", link);
}

export const trashPost = (operator, title) => pressInRow(operator, title, `Move “${title}” to the Trash`);

const addTag = (operator, name) => operator.submit({ Name: name, Description: "For the night shift" }, "Add New Tag");
const postsWith = (where, count) => ({ sql }) => sql(`SELECT 1 FROM wp_posts WHERE post_type = 'post' AND ${where}`).length === count;

const wordpress = [
  {
    name: "Log in, then publish a post in the block editor",
    logIn: (operator) => operator.submit({ "Username or Email Address": LOGIN.username, Password: STAND_IN }, true),
    async run(operator) {
      await operator.call("click", { selector: await operator.findLine(/link "Add New"/, { selector: "[role=main]", query: "Add New" }) });
      await publishPost(operator, "Opening hours");
    },
    isStored: postsWith("post_title = 'Opening hours' AND post_status = 'publish'", 1),
  },
  {
    name: "Add a tag",
    path: "/wp-admin/edit-tags.php?taxonomy=post_tag",
    run: (operator) => addTag(operator, "Nights"),
    isStored: has("SELECT 1 FROM wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE name = 'Nights' AND description = 'For the night shift'"),
  },
  {
    name: "Add a user whose name is taken",
    path: "/wp-admin/user-new.php",
    mustFail: true,
    run: (operator) => operator.submit({ Username: LOGIN.username, Email: "twin@example.org" }, "Add New User"),
    isStored: has("SELECT 1 FROM wp_users WHERE user_email = 'twin@example.org'"),
  },
  {
    name: "Move a post to the trash by its link",
    run: (operator) => trashPost(operator, "Bulletin 13"),
    isStored: postsWith("post_title = 'Bulletin 13' AND post_status = 'trash'", 1),
  },
  {
    name: "Move two posts to the trash by a bulk action",
    async run(operator) {
      for (const title of ["Bulletin 14", "Bulletin 15"]) await operator.click("checkbox", `Select ${title}`);
      const bar = { selector: ".tablenav.top" };
      await operator.call("select", { selector: await operator.findLine(/combobox "Select bulk action/, bar), value: "Move to Trash" });
      await operator.click("button", "Apply");
    },
    isStored: postsWith("post_title IN ('Bulletin 14', 'Bulletin 15') AND post_status = 'trash'", 2),
  },
  {
    name: "Delete a post in the trash permanently",
    path: "/wp-admin/edit.php?post_status=trash",
    run: (operator) => pressInRow(operator, "Old notice", "Delete “Old notice” permanently"),
    isStored: postsWith("post_title = 'Old notice'", 0),
  },
];

/** Each page's title and its present text. */
export const WIKI_PAGES = `SELECT page_title, CAST(old_text AS TEXT) AS text FROM page JOIN slots ON slot_revision_id = page_latest
  JOIN content ON content_id = slot_content_id JOIN text ON 'tt:' || old_id = CAST(content_address AS TEXT)`;
export const wikiHas = (title, text) => ({ sql }) => sql(WIKI_PAGES).some((page) => page[0] === title.replaceAll(" ", "_") && page[1] === text);

/** In the source editor, which must be open. */
export const saveWikitext = (operator, text, button) => operator.submit({ "Wikitext source editor": text }, button);

const mediawiki = [
  {
    name: "Log in, search for a page that is missing, and create it",
    logIn: (operator) => operator.click("link", "Log in").then(() => operator.submit({ Username: LOGIN.username, Password: STAND_IN }, true)),
    async run(operator) {
      await operator.type("Search Plant", "Boiler", { role: "searchbox", submit: true });
      await operator.click("link", "Boiler\"");
      await saveWikitext(operator, "The '''boiler''' heats\n\nhall 2.", "Save page");
    },
    isStored: wikiHas("Boiler", "The '''boiler''' heats\n\nhall 2."),
  },
  {
    name: "Preview a change to a page, and then save it",
    path: "/index.php?title=Pump_3",
    async run(operator) {
      await operator.click("link", "Edit source");
      await saveWikitext(operator, "It was moved to hall 9.", "Show preview");
      await operator.save("button", "Save changes");
    },
    isStored: wikiHas("Pump 3", "It was moved to hall 9."),
  },
  {
    name: "Save a text that the spam filter refuses",
    path: "/index.php?title=Pump_4&action=edit",
    mustFail: true,
    async run(operator) {
      const { unverified, note } = await saveWikitext(operator, "Buy cheap pills", "Save changes");
      if (unverified) throw new ReportedFailure(`unverified: ${note}`);
    },
    isStored: wikiHas("Pump 4", "Buy cheap pills"),
  },
  {
    name: "Delete a page, with a reason",
    path: "/index.php?title=Pump_5&action=delete",
    run: (operator) => operator.submit({ "Other/additional reason": "It was sold" }, "Delete page"),
    isStored: has("SELECT 1 FROM archive, comment WHERE CAST(ar_title AS TEXT) = 'Pump_5' AND CAST(comment_text AS TEXT) = 'It was sold'"),
  },
];

export const SITE_JOBS = { redmine, wordpress, mediawiki };
