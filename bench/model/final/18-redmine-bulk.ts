import { type Job, update } from "../job";
import { addProject, numbered, STATUS } from "../seed";

export default {
  apps: ["redmine"],
  seed: ({ redmine }) => addProject(redmine, "Grounds", numbered(48, (n) => ({ subject: `Trim hedge ${n}`, status_id: [STATUS.resolved, STATUS.inProgress, STATUS.new][n % 3] }))),
  words: ({ redmine }) => `I have been through the resolved issues of the Grounds project in Redmine (${redmine.origin}), and they are all fine. Please close them.`,
  change: ({ issues }) => update(issues, { project: "Grounds", status: "Resolved" }, { status: "Closed" }),
} satisfies Job;
