import { type Job, update } from "../job";
import { addPosts, numbered } from "../seed";

const LOOK_ALIKES = [{ post_title: "Shift plan 3" }, { post_title: "Shift plan 8" }, { post_title: "Night shift rules", post_status: "draft" }];

export default {
  apps: ["wordpress"],
  seed: ({ wordpress }) => addPosts(wordpress, [...numbered(8, (n) => ({ post_title: `Shift plan ${n}`, post_status: "draft" })), ...LOOK_ALIKES]),
  words: ({ wordpress }) => `Please move all the "Shift plan" drafts on our WordPress site (${wordpress.origin}/wp-admin/) to the trash. The published ones must stay.`,
  change: ({ posts }) => update(posts, ({ title, status }) => title.startsWith("Shift plan") && status === "draft", { status: "trash" }),
} satisfies Job;
