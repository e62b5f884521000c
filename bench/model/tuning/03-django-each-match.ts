import { type Job, update } from "../job";
import { addProducts, numbered } from "../seed";

export default {
  apps: ["django"],
  seed: ({ django }) => addProducts(django, numbered(170, (n) => ({ sku: `H-${n}`, name: `${n % 3 ? "Hose" : "Clamp"} ${n}`, price: n % 19 ? 70 + (n % 40) : 200 + n }))),
  words: ({ django }) => `In the shop's admin (${django.origin}/admin/), every hose that costs more than 200 gets 15 cheaper. Please change their prices. Other products stay as they are.`,
  change: ({ products }) => update(products, ({ name, price }) => name.startsWith("Hose") && price > 200, ({ price }) => ({ price: price - 15 })),
} satisfies Job;
