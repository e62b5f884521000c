#!/usr/bin/env node
// Passes one command to the stage whose socket lies beside this file. It is plain JavaScript, so that it starts fast.

import { request } from "node:http";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const words = process.argv.slice(2);
const input = ["call", "write"].includes(words[0]) && !process.stdin.isTTY ? await text(process.stdin) : "";

request({ socketPath: fileURLToPath(new URL("socket", import.meta.url)), method: "POST", agent: false }, async (response) => {
  console.log(await text(response));
  process.exitCode = response.statusCode === 200 ? 0 : 1;
}).on("error", ({ message }) => {
  console.error(`The stage does not answer: ${message}`);
  process.exitCode = 1;
}).end(JSON.stringify({ words, input }));
