import type { Job } from "../job";
import { addFiles, csv, numbered } from "../seed";

const PRODUCTS = numbered(15, (n) => ({ sku: `G-${n + 200}`, name: `Gasket, ${n * 5} mm`, price: 2 + n * 0.75, in_stock: n % 4 ? 1 : 0 }));
const LIST = csv([["Code", "Product", "Price", "In stock"], ...PRODUCTS.map(({ sku, name, price, in_stock }) => [sku, name, price.toFixed(2), in_stock ? "yes" : "no"])]);

export default {
  apps: ["django"],
  seed: ({ files }) => addFiles(files, { "gaskets.csv": LIST }),
  words: ({ django, files }) => `We are starting to sell gaskets. Please add the products in ${files}/gaskets.csv to the shop's admin (${django.origin}/admin/).`,
  change: ({ products }) => products.push(...PRODUCTS.map((product) => ({ ...product, datasheet: "" }))),
} satisfies Job;
