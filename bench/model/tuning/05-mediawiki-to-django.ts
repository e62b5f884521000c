import { type Job, update } from "../job";
import { addPages } from "../seed";

const PRICES = [["P-7", 41.5], ["P-23", 18], ["P-38", 102.25], ["P-51", 64]];

export default {
  apps: ["mediawiki", "django"],
  seed: ({ mediawiki }) => addPages(mediawiki, {
    "Agreed prices": `{| class="wikitable"\n! SKU !! Old price !! New price\n${PRICES.map(([sku, price]) => `|-\n| ${sku} || ${`${sku}`.slice(2)} || ${price}\n`).join("")}|}`,
    "Agreed prices (draft)": "P-7 might go up to 45.",
  }),
  words: ({ mediawiki, django }) => `The page "Agreed prices" on our wiki (${mediawiki.origin}) has new prices for a few products. Please put them into the shop's admin (${django.origin}/admin/).`,
  change: ({ products }) => PRICES.forEach(([sku, price]) => update(products, { sku }, { price })),
} satisfies Job;
