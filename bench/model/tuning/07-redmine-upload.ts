import { type Job, update } from "../job";
import { addFiles } from "../seed";

const REPORT = "Sample inspection report.\nThe bearing is worn.\n";

export default {
  apps: ["redmine"],
  seed: ({ files }) => addFiles(files, { "inspection.txt": REPORT }),
  words: ({ redmine, files }) => `Please attach ${files}/inspection.txt to the issue "Check pump 27" in Redmine (${redmine.origin}), and mark the issue as resolved.`,
  change({ issues, attachments }) {
    update(issues, { subject: "Check pump 27" }, { status: "Resolved" });
    attachments.push({ issue: 27, name: "inspection.txt", size: REPORT.length });
  },
} satisfies Job;
