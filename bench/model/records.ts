// Reads a user's records from each application's own storage. Times, slugs and other bookkeeping are left out.

import { WIKI_PAGES } from "../jobs/site-jobs";
import { files } from "../jobs/storage";
import type { App, AppName, Cell, Office, Records, Row } from "./job";

/** Editors differ in their line ends and blank lines, which no reader would notice. */
const tidy = (cell: Cell): Cell => (typeof cell === "string" ? cell.replaceAll(/\s*\n\s*/g, "\n").trim() : (cell ?? ""));

/** `fields` has the expression of each field. */
function rows(app: App, from: string, fields: Record<string, string>): Row[] {
  return app.sql(`SELECT ${Object.values(fields)} FROM ${from}`).map((cells) => Object.fromEntries(Object.keys(fields).map((field, place) => [field, tidy(cells[place])])));
}

const columns = (names: string): Record<string, string> => Object.fromEntries(names.split(" ").map((name) => [name, name]));
const nameIn = (table: string, id: string, field = "name"): string => `(SELECT ${field} FROM ${table} other WHERE other.id = ${id})`;

const django = (app: App): Records => ({
  customers: rows(app, "shop_customer", columns("id name email")),
  products: rows(app, "shop_product", columns("id sku name price in_stock datasheet")),
  orders: rows(app, "shop_order o", {
    ...columns("id due status"),
    customer: nameIn("shop_customer", "customer_id"),
    lines: "(SELECT group_concat(line) FROM (SELECT sku || '*' || quantity AS line FROM shop_line JOIN shop_product p ON p.id = product_id WHERE order_id = o.id ORDER BY 1))",
  }),
  suppliers: rows(app, "shop_supplier", { ...columns("id name email website country terms since discount preferred notes"), contact: nameIn("shop_customer", "contact_id") }),
  movements: rows(app, "shop_movement", columns("id reference quantity")),
});

const redmine = (app: App): Records => ({
  issues: rows(app, "issues", {
    ...columns("id subject description"),
    project: nameIn("projects", "project_id"),
    tracker: nameIn("trackers", "tracker_id"),
    status: nameIn("issue_statuses", "status_id"),
    priority: nameIn("enumerations", "priority_id"),
    assignee: nameIn("users", "assigned_to_id", "login"),
    due: "due_date",
    hours: "estimated_hours",
  }),
  notes: rows(app, "journals WHERE notes != ''", { id: "id", issue: "journalized_id", text: "notes" }),
  attachments: rows(app, "attachments WHERE container_id IS NOT NULL", { id: "id", issue: "container_id", name: "filename", size: "filesize" }),
  times: rows(app, "time_entries", { ...columns("id hours comments"), issue: "issue_id", day: "spent_on", activity: nameIn("enumerations", "activity_id") }),
});

const termsOf = (taxonomy: string): string => `(SELECT GROUP_CONCAT(name ORDER BY name) FROM wp_term_relationships JOIN wp_term_taxonomy USING (term_taxonomy_id)
  JOIN wp_terms USING (term_id) WHERE object_id = ID AND taxonomy = '${taxonomy}')`;
const postMeta = (key: string): string => `(SELECT meta_value FROM wp_postmeta WHERE post_id = ID AND meta_key = '${key}')`;

const wordpress = (app: App): Records => ({
  posts: rows(app, "wp_posts WHERE post_type IN ('post', 'page') AND post_status != 'auto-draft'", {
    id: "ID", type: "post_type", title: "post_title", status: "post_status", text: "REGEXP_REPLACE(post_content, '<[^>]*>', '')", categories: termsOf("category"), tags: termsOf("post_tag"),
  }),
  terms: rows(app, "wp_terms JOIN wp_term_taxonomy USING (term_id) WHERE taxonomy IN ('category', 'post_tag')", { id: "term_id", ...columns("taxonomy name description") }),
  users: rows(app, "wp_users JOIN wp_usermeta ON user_id = ID AND meta_key = 'wp_capabilities'", {
    id: "ID", login: "user_login", email: "user_email", role: `SUBSTRING_INDEX(SUBSTRING_INDEX(meta_value, '"', 2), '"', -1)`,
  }),
  media: rows(app, "wp_posts WHERE post_type = 'attachment'", { id: "ID", name: `SUBSTRING_INDEX(${postMeta("_wp_attached_file")}, '/', -1)`, title: "post_title" }),
  comments: rows(app, "wp_comments", { id: "comment_ID", author: "comment_author", text: "comment_content", status: "comment_approved" }),
});

const mediawiki = (app: App): Records => ({
  pages: rows(app, `(${WIKI_PAGES}) JOIN page USING (page_title)`, { id: "page_id", title: "replace(page_title, '_', ' ')", text: "text" }),
});

const jupyter = (app: App): Records => ({
  documents: Object.entries(files(app.folder, ["work"])).filter(([path]) => !path.includes("/.")).map(([path, text]) => ({ path: path.slice("work/".length), text: tidy(text) })),
});

const READERS: Record<AppName, (app: App) => Records> = { django, redmine, wordpress, mediawiki, jupyter };

export const readRecords = (office: Office, apps: AppName[]): Records => Object.assign({}, ...apps.map((name) => READERS[name](office[name])));

/** What a record has in the fields that a request does not mention. */
export const NEW = {
  issue: { project: "Plant", tracker: "Bug", status: "New", priority: "Normal", description: "", assignee: "", due: "", hours: "" },
  post: { type: "post", status: "publish", categories: "Uncategorized", tags: "" },
};
