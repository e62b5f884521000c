import type { Job } from "../job";
import { addPages } from "../seed";

const WORK = [{ pump: 9, day: "2024-05-06", hours: 2.5 }, { pump: 33, day: "2024-05-07", hours: 4 }, { pump: 52, day: "2024-05-09", hours: 1.5 }];

export default {
  apps: ["mediawiki", "redmine"],
  seed: ({ mediawiki }) => addPages(mediawiki, { "Work diary": WORK.map(({ pump, day, hours }) => `* ${day}: checked pump ${pump}, which took ${hours} hours.`).join("\n") }),
  words: ({ mediawiki, redmine }) => `I keep my hours on the "Work diary" page of the wiki (${mediawiki.origin}). Please log each entry as time spent on that pump's issue in Redmine`
    + ` (${redmine.origin}), on the right day, under the activity Development and with no comment.`,
  change: ({ times }) => times.push(...WORK.map(({ pump, day, hours }) => ({ issue: pump, day, hours, activity: "Development", comments: "" }))),
} satisfies Job;
