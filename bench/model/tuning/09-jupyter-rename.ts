import { join } from "node:path";
import { type Job, update } from "../job";
import { addFiles } from "../seed";

export default {
  apps: ["jupyter"],
  seed: ({ jupyter }) => addFiles(join(jupyter.folder, "work/minutes"), { "draft.txt": "Sample minutes of May.", "draft2.txt": "Sample minutes of June.", "old-draft.txt": "Sample minutes of April." }),
  words: ({ jupyter }) => `In our JupyterLab (${jupyter.origin}/lab), please rename draft.txt in the minutes folder to may-meeting.txt.`,
  change: ({ documents }) => update(documents, { path: "minutes/draft.txt" }, { path: "minutes/may-meeting.txt" }),
} satisfies Job;
