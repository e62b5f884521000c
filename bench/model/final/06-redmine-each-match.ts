import { type Job, update } from "../job";
import { addProject, numbered, STATUS } from "../seed";

export default {
  apps: ["redmine"],
  seed: ({ redmine }) => addProject(redmine, "Fleet", numbered(80, (n) => ({
    subject: `Inspect van ${n}`, status_id: n % 3 ? STATUS.new : STATUS.feedback, due_date: n % 5 ? "2031-09-15" : `2024-02-${10 + n / 5}`,
  }))),
  words: ({ redmine }) => `In the Fleet project in Redmine (${redmine.origin}), some issues in Feedback were due before 2025. Please push the due date of each of those to the same day and month in 2031.`,
  change: ({ issues }) => update(issues, ({ project, status, due }) => project === "Fleet" && status === "Feedback" && due < "2025", ({ due }) => ({ due: `2031${due.slice(4)}` })),
} satisfies Job;
