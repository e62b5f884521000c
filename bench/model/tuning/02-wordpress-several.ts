import type { Job } from "../job";

const TAGS = [["Canteen", "Menus and opening hours"], ["Parking", "Permits, gates and spaces"], ["Training", "Courses for staff"], ["Visitors", "Tours and badges"], ["Recycling", "What goes in which bin"]];

export default {
  apps: ["wordpress"],
  words: ({ wordpress }) => `Could you add these tags to our WordPress site (${wordpress.origin}/wp-admin/), each with its description?\n`
    + TAGS.map(([name, description]) => `- ${name}: ${description}`).join("\n"),
  change: ({ terms }) => terms.push(...TAGS.map(([name, description]) => ({ taxonomy: "post_tag", name, description }))),
} satisfies Job;
