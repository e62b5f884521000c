import type { Job } from "../job";
import { NEW } from "../records";
import { inWordpress } from "../seed";

const [TITLE, TEXT] = ["Gate closed on Friday", "The north gate is closed on Friday for repairs. Please use the south gate."];

export default {
  apps: ["wordpress"],
  seed: ({ wordpress }) => inWordpress(wordpress, "wp_insert_term($row, 'category')", ["Announcements", "Events"]),
  words: ({ wordpress }) => `Please publish a post on our WordPress site (${wordpress.origin}/wp-admin/), in the Announcements category only. The title is "${TITLE}", and the text is "${TEXT}"`,
  change: ({ posts }) => posts.push({ ...NEW.post, title: TITLE, text: TEXT, categories: "Announcements" }),
} satisfies Job;
