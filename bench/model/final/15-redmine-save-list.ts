import { type Job, matching } from "../job";
import { addProject, numbered, STATUS, TRACKER } from "../seed";

export default {
  apps: ["redmine"],
  seed: ({ redmine }) => addProject(redmine, "Laboratory", numbered(120, (n) => ({
    subject: `Calibrate gauge ${n}`, tracker_id: n % 4 ? TRACKER.support : TRACKER.bug, status_id: n % 3 ? STATUS.closed : STATUS.new,
  }))),
  words: ({ redmine, downloads }) => `The auditor wants a list of the closed Support issues of the Laboratory project in Redmine (${redmine.origin}), with at least their numbers and subjects.`
    + ` Please save it as a CSV file in ${downloads}.`,
  saved: ({ issues }) => matching(issues, { project: "Laboratory", tracker: "Support", status: "Closed" }).map(({ id, subject }) => [id, subject]),
} satisfies Job;
