import type { Job } from "../job";
import { addFiles } from "../seed";

export default {
  apps: ["wordpress"],
  seed: ({ files }) => addFiles(files, { "safety-rules.txt": "Sample rules.\nWear a helmet in the yard.\n" }),
  words: ({ wordpress, files }) => `Please put ${files}/safety-rules.txt in the media library of our WordPress site (${wordpress.origin}/wp-admin/), and give it the title "Yard safety rules".`,
  change: ({ media }) => media.push({ name: "safety-rules.txt", title: "Yard safety rules" }),
} satisfies Job;
