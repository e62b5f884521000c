import { type Job, matching } from "../job";
import { addProject, numbered, PRIORITY, STATUS } from "../seed";

export default {
  apps: ["redmine"],
  seed: ({ redmine }) => addProject(redmine, "Depot", numbered(110, (n) => ({
    subject: `Service forklift ${n}`, estimated_hours: 1 + ((n * 7) % 9), priority_id: n % 4 ? PRIORITY.normal : PRIORITY.high, status_id: n % 5 ? STATUS.new : STATUS.closed,
  }))),
  words: ({ redmine }) => `How many hours are estimated in all for the open, high-priority issues of the Depot project in Redmine (${redmine.origin})? Just the number, please.`,
  answer: ({ issues }) => [matching(issues, { project: "Depot", priority: "High", status: "New" }).reduce((sum, { hours }) => sum + hours, 0)],
} satisfies Job;
