import { type Job, update } from "../job";
import { inWordpress, numbered } from "../seed";

export default {
  apps: ["wordpress"],
  seed: ({ wordpress }) => inWordpress(wordpress, "wp_insert_user($row + ['user_pass' => wp_generate_password()])", numbered(45, (n) => ({
    user_login: `writer${n}`, user_email: `writer${n}@${n % 4 ? "staff" : "agency"}.example`, role: n % 3 ? "author" : "editor",
  }))),
  words: ({ wordpress }) => `Our contract with the agency has ended. On our WordPress site (${wordpress.origin}/wp-admin/), everyone who is an Author and has an address at agency.example`
    + " should become a Subscriber. Their Editors stay on for now.",
  change: ({ users }) => update(users, ({ email, role }) => email.endsWith("@agency.example") && role === "author", { role: "subscriber" }),
} satisfies Job;
