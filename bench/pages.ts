// The real pages that are measured: Rust's documentation, and saved pages of other sites where there are any.

import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { RUST_PAGES, rustDocs } from "../tests/browser/read/real-pages";
import { ROOT } from "../tests/support/paths";
import { check } from "./measure";

const SAVED = process.env.WU_BROWSER_PAGES ?? join(ROOT, "../shared/pages");
const WITHOUT_WASM = { "content-security-policy": "script-src 'self' 'unsafe-inline'" };

/**
 * Those whose name holds `wanted`. `tab` is a page of Playwright's, which says what each shows.
 * A site where one page forbids wasm gets none on any page, so `strictSite` serves those apart.
 */
export async function realPages({ site, strictSite }, tab, wanted = "") {
  const docs = rustDocs();
  check(docs, "the real pages are Rust's documentation. Install it: rustup component add rust-docs");
  const [open, guarded] = [site.folder("/docs/", docs), strictSite.folder("/docs/", docs, WITHOUT_WASM)];
  const saved = existsSync(SAVED) ? readdirSync(SAVED).filter((name) => name.endsWith(".html")) : [];
  const pages = [
    ...Object.entries(RUST_PAGES).map(([kind, path]) => ({ kind, url: open + path, urlWithoutWasm: guarded + path })),
    ...saved.map((name) => ({ kind: basename(name, ".html"), url: site.folder("/saved/", SAVED) + name })),
  ].filter(({ kind }) => new RegExp(wanted, "i").test(kind));
  check(pages.length > 0, `no page's name holds ${wanted}`);
  for (const page of pages) {
    await tab.goto(page.url);
    [page.shown, page.elements] = await tab.evaluate(() => {
      const elements = document.querySelectorAll("*").length;
      // `innerText` has every option of a closed list, which shows only the chosen one.
      for (const option of document.querySelectorAll("select:not([multiple], [size]) option:not(:checked)")) option.remove();
      return [document.body.innerText, elements];
    });
  }
  await tab.goto(site.page("<p>Start</p>"));
  return pages;
}
