import { type Job, update } from "../job";

export default {
  apps: ["redmine"],
  words: ({ redmine }) => `In our Redmine (${redmine.origin}), the issue "Check pump 4" has become pressing. Please make it Urgent, due on 14 March 2031,`
    + ` and add the note "The seal is leaking".`,
  change({ issues, notes }) {
    update(issues, { subject: "Check pump 4" }, { priority: "Urgent", due: "2031-03-14" });
    notes.push({ issue: 4, text: "The seal is leaking" });
  },
} satisfies Job;
