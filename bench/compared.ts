// The measurements in which the peers take part. Each gives summary rows and a table of details.

import { shareOfWords } from "../tests/browser/read/real-pages";
import { against, check, geometricMean, milliseconds, race, rest, table, tokens, whole } from "./measure";

/** A read that holds less of the page than this is no read of the whole page, and cannot be the best. */
const WHOLE_PAGE = 0.9;

/** Races one way of reading on each page. Gives each page's reads, and the values of those that count, ours first. */
async function raceReads(pages, raceOn) {
  const raced = [];
  for (const page of pages) {
    const reads = (await raceOn(page)).map(({ ms, result }) => ({ ms, tokens: tokens(result), share: shareOfWords(page.shown, result) }));
    check(reads[0].share >= 0.99, `our read of ${page.kind} holds ${reads[0].share} of its words`);
    raced.push({ page, reads, values: (field) => reads.filter(({ share }) => share >= WHOLE_PAGE).map((each) => each[field]) });
  }
  return raced;
}

/** Our mean over the pages, and that of whichever peer is best on each. */
function means(raced, field) {
  const compared = raced.map(({ values }) => values(field)).filter((values) => values.length > 1);
  if (compared.length === 0) return [geometricMean(raced.map(({ values }) => values(field)[0]))];
  return [geometricMean(compared.map(([own]) => own)), geometricMean(compared.map(([, ...peers]) => Math.min(...peers)))];
}

function worst(raced) {
  const ratio = ([own, ...peers]) => own / Math.min(...peers);
  return raced.map(({ values }) => values("ms")).reduce((slowest, times) => (ratio(times) > ratio(slowest) ? times : slowest));
}

function byPage(title, contenders, raced, cell) {
  const rows = raced.map(({ page, reads }) => [page.kind, whole(page.elements), ...reads.map(cell)]);
  return table([title, "Elements", ...contenders.map(({ name }) => name)], rows);
}

const timeIfWhole = ({ ms, share }) => milliseconds(ms) + (share < WHOLE_PAGE ? " (part)" : "");

async function firstLook({ contenders, site, pages, rounds }, address) {
  const start = site.page("<p>Start</p>");
  const before = (contender) => contender.open(start).then(rest);
  return raceReads(pages, (page) => race(contenders, rounds, (contender) => contender.open(address(page)).then(contender.read), { before, after: rest }));
}

export async function first(bench) {
  const raced = await firstLook(bench, ({ url }) => url);
  return {
    rows: [
      against("Navigate and read the whole page, first time", means(raced, "ms"), milliseconds, 0.7),
      against("The same, on our worst page", worst(raced), milliseconds, 1),
    ],
    details: byPage("Navigate and read", bench.contenders, raced, timeIfWhole),
  };
}

export async function csp(bench) {
  const raced = await firstLook({ ...bench, site: bench.strictSite, pages: bench.pages.filter(({ urlWithoutWasm }) => urlWithoutWasm) }, ({ urlWithoutWasm }) => urlWithoutWasm);
  return { rows: [against("The same, under a CSP that forbids wasm", means(raced, "ms"), milliseconds, 0.7)] };
}

export async function tab({ contenders, site, pages, rounds }) {
  for (const contender of contenders) await contender.open(site.page("<p>Start</p>"));
  const after = (contender) => contender.closeTab().then(rest);
  const raced = await raceReads(pages, ({ url }) => race(contenders, rounds, (contender) => contender.openTab(url).then(contender.read), { after }));
  return { rows: [against("The same, in a new tab", means(raced, "ms"), milliseconds, 0.9)], details: byPage("Open a tab and read", contenders, raced, timeIfWhole) };
}

export async function read({ contenders, pages, rounds }) {
  const raced = await raceReads(pages, async ({ url }) => {
    for (const contender of contenders) await contender.open(url).then(contender.read);
    return race(contenders, rounds, (contender) => contender.read());
  });
  const cell = (each) => `${milliseconds(each.ms)}, ${whole(each.tokens)}, ${(100 * each.share).toFixed(1)}%`;
  return {
    rows: [
      against("A repeated whole read", means(raced, "ms"), milliseconds, 0.33),
      against("Tokens of a whole read", means(raced, "tokens"), whole, 0.55),
    ],
    details: byPage("Repeated read: time, tokens, share of the words", contenders, raced, cell),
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
  return { rows: [against("Tokens of the tool list", costs, whole, 0.7)], details };
}

/** It stays quiet until Report is pressed, and then tells the server what it saw. */
const FORM = `<title>Order</title><main><h1>Order</h1><label>Street <input id="street"></label><label>Town <input onkeydown="this.dataset.key = event.key"></label>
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
    refs.set(contender, { field: ref('textbox "Street'), keyed: ref('textbox "Town'), add: ref('button "Add one'), report: ref('button "Report') });
  }
  const turns = 5 * rounds;
  const texts = Array.from({ length: turns }, (_, turn) => `${String(turn).padStart(3, "0")} Long Harbour Way`);
  const clicks = await race(contenders, turns, (contender) => contender.click(refs.get(contender).add));
  const typing = await race(contenders, turns, (contender, turn) => contender.type(refs.get(contender).field, texts[turn]));
  const keyed = await race(contenders, turns, (contender, turn) => contender.type(refs.get(contender).keyed, texts[turn]));
  check(clicks[0].result.includes(`~ "${turns}"`), "our click did not give its changes");
  for (const contender of contenders) {
    const reported = new Promise((resolve) => site.route("/report", (request, response) => resolve(response.end() && request.url)));
    await contender.click(refs.get(contender).report);
    const seen = new URL(await reported, site.origin).searchParams;
    check(seen.get("clicks") === String(turns) && seen.get("typed") === texts.join(), `${contender.name} left the page at ${seen}`);
  }
  const measured = [["A click on a quiet page", clicks, 0.6], ["Typing 20 characters", typing, 1], ["The same, where the page listens for keys", keyed]]
    .map(([measure, runs, most]) => ({ measure, times: runs.map(({ ms }) => ms), most }));
  return {
    rows: measured.filter(({ most }) => most).map(({ measure, times, most }) => against(measure, times, milliseconds, most)),
    details: table(["", ...contenders.map(({ name }) => name)], measured.map(({ measure, times }) => [measure, ...times.map(milliseconds)])),
  };
}
