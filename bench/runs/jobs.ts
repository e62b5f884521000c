// Ten jobs in four applications. Each has:
// - `row(n)`, the cells of its nth row under their headings. The first is unique, and row 0 is the recording's.
// - `refused`, the cells that make the application, or its page, refuse a row.
// - `records`, what the storage holds, and `stored`, a row in that form.
// - either `byHand` with the labels of the values that `vary`, or `byAgent`.
import { WIKI_PAGES } from "../jobs/site-jobs";

const NAMES = ["Zoë", "O'Neil & Søn", "Ada, the first", "李 明", "Grace"];
const every = (n, period, value) => (n > 0 && n % period === 0 ? "" : value);
const day = (n) => new Date(Date.UTC(2031, 2, 1 + (n % 28)));
export const spelled = (cell) => (cell instanceof Date ? cell.toISOString().slice(0, 10) : `${cell}`);
const lines = (query) => (apps) => query(apps).map((record) => record.map((cell) => cell ?? "").join("|"));

async function type(page, cells) {
  for (const [label, value] of Object.entries(cells)) {
    await page.getByRole("textbox", { name: new RegExp(`^${label}`) }).or(page.getByRole("spinbutton", { name: label })).first().click({ delay: 100 });
    await page.keyboard.insertText(spelled(value));
  }
}

