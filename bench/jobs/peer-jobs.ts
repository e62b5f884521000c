// The jobs that Playwright's MCP server can do with its default tools, by their names among ours.

import { join } from "node:path";
import { LOGIN } from "./login";
import { CODE } from "./workbench-jobs";

const SAVED = "[Ss]uccessfully";
const REFUSED = "already exists|field is required|Please enter the correct|could not be (created|saved)";

const logIn = (peer, password = LOGIN.password) => peer.fill({ Username: LOGIN.username, Password: password }).then(() => peer.call("press_key", { key: "Enter" }));

async function addCustomers(peer, customers, button) {
  await peer.click("link", "Customers");
  await peer.click("link", "Add customer");
  for (const [Name, Email] of customers) {
    await peer.fill({ Name, Email }, button);
    await peer.confirm(SAVED, REFUSED);
  }
}

const addBatch = (peer, emails) => addCustomers(peer, emails.map((email) => ["Batch", email]), "Save and add another");

async function openProduct(peer, name) {
  await peer.click("link", "Products");
  await peer.type("(textbox|searchbox)", "Search", name, { submit: true });
  await peer.click("link", `${name}"`);
}

async function save(peer, button = 'Save"') {
  await peer.click("button", button);
  await peer.confirm(SAVED, REFUSED);
}

/** In a list that searches as one types. */
async function pickCustomer(peer, name) {
  await peer.call("click", { target: await peer.find("combobox \\[ref") });
  await peer.call("type", { target: await peer.find("searchbox \\[active"), text: name });
  await peer.click("option", `${name}"`);
}

const django = {
  "Log in with a wrong password": (peer) => logIn(peer, "wrong").then(() => peer.confirm("Welcome", REFUSED)),
  "Log in and add a customer": (peer) => logIn(peer).then(() => addCustomers(peer, [["Zoë & Søn", "zoe@example.org"]], 'Save"')),
  "Add a customer whose email is taken": (peer) => addCustomers(peer, [["Twin", "c7@example.org"]], 'Save"'),
  "Add a customer with no email": (peer) => addCustomers(peer, [["Nameless", ""]], 'Save"'),
  "Add three customers in one batch": (peer) => addBatch(peer, ["a@one.example", "b@one.example", "c@one.example"]),
  "The same, where the second is a duplicate": (peer) => addBatch(peer, ["a@two.example", "a@two.example", "c@two.example"]),
  async "Find a product, change its price and attach a file"(peer, { stockFile }) {
    await openProduct(peer, "Pump 37");
    await peer.type("spinbutton", "Price", "19.95");
    await peer.upload('button "Datasheet', stockFile);
    await save(peer);
  },
  async "Place an order through an autocomplete and an inline table"(peer) {
    await peer.click("link", "Orders");
    await peer.click("link", "Add order");
    await pickCustomer(peer, "Customer 42");
    await peer.fill({ Due: "2031-03-09", Status: "Paid" });
    const row = await peer.call("snapshot", { target: "tbody tr:has(select) >> nth=0" });
    const [product, quantity] = ["combobox", "spinbutton"].map((role) => row.match(`${role}.*?\\[ref=(\\w+)`)[1]);
    await peer.call("fill_form", { fields: [{ target: product, name: "Product", type: "combobox", value: "Pump 5" }, { target: quantity, name: "Quantity", type: "textbox", value: "3" }] });
    await save(peer);
  },
  async "Filter a list, and delete what is left by a bulk action"(peer) {
    await peer.click("link", "Products");
    await peer.click("link", 'No"');
    await peer.fill({ "Select all": true, Action: "Delete selected products" });
    await peer.call("click", { target: await peer.find('button "(Go|Run)"') });
    await save(peer, "Yes");
  },
  async "Fill a ten-field form, with one read and one fill"(peer) {
    await peer.fill({ Name: "Bombas SA", Email: "a@bombas.example", Website: "https://bombas.example/", Country: "Portugal", "Thirty days": true,
      Since: "2031-02-28", Discount: 12.5, Preferred: true, Notes: "Two\nlines" });
    await pickCustomer(peer, "Customer 17");
    await save(peer);
  },
};

