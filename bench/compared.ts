// The measurements in which the peers take part. Each gives summary rows and a table of details.

import { shareOfWords } from "../tests/browser/read/real-pages";
import { against, check, geometricMean, milliseconds, race, table, tokens, whole } from "./measure";

/** A read that holds less of the page than this is no read of the whole page, and cannot be the best. */
const WHOLE_PAGE = 0.9;

export async function read({ contenders, ours, pages, rounds }) {
  const [details, times, costs] = [[], [], []];
  for (const [kind, url] of pages) {
    for (const contender of contenders) await contender.open(url);
    const [shown, elements] = await ours.page.evaluate(() => [document.body.innerText, document.querySelectorAll("*").length]);
    await race(contenders, 1, (contender) => contender.read());
    const raced = await race(contenders, rounds, (contender) => contender.read());
    const reads = raced.map(({ ms, result }) => ({ ms, tokens: tokens(result), share: shareOfWords(shown, result) }));
    check(reads[0].share >= 0.99, `our read of ${url} holds ${reads[0].share} of its words`);
    const counted = reads.filter(({ share }) => share >= WHOLE_PAGE);
    times.push(counted.map(({ ms }) => ms));
    costs.push(counted.map((each) => each.tokens));
    const cells = reads.map((each) => `${milliseconds(each.ms)}, ${whole(each.tokens)}, ${(100 * each.share).toFixed(1)}%`);
    details.push([kind, whole(elements), ...cells]);
  }
  const means = (values) => {
    const best = values.map(([, ...peers]) => Math.min(...peers));
    return [geometricMean(values.map(([own]) => own)), ...(contenders.length > 1 ? [geometricMean(best)] : [])];
  };
  return {
    rows: [
      against("Time to read a whole page", means(times), milliseconds, 0.33),
      against("Tokens of that read", means(costs), whole, 0.6),
    ],
    details: `Whole reads: time, tokens, and the share of the page's words.\n\n${table(["Page", "Elements", ...contenders.map(({ name }) => name)], details)}`,
  };
}

export async function tools({ contenders }) {
  const costs = [];
  for (const { client } of contenders) {
    const listed = [];
    let cursor;
    do {
      const part = await client.listTools({ cursor });
      listed.push(...part.tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));
      cursor = part.nextCursor;
    } while (cursor);
    costs.push(tokens(JSON.stringify(listed)));
  }
  const details = table(["", ...contenders.map(({ name }) => name)], [["Tokens of the tool list", ...costs.map(whole)]]);
  return { rows: [against("Tokens of the tool list", costs, whole, 0.55)], details };
}

/** It stays quiet until Report is pressed, and then tells the server what it saw. */
const FORM = `<title>Order</title><main><h1>Order</h1><label>Street <input id="street"></label>
  <button onclick="count.textContent++">Add one</button><p id="count">0</p>
  <button onclick="fetch('/report?' + new URLSearchParams({ clicks: count.textContent, typed: [...typed] }))">Report</button>
  ${"<p>Delivery is free. <a href='/terms'>Terms</a></p>".repeat(40)}</main>
  <script>const typed = new Set(); street.oninput = () => street.value.length === 20 && typed.add(street.value)</script>`;

export async function act({ contenders, site, rounds }) {
  const refs = new Map();
  for (const contender of contenders) {
    await contender.open(site.page(FORM));
    const lines = (await contender.read()).split("\n");
    const ref = (start) => lines.find((line) => line.includes(start)).match(contender.refPattern)[1];
    refs.set(contender, { field: ref('textbox "Street'), add: ref('button "Add one'), report: ref('button "Report') });
  }
  const turns = 5 * rounds;
  const texts = Array.from({ length: turns }, (_, turn) => `${String(turn).padStart(3, "0")} Long Harbour Way`);
  const clicks = await race(contenders, turns, (contender) => contender.click(refs.get(contender).add));
  const typing = await race(contenders, turns, (contender, turn) => contender.type(refs.get(contender).field, texts[turn]));
  check(clicks[0].result.includes(`~ "${turns}"`), "our click did not give its changes");
  for (const contender of contenders) {
    const reported = new Promise((resolve) => site.route("/report", (request, response) => resolve(response.end() && request.url)));
    await contender.click(refs.get(contender).report);
    const seen = new URL(await reported, site.origin).searchParams;
    check(seen.get("clicks") === String(turns) && seen.get("typed") === texts.join(), `${contender.name} left the page at ${seen}`);
  }
  const measured = [["A click on a quiet page", clicks], ["Typing 20 characters", typing]].map(([measure, runs]) => [measure, runs.map(({ ms }) => ms)]);
  return {
    rows: measured.map(([measure, times]) => against(measure, times, milliseconds, 1)),
    details: table(["", ...contenders.map(({ name }) => name)], measured.map(([measure, times]) => [measure, ...times.map(milliseconds)])),
  };
}
