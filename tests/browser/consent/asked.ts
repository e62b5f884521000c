// Reads a question and the log as a person does.
import { expect } from "../../support";
import { body } from "../saves/small-jobs";
import { answer, confirmation, openManager } from "../ui/screens";

export const POST = `<script>var post = (url, json, more) => fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(json), ...more })</script>`;

export async function pairs(section) {
  const [labels, values] = await Promise.all(["dt", "dd"].map((tag) => section.locator(tag).allTextContents()));
  return labels.map((label, place) => `${label}: ${values[place]}`);
}

/** Answers the call's question, and gives its lists once the call has ended. */
export async function asked(user, call, reply = "Don't send") {
  const window = await confirmation(user);
  const [changes, others, unshown] = await Promise.all(["#changes", "#others", "#unshown"].map((list) => pairs(window.locator(list))));
  const steps = await window.locator("#action li").allTextContents();
  await answer(user, reply);
  await call;
  return { changes, others, unshown, steps };
}

/** The texts of the newest entries. */
export async function log(user, count = 3) {
  const entries = (await openManager(user, "log")).locator(".entry");
  await expect(entries.first()).toBeVisible();
  return (await entries.allInnerTexts()).slice(0, count).map((text) => text.replaceAll(/\s+/g, " "));
}

/** Accepts whatever is posted there, and gives the bodies. */
export function accepting(site, path) {
  const bodies = [];
  site.route(path, async (request, response) => {
    bodies.push(await body(request));
    response.writeHead(200, { "content-type": "application/json" }).end('{"ok":true}');
  });
  return bodies;
}