async function addPage(peer, title) {
  await peer.call("click", { target: await peer.find('link "\\d+ Pages? created') });
  await peer.click("link", "Add child page");
  if (title) await peer.type("textbox", "Title", title);
  await peer.click("button", "More actions");
  await peer.call("click", { target: await peer.find('(button "|: )Publish("|$)') });
  await peer.confirm("created and published", REFUSED);
}

const wagtail = {
  "Log in, then write and publish a page": (peer) => logIn(peer).then(() => addPage(peer, "Opening hours")),
  "Publish a page with no title": (peer) => addPage(peer),
  async "Add a redirect, from a submenu"(peer) {
    await peer.click("button", "Settings");
    await peer.click("link", "Redirects");
    await peer.click("link", "Add redirect");
    await peer.fill({ "Redirect from": "/old-hours", Permanent: false, "Redirect to any URL": "https://example.org/hours" });
    await peer.clickWords("Create");
    await peer.confirm("added", REFUSED);
  },
};

async function saveAs(peer, name) {
  await peer.call("press_key", { key: "Control+s" });
  await peer.call("type", { target: await peer.find("textbox.*\\[active.*[Uu]ntitled"), text: name });
  await peer.click("button", "Rename");
}

const jupyter = {
  async "Write a Python file, and save it under a name"(peer) {
    await peer.clickWords("Python File");
    await peer.call("type", { target: await peer.find("textbox.*\\[active"), text: CODE });
    await saveAs(peer, "total.py");
  },
  async "Write a notebook cell, run it and save"(peer) {
    await peer.clickWords("Python 3 (ipykernel)");
    await peer.call("wait_for", { text: "| Idle" });
    await peer.call("type", { target: await peer.find("textbox.*\\[active"), text: CODE });
    await peer.call("press_key", { key: "Control+Enter" });
    await peer.call("wait_for", { text: "total is 42" });
    await saveAs(peer, "total.ipynb");
  },
  async "Run a command in a terminal"(peer) {
    await peer.call("wait_for", { text: "Python File" });
    await peer.clickWords("Terminal");
    await peer.type("textbox", "Terminal input", "echo 'It ran' > ~/ran.txt", { submit: true });
  },
};

async function saveRule(peer, name) {
  await peer.clickWords("Thresholds");
  await peer.fill({ "Rule name": name ?? "", "Reorder level": name ? 39 : 76 });
  // A fill alone does not make the slider commit.
  await peer.call("press_key", { key: "ArrowRight" });
  await peer.type("combobox", "Region", "West", { submit: true });
  await peer.call("click", { target: await peer.find("paragraph.*Urgent") });
  await peer.clickWords("Save rule");
  await peer.confirm("Rule saved", "needs a name");
}

const streamlit = {
  "Save a form with a slider, a list and a tick box": (peer) => saveRule(peer, "Low pumps"),
  "The same with no name": (peer) => saveRule(peer),
  async "Upload a file, tag it and import it"(peer, { stockFile }) {
    await peer.clickWords("Imports");
    await peer.upload(": Upload$", stockFile);
    const target = await peer.named("combobox", "Tags");
    for (const text of ["Fragile", "Heavy"]) await peer.call("type", { target, text, submit: true });
    await peer.call("press_key", { key: "Escape" });
    await peer.clickWords("Import");
    await peer.confirm("Imported");
  },
  async "Download a report, and attach it to a product in Django"(peer, { other, files }) {
    const [, path] = (await peer.clickWords("Download report")).match(/Downloaded file .* to "(.*)"/);
    if ((await peer.open(other.url)).includes("Log in")) await logIn(peer);
    await openProduct(peer, "Pump 9");
    await peer.upload('button "Datasheet', join(files, path));
    await save(peer);
  },
};

const nodeRed = {
  async "Change an endpoint's method and address, and deploy"(peer) {
    await peer.clickWords("Ask", { doubleClick: true });
    await peer.fill({ Method: "POST", URL: "/sum" }, "Done");
    await peer.click("link", "Deploy");
    await peer.confirm(SAVED);
  },
};

export const PEER_JOBS = { ...django, ...wagtail, ...jupyter, ...streamlit, ...nodeRed };