export const JOBS = [
  {
    name: "add-product", apps: ["django"], path: "/admin/shop/product/add/",
    row: (n) => ({ SKU: `V-${n + 100}`, Name: `Valve for ${NAMES[n % 5]}`, Price: n + 20.5, "In stock": every(n, 3, "yes") }),
    refused: { Price: 123_456_789 },
    byAgent: (operator, row) => operator.submit(row, "Save"),
    records: lines(({ django }) => django.sql("SELECT sku, name, price, in_stock FROM shop_product")),
    stored: (row) => `${row.SKU}|${row.Name}|${row.Price}|${row["In stock"] ? 1 : 0}`,
  },
  {
    name: "add-customer", apps: ["django"], path: "/admin/shop/customer/",
    row: (n) => ({ Email: `new${n + 100}@example.org`, Name: NAMES[n % 5] }),
    refused: { Email: "c1@example.org" }, vary: ["Name:", "Email:"],
    async byHand(page, row) {
      await page.getByRole("link", { name: "Add customer" }).click();
      await type(page, row);
      await page.getByRole("button", { name: "Save", exact: true }).click();
      await page.getByText("was added successfully").waitFor();
    },
    records: lines(({ django }) => django.sql("SELECT email, name FROM shop_customer")),
    stored: (row) => `${row.Email}|${row.Name}`,
  },
  {
    name: "add-supplier", apps: ["django"], path: "/admin/shop/supplier/add/",
    row: (n) => ({ Name: `Bombas ${n + 100}`, Country: n % 2 ? "Spain" : "Portugal", Since: day(n), Preferred: every(n, 2, "x") }),
    refused: { Country: "Atlantis" },
    byAgent: (operator, row) => operator.submit({ ...row, Email: "s@bombas.example", Website: "https://bombas.example/", Terms: "Cash", Contact: "Customer 3", Discount: 12.5, Notes: "None" }, "Save"),
    records: lines(({ django }) => django.sql("SELECT name, country, since, preferred FROM shop_supplier")),
    stored: (row) => `${row.Name}|${row.Country === "Spain" ? "es" : "pt"}|${spelled(row.Since)}|${row.Preferred ? 1 : 0}`,
  },
  {
    name: "file-issue", apps: ["redmine"], path: "/projects/plant/issues/new",
    row: (n) => ({ Subject: `Mend ${n + 100} for ${NAMES[n % 5]}`, "Estimated time": every(n, 4, n + 200), Priority: every(n, 3, n % 2 ? "Low" : "High"), "Due date": every(n, 5, day(n)) }),
    refused: { "Estimated time": "soon" }, vary: ["Subject", "Estimated time", "Priority"], untouched: ["Due date"],
    async byHand(page, row) {
      await type(page, { Subject: row.Subject, "Estimated time": row["Estimated time"] });
      await page.getByLabel("Priority").focus();
      await page.keyboard.press("ArrowDown");
      await page.getByRole("button", { name: "Create", exact: true }).click();
      await page.locator("#flash_notice").waitFor();
    },
    records: lines(({ redmine }) => redmine.sql("SELECT subject, estimated_hours, p.name, due_date FROM issues JOIN enumerations p ON p.id = priority_id")),
    stored: (row) => `${row.Subject}|${row["Estimated time"]}|${row.Priority || "Normal"}|${spelled(row["Due date"])}`,
  },
  {
    name: "issue-and-movement", apps: ["redmine", "django"], path: "/projects/plant/issues/new",
    row: (n) => ({ Subject: `Order ${n + 100}`, "Estimated time": every(n, 4, n + 300), Quantity: n + 5000 }),
    refused: { "Estimated time": "soon" },
    async byAgent(operator, { Quantity, ...issue }, { django }) {
      const { url } = await operator.submit(issue, "Create");
      await operator.open(`${django.origin}/admin/shop/movement/add/`);
      await operator.submit({ Reference: `Issue ${url.split("/").at(-1)}`, Quantity }, "Save");
    },
    records: lines(({ redmine, django }) => {
      const movements = django.sql("SELECT reference, quantity FROM shop_movement WHERE reference LIKE 'Issue%'");
      const quantities = (id) => movements.filter(([reference]) => reference === `Issue ${id}`).map(([, quantity]) => quantity).join();
      return redmine.sql("SELECT id, subject, estimated_hours FROM issues").map(([id, ...issue]) => [...issue, quantities(id)]);
    }),
    stored: (row) => `${row.Subject}|${row["Estimated time"]}|${row.Quantity}`,
    finish({ redmine, django }, { Subject, Quantity }) {
      for (const [id] of redmine.sql(`SELECT id FROM issues WHERE subject = '${Subject}'`)) {
        django.sql(`INSERT INTO shop_movement (reference, quantity) SELECT 'Issue ${id}', ${Quantity} WHERE NOT EXISTS (SELECT 1 FROM shop_movement WHERE reference = 'Issue ${id}')`);
      }
    },
  },
  {
    name: "add-category", apps: ["redmine"], path: "/projects/plant/issue_categories/new",
    row: (n) => ({ Name: `Hall ${n + 100}`, Assignee: every(n, 2, "Redmine Admin") }),
    refused: { Name: "Hall 100" },
    byAgent: (operator, row) => operator.submit(row, "Create"),
    records: lines(({ redmine }) => redmine.sql("SELECT name, assigned_to_id FROM issue_categories")),
    stored: (row) => `${row.Name}|${row.Assignee && 1}`,
  },
  {
    name: "add-tag", apps: ["wordpress"], path: "/wp-admin/edit-tags.php?taxonomy=post_tag",
    row: (n) => ({ Name: `Tag ${n + 100}`, Description: every(n, 3, `About day ${n + 400}`) }),
    refused: { Name: "Tag 100" }, vary: ["Name", "Description"],
    async byHand(page, row) {
      await type(page, row);
      await page.getByRole("button", { name: "Add New Tag" }).click();
      await page.locator("#the-list").getByText(row.Name).first().waitFor();
    },
    records: lines(({ wordpress }) => wordpress.sql("SELECT name, description FROM wp_terms JOIN wp_term_taxonomy USING (term_id)")),
    stored: (row) => `${row.Name}|${row.Description}`,
  },
  {
    name: "add-user", apps: ["wordpress"], path: "/wp-admin/user-new.php",
    row: (n) => ({ Username: `user${n + 100}`, Email: `mail${n + 300}@example.org`, "First Name": every(n, 3, "Zoë"), Role: every(n, 4, n % 2 ? "Editor" : "Author") }),
    refused: { Email: "mail300@example.org" },
    byAgent: (operator, row) => operator.submit({ ...row, "#send_user_notification": false }, "#createusersub"),
    records: lines(({ wordpress }) => wordpress.sql(`SELECT user_login, user_email, f.meta_value, SUBSTRING_INDEX(SUBSTRING_INDEX(r.meta_value, '"', 2), '"', -1) FROM wp_users
      JOIN wp_usermeta f ON f.user_id = ID AND f.meta_key = 'first_name' JOIN wp_usermeta r ON r.user_id = ID AND r.meta_key = 'wp_capabilities'`)),
    stored: (row) => `${row.Username}|${row.Email}|${row["First Name"]}|${row.Role.toLowerCase() || "subscriber"}`,
  },
  {
    name: "add-topic", apps: ["mediawiki"], path: "/index.php?title=Pump_1&action=edit&section=new",
    row: (n) => ({ Subject: `Check ${n + 100}`, "Wikitext source editor": `It was passed by ${NAMES[n % 5]}.` }),
    refused: { "Wikitext source editor": "Buy cheap pills" }, vary: ["Subject:", "Wikitext source editor"],
    async byHand(page, row) {
      await type(page, row);
      await page.getByRole("button", { name: "Save changes" }).click();
      await page.getByRole("heading", { name: row.Subject }).waitFor();
    },
    records: lines(({ mediawiki }) => mediawiki.sql(WIKI_PAGES).flatMap(([, text]) => [...text.matchAll(/^== (.*) ==\n\n(.*)/gm)].map((topic) => topic.slice(1)))),
    stored: (row) => Object.values(row).join("|"),
  },
  {
    name: "create-page", apps: ["mediawiki"], path: "/index.php?title=Special:Search",
    row: (n) => ({ Title: `Valve ${n + 100}`, Text: `It was fitted by ${NAMES[n % 5]}.`, Summary: every(n, 3, `Batch ${n + 400}`) }),
    refused: { Text: "Buy cheap pills" }, vary: [["Search Plant", "Title"], ["Wikitext source editor", "Text"], "Summary:"],
    async byHand(page, row) {
      await page.locator("#searchText input").click();
      await page.keyboard.insertText(row.Title);
      await page.keyboard.press("Enter");
      await page.getByRole("link", { name: row.Title, exact: true }).click();
      await type(page, { Wikitext: row.Text, Summary: row.Summary });
      await page.getByRole("button", { name: "Save page" }).click();
      await page.locator(".mw-parser-output").getByText(row.Text).waitFor();
    },
    // A page that a guest had saved would have an address for its author.
    records: lines(({ mediawiki }) => mediawiki.sql(`SELECT * FROM (${WIKI_PAGES}) JOIN (SELECT page_title, CAST(actor_name AS TEXT) FROM page JOIN revision ON rev_page = page_id
      JOIN actor ON actor_id = rev_actor) USING (page_title)`)),
    stored: (row) => `${row.Title.replace(" ", "_")}|${row.Text}|Admin`,
  },
];
