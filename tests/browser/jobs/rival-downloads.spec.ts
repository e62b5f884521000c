// Two tabs post to one address, and each gets another file.
import { readFileSync } from "node:fs";
import { expect, test } from "../../support";
import { body } from "../saves/small-jobs";

test.use({ ownBrowser: { seesDownloads: true } });

for (const [pages, query, files] of [["two pages", (id) => `?${id}`, ["who=0", "who=1"]], ["one page", () => "", ["unverified", "unverified"]]]) {
  test(`no client gets another's file, from ${pages}`, async ({ user, site, newAgent }) => {
    const waiting = [];
    site.route("/export", async (request, response) => {
      const sent = await body(request);
      waiting.push(() => response.writeHead(200, { "content-disposition": "attachment; filename=all.csv" }).end(sent));
      if (waiting.length === 2) for (const answer of waiting) answer();
    });
    const [agents, url] = [[await newAgent(), await newAgent()], site.page("<form method=post action=/export><input name=who aria-label=Who><button>Export</button></form>")];
    for (const [id, agent] of agents.entries()) {
      await agent.call("browser_tabs", { op: "open", url: url + query(id) });
      await agent.call("browser_type", { label: "Who", text: `${id}` });
    }
    const results = await user.unwatched(() => Promise.all(agents.map((agent) => agent.call("browser_click", { text: "Export" }))));
    expect(results.map(({ download, unverified }) => (download ? readFileSync(download.path, "utf8") : unverified && "unverified"))).toEqual(files);
  });
}
