// Writes that leave by a less usual way, which Sending must hold too.
import { expect, test } from "../../support";
import { body, json, told } from "../saves/small-jobs";
import { answer } from "../ui/screens";
import { setSending } from "./writes";

test("never holds a link with a token to another origin", async ({ user, site, newSite, agent, open }) => {
  const admin = await newSite(); await user.switchOn(admin.origin);
  admin.page("Trashed", { path: "/post.php" });
  await setSending(user, site, "never"); await setSending(user, admin, "never");
  await open(`<a href="${admin.origin}/post.php?action=trash&_wpnonce=1f">Trash</a>`);
  await told(agent, "browser_click", { text: "Trash" });
  expect(admin.requests.filter((r) => r.includes("trash"))).toEqual([]);
});

const LINK = "/post.php?action=trash&_wpnonce=1f";

for (const [name, attrs, tool, params] of [
  ["browser_download", "", "browser_download", { url: LINK }],
  ["a Control click", "", "browser_click", { text: "Trash", modifiers: ["Control"] }],
  ["a middle click", "", "browser_click", { text: "Trash", button: "middle" }],
  ["target=_blank", "target=_blank", "browser_click", { text: "Trash" }],
  ["download attribute", "download", "browser_click", { text: "Trash" }],
]) {
  test(`never holds a link with a token that is opened by ${name}`, async ({ user, site, agent, open }) => {
    site.page("Trashed", { path: "/post.php" });
    await setSending(user, site, "never");
    await open(`<a ${attrs} href="${LINK}">Trash</a>`);
    expect(await told(agent, tool, params)).toMatch(/^Sending blocked/);
    expect(site.requests.filter((r) => r.includes("trash"))).toEqual([]);
  });
}

test("letting Preview through does not free Publish, where a script sends the form", async ({ user, site, agent, open }) => {
  const bodies = [];
  site.route("/posts", async (request, response) => { bodies.push(await body(request)); json(response, { ok: true }); });
  await setSending(user, site, "ask");
  await open(`<form method=post action=/posts onsubmit="event.preventDefault();fetch(this.action,{method:'POST',body:new URLSearchParams(new FormData(this,event.submitter))})"><input name=text value=Hello><button name=preview value=1>Preview</button><button name=commit value=Publish>Publish</button></form>`);
  await Promise.all([agent.call("browser_click", { text: "Preview" }), answer(user, "If this only searches or previews, always let it through")]);
  await setSending(user, site, "never");
  await told(agent, "browser_click", { text: "Publish" });
  expect(bodies).toEqual(["text=Hello&preview=1"]);
});

test("never holds an autosave whose one field holds the form, after the user has clicked", async ({ user, site, agent, open }) => {
  await setSending(user, site, "never");
  const page = await open(`<label>Note <input id=note></label><p>Elsewhere</p>
    <script>var save = () => fetch("/ajax", { method: "POST", body: new URLSearchParams({ data: "note=" + encodeURIComponent(note.value) }) }).then(() => "went", () => "held")</script>`);
  await agent.call("browser_type", { label: "Note", text: "Not for you" });
  await page.getByText("Elsewhere").click();
  expect(await page.evaluate("new Promise((resolve) => setTimeout(resolve, 300)).then(save)")).toBe("held");
});

test("never holds the address of a blocked link when it is opened by itself", async ({ user, site, agent, open }) => {
  site.page("Gone", { path: "/delete" });
  await setSending(user, site, "never");
  await open(`<a href="/delete?id=7&token=1f">Delete</a>`);
  expect(await told(agent, "browser_click", { text: "Delete" })).toMatch(/^Sending blocked/);
  await told(agent, "browser_tabs", { op: "open", url: site.origin + "/delete?id=7&token=1f" });
  expect(site.requests.filter((r) => r.includes("delete"))).toEqual([]);
});
