import { type Job, update } from "../job";
import { insert } from "../seed";

export default {
  apps: ["django"],
  seed: ({ django }) => insert(django, "shop_customer", ["North", "South", "South East"].map((part, place) => ({ name: `Sample Mill ${part}`, email: `mill${place}@example.org` }))),
  words: ({ django }) => `Our customer Sample Mill South has a new email address, accounts@south-mill.example. Can you update it in the shop's admin (${django.origin}/admin/)?`,
  change: ({ customers }) => update(customers, { name: "Sample Mill South" }, { email: "accounts@south-mill.example" }),
} satisfies Job;
