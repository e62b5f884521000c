import type { Job } from "../job";
import { NEW } from "../records";
import { addProject } from "../seed";

const ISSUES = [
  { subject: "Fit a second loading ramp", tracker: "Feature", priority: "Normal", due: "2031-05-02" },
  { subject: "Door 3 does not lock", tracker: "Bug", priority: "High", due: "2031-04-11" },
  { subject: "Show new staff the scanner", tracker: "Support", priority: "Low", due: "2031-04-25" },
  { subject: "The cold room alarm is silent", tracker: "Bug", priority: "Urgent", due: "2031-04-08" },
];

export default {
  apps: ["redmine"],
  seed: ({ redmine }) => addProject(redmine, "Warehouse", []),
  words: ({ redmine }) => `These came out of today's meeting. Please file them in the Warehouse project in Redmine (${redmine.origin}):\n`
    + ISSUES.map(({ subject, tracker, priority, due }) => `- "${subject}": ${tracker}, ${priority} priority, due ${due}`).join("\n"),
  change: ({ issues }) => issues.push(...ISSUES.map((issue) => ({ ...NEW.issue, project: "Warehouse", ...issue }))),
} satisfies Job;
