import type { Job } from "../job";
import { insert, numbered } from "../seed";

export default {
  apps: ["django"],
  seed: ({ django }) => insert(django, "shop_customer", numbered(170, (n) => ({ name: `Sample Garage ${n}`, email: `garage${n}@example.org` }))),
  words: ({ django, downloads }) => `I need all our customers from the shop's admin (${django.origin}/admin/), with name and email, as a CSV file in ${downloads}.`,
  saved: ({ customers }) => customers.map(({ name, email }) => [name, email]),
} satisfies Job;
