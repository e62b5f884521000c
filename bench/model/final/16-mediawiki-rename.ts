import { type Job, update } from "../job";
import { addPages } from "../seed";

export default {
  apps: ["mediawiki"],
  seed: ({ mediawiki }) => addPages(mediawiki, { "Fire drill": "Meet at the sample gate.", "Fire drills": "A sample list of past drills." }),
  words: ({ mediawiki }) => `On our wiki (${mediawiki.origin}), please rename the page "Fire drill" to "Evacuation procedure". Old links to it should keep working.`,
  change({ pages }) {
    update(pages, { title: "Fire drill" }, { title: "Evacuation procedure" });
    pages.push({ title: "Fire drill", text: "#REDIRECT [[Evacuation procedure]]" });
  },
} satisfies Job;
