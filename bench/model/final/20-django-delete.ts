import { type Job, remove } from "../job";
import { addProducts } from "../seed";

const VALVES = [["V-410", "Ball valve 20 mm", 14], ["V-411", "Ball valve 20 mm", 16.5], ["V-412", "Ball valve 20 mm", 16.5], ["V-413", "Ball valve 25 mm", 16.5]];

export default {
  apps: ["django"],
  seed: ({ django }) => addProducts(django, VALVES.map(([sku, name, price], place) => ({ sku, name, price, in_stock: place === 2 ? 1 : 0 }))),
  words: ({ django }) => `The shop's admin (${django.origin}/admin/) has several products called "Ball valve 20 mm". Please delete the one that costs 16.50 and is out of stock.`,
  change: ({ products }) => remove(products, { sku: "V-411" }),
} satisfies Job;
