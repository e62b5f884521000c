import { type Job, update } from "../job";
import { addPages } from "../seed";

const TEXT = "== Gatehouse ==\nCall extension 204.\n\n== Workshop ==\nCall extension 204.\n\n== Stores ==\nCall extension 310.";

export default {
  apps: ["mediawiki"],
  seed: ({ mediawiki }) => addPages(mediawiki, { "Phone list": TEXT }),
  words: ({ mediawiki }) => `The workshop now has its own extension, 227. Please correct that on the "Phone list" page of our wiki (${mediawiki.origin}), and leave the rest as it is.`,
  change: ({ pages }) => update(pages, { title: "Phone list" }, ({ text }) => ({ text: text.replace(/(?<=Workshop ==\nCall extension )204/, "227") })),
} satisfies Job;
