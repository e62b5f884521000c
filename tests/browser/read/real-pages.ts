// Real pages from an installed package, and how much of one a read holds. The benchmark shares these.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const RUST_PAGES = {
  "Book chapter": "book/ch04-01-what-is-ownership.html",
  "Operator tables": "book/appendix-02-operators.html",
  "Platform tables": "rustc/platform-support.html",
  "Link index": "std/all.html",
  "Language reference": "reference/items/traits.html",
  "API page": "std/collections/struct.HashMap.html",
  "Source listing": "src/alloc/string.rs.html",
};

/** The folder of Rust's HTML documentation, of any installed toolchain. */
export function rustDocs() {
  const toolchains = join(process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"), "toolchains");
  const others = existsSync(toolchains) ? readdirSync(toolchains).map((name) => join(toolchains, name)) : [];
  const sysroot = execFileSync("rustc", ["--print", "sysroot"], { encoding: "utf8" }).trim();
  const folders = [sysroot, ...others].map((root) => join(root, "share/doc/rust/html"));
  return folders.find((folder) => existsSync(join(folder, "std/all.html")));
}

/** Chinese has no spaces, so each of its characters counts as a word. */
const words = (text) => text.toLowerCase().match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}])+/gu) ?? [];

/** The share of the words of `shown` that `read` holds, each as often as it is shown. */
export function shareOfWords(shown, read) {
  const left = new Map();
  for (const word of words(read.replaceAll(/\\[nt\\]/g, " "))) left.set(word, (left.get(word) ?? 0) + 1);
  const wanted = words(shown);
  return wanted.filter((word) => left.get(word) > 0 && left.set(word, left.get(word) - 1)).length / wanted.length;
}
