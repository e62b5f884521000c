// Jobs in Django's admin and in Wagtail. `isStored` asks the application's database.

import { readFileSync } from "node:fs";
import { LOGIN, STAND_IN } from "./login";

export const STOCK = "sku,count\nP-1,4\n";
const has = (query) => ({ sql }) => sql(query).length > 0;

export const logIn = (operator, password = STAND_IN) => operator.submit({ Username: LOGIN.username, Password: password }, true);

async function addCustomer(operator, name, email) {
  await operator.click("link", "Customers");
  await operator.call("click", { text: "Add customer" });
  await operator.submit({ Name: name, Email: email ?? "" }, "Save");
}

const customerSteps = (name, email) => [
  { tool: "browser_fill", params: { fields: { Name: name, Email: email }, submit: "Save and add another" } },
];

async function addCustomersInBatch(operator, emails) {
  await operator.click("link", "Customers");
  await operator.call("click", { text: "Add customer" });
  await operator.call("batch", { steps: emails.flatMap((email) => customerSteps("Batch", email)) });
}

export async function openProduct(operator, name) {
  await operator.click("link", "Products");
  await operator.type("Search", name, { submit: true });
  await operator.click("link", `${name}"`);
}

const django = [
  {
    name: "Log in with a wrong password",
    mustFail: true,
    logIn: (operator) => logIn(operator, "wrong"),
    isStored: has("SELECT 1 FROM auth_user WHERE last_login IS NOT NULL"),
  },
  {
    name: "Log in and add a customer",
    logIn,
    run: (operator) => addCustomer(operator, "Zoë & Søn", "zoe@example.org"),
    isStored: has("SELECT 1 FROM shop_customer WHERE name = 'Zoë & Søn' AND email = 'zoe@example.org'"),
  },
  {
    name: "Add a customer whose email is taken",
    mustFail: true,
    run: (operator) => addCustomer(operator, "Twin", "c7@example.org"),
    isStored: has("SELECT 1 FROM shop_customer WHERE name = 'Twin'"),
  },
  {
    name: "Add a customer with no email",
    mustFail: true,
    run: (operator) => addCustomer(operator, "Nameless"),
    isStored: has("SELECT 1 FROM shop_customer WHERE name = 'Nameless'"),
  },
  {
    name: "Add three customers in one batch",
    run: (operator) => addCustomersInBatch(operator, ["a@one.example", "b@one.example", "c@one.example"]),
    isStored: ({ sql }) => sql("SELECT 1 FROM shop_customer WHERE email LIKE '%@one.example'").length === 3,
  },
  {
    name: "The same, where the second is a duplicate",
    mustFail: true,
    run: (operator) => addCustomersInBatch(operator, ["a@two.example", "a@two.example", "c@two.example"]),
    isStored: has("SELECT 1 FROM shop_customer WHERE email = 'c@two.example'"),
  },
  {
    name: "Find a product, change its price and attach a file",
    async run(operator, { stockFile }) {
      await openProduct(operator, "Pump 37");
      await operator.type("Price", "19.95", { role: "spinbutton" });
      await operator.call("upload", { selector: await operator.findLine(/Datasheet.* @/, { query: "Datasheet" }), paths: [stockFile] });
      await operator.save("button", "Save\"");
    },
    isStored: (app) => has("SELECT 1 FROM shop_product WHERE sku = 'P-37' AND price = 19.95 AND datasheet = 'stock.csv'")(app) && app.file("media/stock.csv") === STOCK,
  },
  {
    name: "Place an order through an autocomplete and an inline table",
    async run(operator) {
      await operator.click("link", "Orders");
      await operator.call("click", { text: "Add order" });
      await operator.call("select", { selector: await operator.findLine(/combobox/, { query: "Customer:" }), value: "Customer 42" });
      await operator.type("Due", "2031-03-09");
      await operator.select("Status", "Paid");
      await operator.call("select", { selector: await operator.findLine(/combobox.*Product/, { selector: "table:has(select)" }), value: "Pump 5" });
      await operator.call("type", { selector: await operator.findLine(/spinbutton.*Quantity/, { selector: "table:has(select)" }), text: "3" });
      await operator.save("button", "Save\"");
    },
    isStored: has(`SELECT 1 FROM shop_order o JOIN shop_line l ON l.order_id = o.id
      WHERE customer_id = 42 AND due = '2031-03-09' AND status = 'paid' AND product_id = 5 AND quantity = 3`),
  },
  {
    name: "Filter a list, and delete what is left by a bulk action",
    async run(operator) {
      await operator.click("link", "Products");
      await operator.call("click", { selector: await operator.findLine(/link "No"/, { query: "link No" }) });
      await operator.click("checkbox", "Select all");
      await operator.select("Action", "Delete selected products");
      await operator.call("click", { selector: await operator.findLine(/button "(Go|Run)"/, { query: "button" }) });
      await operator.save("button", "Yes");
    },
    isStored: ({ sql }) => `${sql("SELECT count(*), min(in_stock) FROM shop_product")}` === "57,1",
  },
  {
    name: "Fill a ten-field form, with one read and one fill",
    path: "/admin/shop/supplier/add/",
    async run(operator) {
      const { text } = await operator.call("read", { selector: "main" });
      const fields = { Name: "Bombas SA", Email: "a@bombas.example", Website: "https://bombas.example/", Country: "Portugal", Terms: "Thirty days",
        Contact: "Customer 17", Since: "2031-02-28", Discount: 12.5, Preferred: true, Notes: "Two\nlines" };
      const unseen = Object.keys(fields).filter((label) => !text.includes(label));
      if (unseen.length > 0) throw new Error(`The read did not show ${unseen}`);
      await operator.submit(fields, "Save");
    },
    isStored: has(`SELECT 1 FROM shop_supplier WHERE name = 'Bombas SA' AND email = 'a@bombas.example' AND website = 'https://bombas.example/' AND country = 'pt'
      AND terms = 'net' AND contact_id = 17 AND since = '2031-02-28' AND discount = 12.5 AND preferred AND notes = 'Two' || char(13, 10) || 'lines'`),
  },
  {
    name: "Export a paged table of 1,000 rows to a file",
    path: "/admin/shop/movement/",
    async run(operator, app) {
      const { complete, path } = await operator.call("extract", { selector: "main table", next: "2", out: "movements.csv" });
      console.log(`The export's call and its result are ${operator.lastTokens} tokens.`);
      if (!complete || operator.lastTokens >= 500) throw new Error("The export is not complete, or costs 500 tokens or more");
      app.exported = path;
    },
    isStored: ({ sql, exported }) => Boolean(exported)
      && readFileSync(exported, "utf8").trim().split("\n").slice(1).join(" ") === sql("SELECT reference, quantity FROM shop_movement ORDER BY id").join(" "),
  },
];

