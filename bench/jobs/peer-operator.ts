// Does a job through Playwright's MCP server, by the same rule: it acts only on what a result has shown. It looks
// with `browser_find`, that server's cheapest way, and fills a form in one call.

import { Meter } from "./meter";
import { ReportedFailure } from "./operator";

const FIELD = "textbox|searchbox|spinbutton|combobox|checkbox|radio|slider";
const escaped = (text) => text.replaceAll(/[.*+?^${}()|[\]\\]/g, "\\$&");
const refOf = (line) => line?.match(/\[ref=(\w+)\]/)?.[1];

export class PeerOperator extends Meter {
  #client;
  /** The snapshot lines that results have shown since the last click. */
  #shown = [];

  constructor(client) {
    super();
    this.#client = client;
  }

  async call(tool, params = {}) {
    const { isError, told } = await this.measure(`browser_${tool}`, params, (name) => this.#client.callTool({ name, arguments: params }));
    if (isError) throw new Error(told.slice(0, 300));
    const mayHaveLeft = tool === "click" || tool === "navigate" || params.submit;
    this.#shown = [...told.split("\n").filter(refOf), ...(mayHaveLeft ? [] : this.#shown)];
    return told;
  }

  open(url) {
    return this.call("tabs", { action: "new", url });
  }

  async closeTabs() {
    for (let tabs = await this.call("tabs", { action: "list" }); /^- 1:/m.test(tabs); ) tabs = await this.call("tabs", { action: "close", index: 1 });
  }

  /** The ref of the first line that matches. `text` is waited for if there is none yet. */
  async find(pattern, text) {
    const shown = () => refOf(this.#shown.find((line) => new RegExp(pattern).test(line)));
    const look = () => this.call("find", { regex: pattern, maxResults: 1 });
    if (!shown()) await look();
    if (!shown()) await this.call("wait_for", text ? { text } : { time: 1 }).then(look);
    if (!shown()) throw new Error(`No search showed ${pattern}`);
    return shown();
  }

  /** Its names can start with an icon's character. */
  named(role, name) {
    return this.find(`${role} "\\W*${escaped(name)}`, name.replaceAll('"', ""));
  }

  /** For a control that its snapshot gives no name, with these words inside. */
  async clickWords(words, more = {}) {
    return this.call("click", { target: await this.find(`: ${escaped(words)}$`, words), ...more });
  }

  async click(role, name, more = {}) {
    return this.call("click", { target: await this.named(role, name), ...more });
  }

  async type(role, name, text, more = {}) {
    return this.call("type", { target: await this.named(role, name), text, ...more });
  }

  /** One search shows the fields and the button, one call fills them, and one presses it. */
  async fill(values, button) {
    const wanted = [...Object.keys(values).map((name) => `(${FIELD}) "\\W*${escaped(name)}`), ...(button ? [`button "${escaped(button)}`] : [])];
    if (!wanted.every((pattern) => this.#shown.some((line) => new RegExp(pattern).test(line)))) {
      await this.call("find", { regex: `(${FIELD}|button) "\\W*(${[...Object.keys(values), button ?? []].flat().map(escaped).join("|")})` });
    }
    const fields = [];
    for (const [index, [name, value]] of Object.entries(values).entries()) {
      const target = await this.find(wanted[index], name);
      const role = this.#shown.find((line) => refOf(line) === target).match(FIELD)[0];
      fields.push({ target, name, type: ["searchbox", "spinbutton"].includes(role) ? "textbox" : role, value: `${value}` });
    }
    await this.call("fill_form", { fields });
    if (button) await this.click("button", button);
  }

  async upload(pattern, path) {
    await this.call("click", { target: await this.find(pattern) });
    await this.call("file_upload", { paths: [path] });
  }

  /** Its results do not say what came of a save, so it looks for the application's word: `saved`, or `refused`. */
  async confirm(saved, refused = "$^") {
    const found = await this.call("find", { regex: `${saved}|${refused}`, maxResults: 1 });
    const [, said = ""] = found.split(/Found \d+ match.*\n/);
    const refusal = said.match(refused)?.[0];
    if (refusal) throw new ReportedFailure(`rejected: ${refusal}`);
    if (!new RegExp(saved).test(said)) throw new Error(`The page did not say ${saved}`);
  }
}
