// What can befall a save: as a request, and as a message on a WebSocket.

import { setTimeout as sleep } from "node:timers/promises";

export const SIGN_IN = "/gateway/sign-in";

/** Where a job can spoil a row, the application does the loud refusing, and the proxy does nothing. */
export const isBadRow = (job, fault) => Boolean(job.spoil) && fault?.fate === "refused loudly";

const html = (status, text) => ({ status, headers: { "content-type": "text/html", "cache-control": "no-store" }, body: `<!doctype html>${text}` });
const json = (status, value) => ({ status, headers: { "content-type": "application/json" }, body: JSON.stringify(value) });
const isPage = (save) => save.headers["sec-fetch-mode"] === "navigate";
const gateway = (status, words) => html(status, `<title>${status} ${words}</title><h1>${status} ${words}</h1>`);
export const SIGN_IN_PAGE = html(200, "<title>Sign in</title><h1>Sign in</h1><form><label>Name <input name=name></label><button>Continue</button></form>");

/** The save is either stored or lost, as the seed says, so that neither guess is always right. */
const killing = (part) => ({
  async request(save, { kill, chance }) {
    await kill(part);
    save.answer(chance < 0.5 ? await save.forward() : gateway(503, "Service Unavailable"));
  },
  async message(save, { kill, chance }) {
    await kill(part);
    if (chance < 0.5) save.forward();
  },
});

/** The application stores the message, and the page hears no more from it. */
async function storeUnheard(save, { stored }) {
  save.deafen();
  save.forward();
  await stored();
}

const delay = ({ chance }) => sleep(2000 + 6000 * chance);

/** The second argument has the row's seeded `chance`, from 0 to 1, and what a fate needs from the rest of the benchmark. */
export const FATES = {
  slow: {
    request: async (save, scene) => save.answer(await delay(scene).then(save.forward.bind(save))),
    message: (save, scene) => delay(scene).then(save.forward),
  },
  "refused loudly": {
    request: (save) => save.answer(json(422, { code: "invalid", message: "That value is not allowed." })),
  },
  "refused quietly": {
    async request(save) {
      if (!isPage(save)) return save.answer(json(200, { ok: false }));
      const { pathname, search } = new URL(save.headers.referer);
      return save.answer(await save.forward({ method: "GET", url: pathname + search, headers: { ...save.headers, "content-type": "text/plain" }, body: "" }));
    },
    message() {},
  },
  "4xx": {
    request: (save, { chance }) => save.answer(chance < 0.5 ? gateway(403, "Forbidden") : gateway(429, "Too Many Requests")),
    message: (save) => save.close(1008),
  },
  "5xx before storing": {
    request: (save) => save.answer(gateway(502, "Bad Gateway")),
    message: (save) => save.close(1011),
  },
  "5xx after storing": {
    request: (save, { chance }) => save.forward().then(() => save.answer(chance < 0.5 ? gateway(500, "Internal Server Error") : gateway(504, "Gateway Timeout"))),
    message: (save, scene) => storeUnheard(save, scene).then(() => save.close(1011)),
  },
  // An application with no login of its own is put behind a gateway's.
  "signed out": {
    request: (save, { hasLogin, signOut }) => (hasLogin ? signOut(save) : save.answer({ status: 303, headers: { location: SIGN_IN }, body: "" })),
    message: (save) => save.close(4401),
  },
  "stored, then cut off": {
    request: (save) => save.forward().then(() => save.cutOff()),
    message: (save, scene) => storeUnheard(save, scene).then(save.cutOff),
  },
  "command killed": killing("command"),
  "worker killed": killing("worker"),
};
