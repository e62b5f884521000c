// A cell means what a person sees in the field, however the form sends that.
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { record } from "../saves/small-jobs";
import { form, group, recordFill, run, SUBJECT } from "./one-form";

const SIZES = ["XS", "4", "6"];
const list = (labels) => `<label>More <select name=more>${labels.map((label, place) => `<option value=${place + 1}>${label}`).join("")}</select></label>`;

for (const [kind, field] of [["short list", list(SIZES)], ["long list", list([...SIZES, ...Array(40).fill("other")])], ["group", group("radio", SIZES)]])
  test(`a cell is not taken for an option's hidden value, in a ${kind}`, async ({ site, agent }) => {
    const got = accepting(site, "/send");
    await recordFill(agent, site.page(form(SUBJECT + field)), { Subject: "First", More: "XS" });
    expect(await run(agent, { rows: [{ subject: "Ada", more: "4" }, { subject: "Bo", more: "3" }] })).toMatch(/row 2.*Option not found/);
    expect(got.slice(1)).toEqual(["subject=Ada&more=2"]);
  });

test("a group that has no name of its own takes each of its choices", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const url = site.page(form(`${SUBJECT}<div id=terms><label><input type=radio name=terms value=1>Cash</label> <label><input type=radio name=terms value=2>Thirty days</label></div>`));
  await record(agent, url, () => agent.call("browser_fill", { fields: [{ selector: "#terms", value: "Cash" }], submit: "Send" }), { terms: "Cash" });
  expect(await run(agent, { rows: [{ terms: "Thirty days" }] })).toContain('"done":1');
  expect(got.slice(1)).toEqual(["subject=&terms=2"]);
});

test("a long list that was recorded by a hidden value takes those", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  await recordFill(agent, site.page(form(SUBJECT + list(Array.from({ length: 40 }, (_, place) => `Room ${place + 100}`)))), { Subject: "First", More: "17" });
  expect(await run(agent, { rows: [{ subject: "Ada", more: "23" }] })).toContain('"done":1');
  expect(got.slice(1)).toEqual(["subject=Ada&more=23"]);
});

test("a date and time is done however the recording spelled it", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  await recordFill(agent, site.page(form("<label>When <input name=when type=datetime-local></label>")), { When: "2031-01-02T10:00" });
  expect(await run(agent, { rows: [{ when: "2031-05-05 09:30" }] })).toContain('"done":1');
  expect(got[1]).toBe("when=2031-05-05T09%3A30");
});

test("a line break for a field of one line is named before any row runs", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  await recordFill(agent, site.page(form(`${SUBJECT}<label>More <textarea name=more></textarea></label>`)), { Subject: "First", More: "One text" });
  const rows = [{ subject: "Alpha", more: "Two\nlines" }, { subject: "Two\nlines", more: "" }];
  expect(await run(agent, { rows })).toContain('"subject" has a line break');
  expect(got).toHaveLength(1);
  expect(await run(agent, { rows: rows.slice(0, 1) })).toContain('"done":1');
  expect(got[1]).toBe("subject=Alpha&more=Two%0Alines");
});
