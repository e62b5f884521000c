import { type Job, matching } from "../job";
import { insert, numbered } from "../seed";

export default {
  apps: ["django"],
  seed: ({ django }) => insert(django, "shop_movement", numbered(130, (n) => ({ reference: `${n % 3 ? "OUT" : "RET"}-${n}`, quantity: 1 + ((n * 11) % 17) }))),
  words: ({ django }) => `Among the stock movements in the shop's admin (${django.origin}/admin/), the returns are those whose reference starts with RET.`
    + " What is their total quantity? Just the number, please.",
  answer: ({ movements }) => [matching(movements, ({ reference }) => reference.startsWith("RET")).reduce((sum, { quantity }) => sum + quantity, 0)],
} satisfies Job;