async function addPage(operator, title) {
  await operator.call("click", { selector: await operator.findLine(/link "\d+ Pages? created/, { query: "created" }) });
  await operator.call("click", { selector: await operator.findLine(/link "Add child page"/, { query: "Add child page" }) });
  if (title) await operator.type("Title", title);
  await operator.click("button", "More actions");
  await operator.save("button", "Publish");
}

const wagtail = [
  {
    name: "Log in, then write and publish a page",
    logIn,
    run: (operator) => addPage(operator, "Opening hours"),
    isStored: has("SELECT 1 FROM wagtailcore_page WHERE title = 'Opening hours' AND slug = 'opening-hours' AND live"),
  },
  {
    name: "Publish a page with no title",
    mustFail: true,
    run: (operator) => addPage(operator),
    isStored: has("SELECT 1 FROM wagtailcore_page WHERE title = ''"),
  },
  {
    name: "Upload a document",
    async run(operator, { stockFile }) {
      await operator.click("link", "Documents");
      await operator.click("link", "Add a document");
      await operator.call("upload", { selector: await operator.findLine(/button "(Or choose|Choose)/, { selector: "main" }), paths: [stockFile] });
      await operator.call("wait", { text: "Upload successful" });
    },
    isStored: (app) => has("SELECT 1 FROM wagtaildocs_document")(app) && app.file("media/documents/stock.csv") === STOCK,
  },
  {
    name: "Add a redirect, from a submenu",
    async run(operator) {
      await operator.click("button", "Settings");
      await operator.click("link", "Redirects");
      await operator.click("link", "Add redirect");
      await operator.type("Redirect from", "/old-hours");
      await operator.click("checkbox", "Permanent", { checked: false });
      await operator.type("Redirect to any URL", "https://example.org/hours");
      await operator.save("button", "Create");
    },
    isStored: has("SELECT 1 FROM wagtailredirects_redirect WHERE old_path = '/old-hours' AND NOT is_permanent AND redirect_link = 'https://example.org/hours'"),
  },
];

export const ADMIN_JOBS = { django, wagtail };
