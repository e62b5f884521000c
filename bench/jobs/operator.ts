// Does a job as an agent would: it acts only on what a result or a read has shown, and believes what it is told.

import { Meter } from "./meter";

/** The tools said that a step failed, or that the page refused it. */
export class ReportedFailure extends Error {}

export class Operator extends Meter {
  #agent;
  /** The outline lines that results have shown since the page last loaded, newest first. */
  #shown = [];

  constructor(agent) {
    super();
    this.#agent = agent;
  }

  /** Gives the result's fields, and its outline or changes as `text`. */
  async call(tool, params = {}) {
    const { isError, content, told } = await this.measure(`browser_${tool}`, params, (...call) => this.#agent.raw(...call));
    if (isError) throw new ReportedFailure(told.split("\n")[0]);
    const [result, text] = tool === "read" ? [{}, told] : [JSON.parse(content[0].text), content[1]?.text ?? ""];
    if (result.rejected) throw new ReportedFailure(`rejected: ${result.rejected.map(({ field, message }) => [field, message].filter(Boolean).join(": ")).join("; ")}`);
    const lines = text.split("\n");
    const gone = lines.filter((line) => line.startsWith("- ")).flatMap((line) => line.match(/ @\w+/) ?? []);
    const kept = result.url ? [] : this.#shown.filter((line) => !gone.includes(line.match(/ @\w+/)[0]));
    this.#shown = [...lines.filter((line) => / @\w+/.test(line) && !line.startsWith("- ")), ...kept];
    return { ...result, text };
  }

  open(url) {
    return this.call("tabs", { op: "open", url });
  }

  async closeTabs() {
    for (const { tab } of (await this.#agent.call("browser_tabs", { op: "list" })).tabs) await this.#agent.raw("browser_tabs", { op: "close", tab });
  }

  /** The ref of the line with this role and a name that starts so. It reads if no result has shown one, and waits if the read does not. */
  async find(role, name) {
    // A closing quote asks for the whole name, and is no part of it.
    const words = name.replace(/"$/, "");
    const shown = () => this.#shown.find((line) => line.includes(`${role} "${name}`))?.match(/ (@\w+)/)[1];
    if (!shown()) await this.call("read", { query: words });
    if (!shown()) await this.call("wait", { text: words }).then(() => this.call("read", { query: words }));
    if (!shown()) throw new Error(`No read showed a ${role} named ${name}`);
    return shown();
  }

  /** The ref of the first line that matches, in a read with these parameters. */
  async findLine(pattern, params = {}) {
    const line = (await this.call("read", params)).text.split("\n").find((each) => pattern.test(each));
    if (!line) throw new Error(`No read showed ${pattern}`);
    return line.match(/ (@\w+)/)[1];
  }

  async click(role, name, more = {}) {
    return this.call("click", { selector: await this.find(role, name), ...more });
  }

  async type(name, text, { role = "textbox", ...more } = {}) {
    return this.call("type", { selector: await this.find(role, name), text, clear: true, ...more });
  }

  async select(name, value) {
    return this.call("select", { selector: await this.find("combobox", name), value });
  }

  /** A fill that must save. */
  async submit(fields, submit) {
    const result = await this.call("fill", { fields, submit });
    if (!result.sent) throw new ReportedFailure("The form sent nothing");
    return result;
  }

  /** An agent believes in a save only once a result lists its write, or the page says so. */
  async save(role, name) {
    const result = await this.click(role, name);
    if (!result.sent) throw new ReportedFailure(`${name} sent nothing`);
    return result;
  }
}
