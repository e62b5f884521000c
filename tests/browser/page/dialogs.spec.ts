// Dialogs, pop-ups and downloads that an action leads to.

import { expect, test } from "../../support";
import { buttonPage, GO, shown } from "./helpers";

test("a confirm is accepted, dismissed, or fails the call that gave no answer", { tag: "@quick" }, async ({ open, agent }) => {
  const page = await open(buttonPage("show(confirm('Delete it?'))"));
  const { dialogs } = await agent.call("browser_click", { ...GO, dialog: "accept" });
  expect([dialogs, await shown(page)]).toEqual([[{ type: "confirm", message: "Delete it?", answer: "accepted" }], "true"]);
  expect((await agent.call("browser_click", { ...GO, dialog: "dismiss" })).dialogs).toMatchObject([{ answer: "dismissed" }]);
  expect(await shown(page)).toBe("false");
  await page.evaluate("show('')");
  expect(await agent.fails("browser_click", GO)).toMatch(/^Dialog dismissed: "Delete it\?"/);
  expect(await shown(page)).toBe("false");
});

test("a prompt gets promptText or its own suggestion, and an alert needs no answer", async ({ open, agent }) => {
  const page = await open(buttonPage("show(JSON.stringify(prompt('Name?', 'Guest')))", "out.onclick = () => setTimeout(alert, 100, 'Saved')"));
  for (const [answer, given] of [[{ promptText: "Ana" }, '"Ana"'], [{ promptText: "" }, '""'], [{}, '"Guest"'], [{ dialog: "dismiss" }, "null"]]) {
    await agent.call("browser_click", { ...GO, dialog: "accept", ...answer });
    expect(await shown(page)).toBe(given);
  }
  expect((await agent.call("browser_click", { selector: "#out" })).dialogs).toMatchObject([{ type: "alert", message: "Saved" }]);
});

test("outside calls a dialog is the user's", async ({ open, agent }) => {
  const page = await open(buttonPage("show(confirm('Delete it?'))"));
  await agent.call("browser_click", { ...GO, dialog: "dismiss" });
  page.once("dialog", (dialog) => dialog.accept());
  await page.click("#go");
  expect(await shown(page)).toBe("true");
});

test("a dialog in another frame of the site does not block", async ({ open, agent, site }) => {
  const page = await open(`${buttonPage("show(frames[0].confirm('Inside?'))")}<iframe src="${site.page("<p>Frame")}"></iframe>`);
  expect((await agent.call("browser_click", { ...GO, dialog: "accept" })).dialogs).toMatchObject([{ message: "Inside?" }]);
  expect(await shown(page)).toBe("true");
});

test("dialogs before and after a navigation are both reported", async ({ open, agent, site }) => {
  const done = site.page("<script>alert('Deleted')</script><title>Done</title>");
  const page = await open(`<a id="go" href="${done}" onclick="return confirm('Sure?')">Delete</a>`);
  expect(await agent.call("browser_click", { ...GO, dialog: "accept" })).toMatchObject({
    title: "Done",
    dialogs: [{ message: "Sure?" }, { message: "Deleted" }],
  });
  expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
});

test("a leave-page prompt fails the call by name", async ({ open, agent, site }) => {
  const page = await open(`<input><a id="go" href="${site.page("<p>Next")}">Next</a>
    <script>addEventListener("beforeunload", (event) => event.preventDefault())</script>`);
  await page.click("input");
  const prompt = page.waitForEvent("dialog");
  expect(await agent.fails("browser_click", GO)).toContain("leave-page prompt");
  await (await prompt).dismiss();
  expect((await agent.call("browser_info")).url).toBe(page.url());
});

for (const features of ["", "noopener"]) {
  test(`a blocked window.open(url, "_blank", "${features}") fails with its address`, async ({ open, agent, site }) => {
    await open(buttonPage(`window.open("/help", "_blank", "${features}")`));
    expect(await agent.fails("browser_click", GO)).toMatch(new RegExp(`^Popup blocked: ${site.origin}/help.*allow pop-ups`));
  });
}

test.describe("where pop-ups are allowed", () => {
  test.use({ ownBrowser: { args: ["--disable-popup-blocking"] } });

  test("the tab that opened is reported", async ({ open, agent, site, user }) => {
    const url = site.page("<p>Help");
    await open(buttonPage(`window.open("${url}")`));
    expect((await agent.call("browser_click", GO)).opened).toMatchObject({ tab: expect.any(Number), url });
    await user.pageAt(url);
  });
});

test("downloads are told, and a link to another program changes nothing", async ({ open, agent, site }) => {
  const url = site.file("/report.csv", "a,b", { "content-disposition": "attachment" });
  const save = "Object.assign(document.createElement('a'), { href: URL.createObjectURL(new Blob(['a'])), download: 'notes.txt' }).click()";
  await open(`${buttonPage(save)}<a href="${url}">Report</a> <a href="wu-test:nobody">Call</a>`);
  expect((await agent.call("browser_click", GO)).download).toMatchObject({ filename: "notes.txt" });
  expect(await agent.call("browser_click", { text: "Report" })).toMatchObject({ download: { url }, unverified: true });
  expect(await agent.call("browser_click", { text: "Call" })).not.toHaveProperty("download");
});
