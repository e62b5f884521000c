// Carries out the bridge's commands: hands out the jobs, passes the calls on, counts them and has each job judged.

import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Meter } from "../jobs/meter";
import { check, timed, tokens } from "../measure";
import type { NamedJob, Office } from "./job";
import { type Judge, judgeOf } from "./judge";
import { PATIENCE, type Server } from "./servers";

/** About what a model is charged for a picture of 1280 by 720. */
const IMAGE_TOKENS = 1200;
/** How long an application may take to store what it was sent. */
const STORING_MS = 1500;

export interface JobResult {
  job: string;
  right: boolean;
  calls: number;
  tokens: number;
  seconds: number;
  answer: string;
  faults: string[];
}

export interface Result {
  server: string;
  set: string;
  toolTokens: number;
  imageTokens: number;
  jobs: JobResult[];
}

interface Reply {
  isError?: boolean;
  content: { type: string; text?: string; data?: string; mimeType?: string }[];
}

const said = (text: string, isError = false): Reply => ({ isError, content: [{ type: "text", text }] });

export class Stage {
  #server: Server;
  #office: Office;
  #jobs: NamedJob[];
  #results: string;
  #result: Result;
  #tools: string;
  #images = 0;
  #present?: { job: NamedJob; judge: Judge; meter: Meter; ms: number };

  static async start(server: Server, office: Office, jobs: NamedJob[], results: string, names: { server: string; set: string }): Promise<Stage> {
    const { tools } = await server.client.listTools();
    const listing = [server.client.getInstructions() ?? [], tools.map((tool) => JSON.stringify(tool))].flat().join("\n");
    return new Stage(server, office, jobs, results, { ...names, toolTokens: tokens(listing), imageTokens: IMAGE_TOKENS, jobs: [] }, listing);
  }

  constructor(server: Server, office: Office, jobs: NamedJob[], results: string, result: Result, tools: string) {
    [this.#server, this.#office, this.#jobs, this.#results, this.#result, this.#tools] = [server, office, jobs, results, result, tools];
  }

  tools(): string {
    return this.#tools;
  }

  async next(answer: string): Promise<string> {
    await this.endJob(answer);
    const place = this.#result.jobs.length;
    const job = this.#jobs[place];
    if (!job) return "There are no more jobs. Run quit.";
    await this.#server.reset();
    job.seed?.(this.#office);
    const [judge, words] = [judgeOf(job, this.#office), job.words(this.#office)];
    check(judge("").length > 0, "a job is judged right before it has begun");
    this.#present = { job, judge, meter: new Meter(), ms: 0 };
    this.#note(`\n== ${job.name}\n${words}`);
    return `Job ${place + 1} of ${this.#jobs.length}: ${words}`;
  }

  async endJob(answer: string): Promise<void> {
    if (this.#present) {
      const { job, judge, meter, ms } = this.#present;
      // A save that is still on its way counts, whether it is wanted or not.
      await sleep(STORING_MS);
      const faults = judge(answer);
      this.#result.jobs.push({ job: job.name, right: faults.length === 0, calls: meter.calls, tokens: meter.tokens, seconds: ms / 1000, answer, faults });
      this.#present = undefined;
      this.#note(`== Answer: ${answer}`);
    }
    writeFileSync(join(this.#results, "result.json"), JSON.stringify(this.#result, undefined, 2));
  }

  call(name: string, params: Record<string, unknown>): Promise<string> {
    return this.#counted(name, params, () => this.#server.client.callTool({ name, arguments: params }, undefined, PATIENCE) as Promise<Reply>);
  }

  /** Most clients have tools of their own to read, search and write files, and pay for their text too. */
  read(path: string, pattern?: string): Promise<string> {
    return this.#counted("read", { path, pattern }, async () => {
      const lines = readFileSync(this.#onDesk(path), "utf8").split("\n");
      return said(lines.filter((line) => new RegExp(pattern ?? "", "i").test(line)).join("\n"));
    });
  }

  write(path: string, text: string): Promise<string> {
    return this.#counted("write", { path, text }, async () => {
      mkdirSync(dirname(this.#onDesk(path)), { recursive: true });
      writeFileSync(this.#onDesk(path), text);
      return said("Written");
    });
  }

  #onDesk(path: string): string {
    const { folder } = this.#office;
    if (!resolve(folder, path).startsWith(`${folder}/`)) throw new Error(`Only files under ${folder} can be used`);
    return resolve(folder, path);
  }

  async #counted(name: string, params: Record<string, unknown>, send: () => Promise<Reply>): Promise<string> {
    const present = this.#present;
    if (!present) throw new Error("There is no job yet. Run next.");
    const { isError, content }: Reply = await present.meter.measure(name, params, async () => {
      const { ms, result } = await timed(() => send().catch((error: Error) => said(error.message, true)));
      present.ms += ms;
      return result;
    });
    const blocks = content.map(({ type, text, data = "", mimeType = "" }) => {
      if (type !== "image") return text;
      const path = join(this.#office.folder, `image-${++this.#images}.${mimeType.split("/")[1]}`);
      writeFileSync(path, data, "base64");
      present.meter.tokens += IMAGE_TOKENS;
      return `[An image, counted as ${IMAGE_TOKENS} tokens: ${path}]`;
    });
    const shown = [...(isError ? ["[This result is an error]"] : []), ...blocks].join("\n");
    this.#note(`${present.meter.transcript.at(-2)}\n${shown}\n(${present.meter.lastTokens} tokens of text)`);
    return shown;
  }

  #note(text: string): void {
    appendFileSync(join(this.#results, "transcript.txt"), `${text}\n`);
  }
}
