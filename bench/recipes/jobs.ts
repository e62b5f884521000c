// The jobs that are recorded. Each has its values for row `n`, the way an agent does it once, and a judge that asks the application's storage.
import { publishPost, saveWikitext, trashPost, WIKI_PAGES, wikiHas } from "../jobs/site-jobs";

const quoted = (value) => `'${`${value}`.replaceAll("'", "''")}'`;
const once = (table, where) => ({ sql }) => sql(`SELECT count(*) FROM ${table} WHERE ${where}`)[0][0] === 1;
const NAMES = ["Zoë", "O'Neil & Søn", "Ada, \"the first\"", "李 明", "Grace"];

/** `counted` is what changes by one for each row, so that a write too many shows. */
export const JOBS = [
  {
    name: "add-customer", app: "django", path: "/admin/shop/customer/", counted: "SELECT count(*) FROM shop_customer",
    row: (n) => ({ name: `${NAMES[n % 5]} ${n + 100}`, email: `new${n}@example.org` }),
    async record(operator, { name, email }) {
      await operator.call("click", { text: "Add customer" });
      await operator.submit({ Name: name, Email: email }, "Save");
    },
    isStored: ({ name, email }) => once("shop_customer", `name = ${quoted(name)} AND email = ${quoted(email)}`),
    async script(page, { name, email }) {
      await page.getByRole("link", { name: "Add customer" }).click();
      await page.getByLabel("Name:").fill(name);
      await page.getByLabel("Email:").fill(email);
      await page.getByRole("button", { name: "Save", exact: true }).click();
      await page.getByText("was added successfully").waitFor();
    },
  },
  {
    name: "change-price", app: "django", path: "/admin/shop/product/", counted: "SELECT count(*) FROM shop_product WHERE price > 500",
    row: (n) => ({ product: `Pump ${(n % 60) + 1}`, price: `${600 + n}.25` }),
    async record(operator, { product, price }) {
      await operator.call("type", { selector: "#searchbar", text: product, submit: true });
      await operator.click("link", `${product}"`);
      await operator.submit({ Price: price }, "Save");
    },
    isStored: ({ product, price }) => once("shop_product", `name = '${product}' AND price = ${price}`),
    async script(page, { product, price }) {
      await page.locator("#searchbar").fill(product);
      await page.keyboard.press("Enter");
      await page.waitForURL(/q=/);
      await page.getByRole("link", { name: product, exact: true }).click();
      await page.getByLabel("Price:").fill(price);
      await page.getByRole("button", { name: "Save", exact: true }).click();
      await page.getByText("was changed successfully").waitFor();
    },
  },
  {
    name: "add-product", app: "django", path: "/admin/shop/product/add/", counted: "SELECT count(*) FROM shop_product",
    row: (n) => ({ sku: `V-${n}`, name: `Valve ${n}`, price: `${n + 1}.5`, stocked: n % 2 ? "no" : "yes" }),
    record: (operator, { sku, name, price, stocked }) => operator.submit({ SKU: sku, Name: name, Price: price, "In stock": stocked }, "Save and add another"),
    isStored: ({ sku, name, price, stocked }) => once("shop_product", `sku = '${sku}' AND name = '${name}' AND price = ${price} AND in_stock = ${stocked === "yes"}`),
    async script(page, { sku, name, price, stocked }) {
      for (const [label, value] of Object.entries({ "SKU:": sku, "Name:": name, "Price:": price })) await page.getByLabel(label).fill(value);
      await page.getByLabel("In stock").setChecked(stocked === "yes");
      await page.getByRole("button", { name: "Save and add another" }).click();
      await page.getByText(`“${name}” was added`).waitFor();
    },
    endsAtStart: true,
  },
  {
    name: "place-order", app: "django", path: "/admin/shop/order/add/", counted: "SELECT count(*) FROM shop_order",
    row: (n) => ({ customer: `Customer ${n + 1}`, due: `2031-03-${10 + (n % 19)}`, status: n % 2 ? "Open" : "Paid", product: `Pump ${60 - n}`, quantity: `${n + 2}` }),
    async record(operator, { customer, due, status, product, quantity }) {
      const [choice, count] = [await operator.findLine(/combobox.*Product/, { selector: "table:has(select)" }), await operator.findLine(/spinbutton.*Quantity/, { selector: "table:has(select)" })];
      await operator.submit({ Customer: customer, Due: due, Status: status, [choice]: product, [count]: quantity }, "Save");
    },
    isStored: ({ customer, due, status, product, quantity }) => once(
      "shop_order o JOIN shop_line l ON l.order_id = o.id JOIN shop_customer c ON c.id = customer_id JOIN shop_product p ON p.id = product_id",
      `c.name = '${customer}' AND due = '${due}' AND status = '${status.toLowerCase()}' AND p.name = '${product}' AND quantity = ${quantity}`),
  },
  {
    name: "add-supplier", app: "django", path: "/admin/shop/supplier/add/", counted: "SELECT count(*) FROM shop_supplier",
    row: (n) => ({ name: `Bombas ${n}`, email: `s${n}@bombas.example`, country: n % 2 ? "Spain" : "Portugal", terms: n % 3 ? "Cash" : "Thirty days", contact: `Customer ${n + 3}`, notes: `Line one\nof ${n}` }),
    record: (operator, { name, email, country, terms, contact, notes }) => operator.submit({
      Name: name, Email: email, Website: "https://bombas.example/", Country: country, Terms: terms, Contact: contact, Since: "2031-02-28", Discount: 12.5, Preferred: true, Notes: notes }, "Save"),
    isStored: ({ name, email, country, terms, contact, notes }) => once("shop_supplier s JOIN shop_customer c ON c.id = contact_id",
      `s.name = '${name}' AND s.email = '${email}' AND country = '${country === "Spain" ? "es" : "pt"}' AND terms = '${terms === "Cash" ? "cash" : "net"}'
       AND c.name = '${contact}' AND preferred AND replace(notes, char(13), '') = '${notes}'`),
  },
  {
    name: "add-user", app: "django", path: "/admin/auth/user/add/", counted: "SELECT count(*) FROM auth_user",
    row: (n) => ({ username: `user${n}`, password: `tr1cky-secret-${n}`, email: `user${n}@staff.example` }),
    async record(operator, { username, password, email }) {
      await operator.submit({ Username: username, Password: password, "Password confirmation": password }, "Save and continue editing");
      await operator.submit({ "Email address": email, "Staff status": true }, "Save");
    },
    isStored: ({ username, email }) => once("auth_user", `username = '${username}' AND email = '${email}' AND is_staff`),
  },
  {
    name: "delete-movement", app: "django", path: "/admin/shop/movement/", counted: "SELECT -count(*) FROM shop_movement",
    row: (n) => ({ reference: `M-${n + 1}` }),
    async record(operator, { reference }) {
      await operator.click("link", `${reference}"`);
      await operator.call("click", { text: "Delete" });
      await operator.save("button", "Yes");
    },
    isStored: ({ reference }) => ({ sql }) => sql(`SELECT 1 FROM shop_movement WHERE reference = '${reference}'`).length === 0,
  },
  {
    name: "publish-page", app: "wagtail", path: "/admin/pages/3/", counted: "SELECT count(*) FROM wagtailcore_page",
    row: (n) => ({ title: `Opening hours ${n + 100}` }),
    async record(operator, { title }) {
      await operator.call("tabs", { op: "open", url: "/admin/pages/add/home/homepage/3/" });
      await operator.type("Title", title);
      await operator.call("click", { selector: "footer .dropdown-toggle" });
      await operator.save("button", "Publish");
    },
    isStored: ({ title }) => once("wagtailcore_page", `title = '${title}' AND live`),
  },
  {
    name: "add-redirect", app: "wagtail", path: "/admin/redirects/", counted: "SELECT count(*) FROM wagtailredirects_redirect",
    row: (n) => ({ from: `/old-${n}`, to: `https://example.org/new/${n}` }),
    async record(operator, { from, to }) {
      await operator.click("link", "Add redirect");
      await operator.submit({ "Redirect from": from, "Redirect to any URL": to }, true);
    },
    isStored: ({ from, to }) => once("wagtailredirects_redirect", `old_path = '${from}' AND redirect_link = '${to}'`),
  },
  {
    // Each row replaces the one before, so each is judged before the next runs.
    name: "move-endpoint", app: "node-red", path: "/", isOneAtATime: true,
    row: (n) => ({ address: `/sum/${n}`, method: n % 2 ? "PUT" : "POST" }),
    async record(operator, { address, method }) {
      await operator.click("generic", "Ask", { count: 2 });
      await operator.call("fill", { fields: { Method: method, URL: address } });
      await operator.click("button", "Done");
      await operator.save("link", "Deploy");
    },
    isStored: ({ address, method }) => ({ file }) => `${JSON.parse(file("flows.json")).flatMap(({ url, method: own }) => (url ? [own, url] : []))}` === `${method.toLowerCase()},${address},get,/ping`,
  },
  {
    // Choosing the recording's tracker refreshes the form by a POST, and choosing the default does not.
    name: "file-issue", app: "redmine", path: "/projects/plant/issues/new", counted: "SELECT count(*) FROM issues",
    row: (n) => ({ tracker: n % 2 ? "Bug" : "Feature", subject: `Mend for ${NAMES[n % 5]} ${n + 200}`, hours: `${n + 100}` }),
    record: (operator, { tracker, subject, hours }) => operator.submit({ Tracker: tracker, Subject: subject, "Estimated time": hours }, "Create"),
    isStored: ({ tracker, subject, hours }) => once("issues JOIN trackers t ON t.id = tracker_id", `t.name = '${tracker}' AND subject = ${quoted(subject)} AND estimated_hours = ${hours}`),
  },
  {
    name: "publish-post", app: "wordpress", path: "/wp-admin/post-new.php", counted: "SELECT count(*) FROM wp_posts WHERE post_type = 'post' AND post_status != 'auto-draft'",
    row: (n) => ({ title: `News of week ${n + 100}` }),
    record: (operator, { title }) => publishPost(operator, title),
    isStored: ({ title }) => once("wp_posts", `post_title = '${title}' AND post_status = 'publish'`),
  },
  {
    // Its save is a link with a token.
    name: "trash-post", app: "wordpress", path: "/wp-admin/edit.php?order=asc&orderby=date", counted: "SELECT count(*) FROM wp_posts WHERE post_status = 'trash'",
    row: (n) => ({ title: `Bulletin ${60 - n}` }),
    record: (operator, { title }) => trashPost(operator, title),
    isStored: ({ title }) => once("wp_posts", `post_title = '${title}' AND post_status = 'trash'`),
  },
  {
    name: "create-page", app: "mediawiki", path: "/index.php?title=Special:Search", counted: "SELECT count(*) FROM revision",
    row: (n) => ({ title: `Valve ${n + 100}`, text: `It was fitted by ${NAMES[n % 5]}.` }),
    async record(operator, { title, text }) {
      await operator.type("Search Plant", title, { role: "searchbox", submit: true });
      await operator.click("link", `${title}"`);
      await saveWikitext(operator, text, "Save page");
    },
    isStored: ({ title, text }) => wikiHas(title, text),
  },
  {
    name: "add-topic", app: "mediawiki", path: "/index.php?title=Pump_1&action=edit&section=new", counted: "SELECT count(*) FROM revision",
    row: (n) => ({ subject: `Check ${n + 100}`, text: `It was passed by ${NAMES[n % 5]}.` }),
    record: (operator, { subject, text }) => operator.submit({ Subject: subject, "Wikitext source editor": text }, "Save changes"),
    isStored: ({ subject, text }) => ({ sql }) => `${sql(WIKI_PAGES)}`.split(`== ${subject} ==\n\n${text}`).length === 2,
  },
];

/** Nothing in its table is unique, so a row that is done twice shows. */
export const ADD_MOVEMENT = {
  name: "add-movement", app: "django", path: "/admin/shop/movement/add/",
  row: (n) => ({ reference: `R-${n}`, quantity: `${n + 1000}` }),
  record: (operator, { reference, quantity }) => operator.submit({ Reference: reference, Quantity: quantity }, "Save and add another"),
};
