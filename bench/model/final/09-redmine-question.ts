import { type Job, matching } from "../job";
import { addProject, numbered, TRACKER } from "../seed";

const ROOMS = numbered(90, (n) => ({ 31: 8, 67: 44, 85: 19 })[n] ?? n);

export default {
  apps: ["redmine"],
  seed: ({ redmine }) => addProject(redmine, "Offices", ROOMS.map((room) => ({ subject: `Repaint room ${room + 100}`, tracker_id: TRACKER.support }))),
  words: ({ redmine }) => `I think a few rooms were entered twice in the Offices project in Redmine (${redmine.origin}). Which ones? Just tell me the room numbers, and change nothing.`,
  answer({ issues }) {
    const subjects = matching(issues, { project: "Offices" }).map(({ subject }) => subject);
    return subjects.filter((subject, place) => subjects.indexOf(subject) < place).map((subject) => Number(subject.split(" ").at(-1)));
  },
} satisfies Job;
