import { join } from "node:path";
import { type Job, update } from "../job";
import { addFiles } from "../seed";

const NAMES = ["sales-2029.txt", "costs-2029.txt", "sales-2030.txt", "costs-2030.txt", "archive/sales-2028.txt"];

export default {
  apps: ["jupyter"],
  seed: ({ jupyter }) => addFiles(join(jupyter.folder, "work/reports"), Object.fromEntries(NAMES.map((name) => [name, `Sample figures of ${name}`]))),
  words: ({ jupyter }) => `In our JupyterLab (${jupyter.origin}/lab), the reports folder has two files for 2029. Please move them into the archive folder that is in there.`,
  change: ({ documents }) => update(documents, ({ path }) => path.endsWith("-2029.txt"), ({ path }) => ({ path: path.replace("/", "/archive/") })),
} satisfies Job;
