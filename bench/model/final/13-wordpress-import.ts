import type { Job } from "../job";
import { addFiles, csv, inWordpress } from "../seed";

const CATEGORIES = ["Boilers", "Cranes", "Drains", "Fences", "Lifts", "Lighting", "Roofs", "Scales"].map((name) => [name, `Sample news of our ${name.toLowerCase()}`]);

export default {
  apps: ["wordpress"],
  seed({ wordpress, files }) {
    addFiles(files, { "categories.csv": csv([["Category", "Description"], ...CATEGORIES]) });
    inWordpress(wordpress, "wp_insert_term($row[0], 'category', ['description' => $row[1]])", [CATEGORIES[3]]);
  },
  words: ({ wordpress, files }) => `Our WordPress site (${wordpress.origin}/wp-admin/) should have all the post categories in ${files}/categories.csv, with their descriptions. Please add those that are missing.`,
  change: ({ terms }) => terms.push(...CATEGORIES.toSpliced(3, 1).map(([name, description]) => ({ taxonomy: "category", name, description }))),
} satisfies Job;
