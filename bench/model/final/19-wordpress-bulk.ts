import { type Job, update } from "../job";
import { inWordpress, numbered } from "../seed";

const COMMENTS = numbered(16, (n) => ({
  comment_author: `Sample Reader ${n}`, comment_content: n % 3 ? `Will hall ${n} be open on Monday?` : `Win a prize at prizes.example, with code ${n}!`,
}));

export default {
  apps: ["wordpress"],
  seed: ({ wordpress }) => inWordpress(wordpress, "wp_insert_comment($row + ['comment_approved' => 0, 'comment_post_ID' => get_posts(['title' => 'Bulletin 2'])[0]->ID])", COMMENTS),
  words: ({ wordpress }) => `Comments are waiting for moderation on our WordPress site (${wordpress.origin}/wp-admin/). Please mark those that advertise a prize as spam, and approve the rest.`,
  change: ({ comments }) => update(comments, { status: "0" }, ({ text }) => ({ status: text.includes("prize") ? "spam" : "1" })),
} satisfies Job;
