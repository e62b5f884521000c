import { type Job, update } from "../job";
import { addProject } from "../seed";

const FIRM = { name: "Bombas de Ejemplo", email: "ventas@bombas.example", website: "https://bombas.example/", since: "2031-01-15", discount: 7.5, notes: "Delivers on Tuesdays" };
const DESCRIPTION = `${FIRM.name}, of Spain, supplies us from ${FIRM.since}. Write to ${FIRM.email}, or see ${FIRM.website} for the range.\n\n`
  + `We pay at thirty days, with a discount of ${FIRM.discount} percent. Our contact is Customer 14. They are a preferred supplier.\n\nFor the notes: ${FIRM.notes}`;

export default {
  apps: ["redmine", "django"],
  seed: ({ redmine }) => addProject(redmine, "Purchasing", [{ subject: "Set up the new supplier", description: DESCRIPTION }, { subject: "Review the old suppliers" }]),
  words: ({ redmine, django }) => `The issue "Set up the new supplier" in Redmine (${redmine.origin}) has a firm's details. Please add that supplier in the shop's admin (${django.origin}/admin/),`
    + " and then close the issue.",
  change({ issues, suppliers }) {
    suppliers.push({ ...FIRM, country: "es", terms: "net", contact: "Customer 14", preferred: 1 });
    update(issues, { subject: "Set up the new supplier" }, { status: "Closed" });
  },
} satisfies Job;
