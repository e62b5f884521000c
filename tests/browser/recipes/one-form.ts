// A job of one form that posts to /send, recorded by one fill.
import { record, told } from "../saves/small-jobs";

export const form = (fields, after = "") =>
  `<form id=f onsubmit="fetch('/send', { method: 'POST', body: new URLSearchParams(new FormData(this)) }); ${after}; return false">${fields}<button>Send</button></form>`;
export const run = (agent, more) => told(agent, "browser_recipe", { op: "run", name: "job", ...more });
export const recordFill = (agent, url, fields) =>
  record(agent, url, () => agent.call("browser_fill", { fields, submit: "Send" }), Object.fromEntries(Object.entries(fields).map(([label, value]) => [label.toLowerCase(), value])));
export const SUBJECT = "<label>Subject <input name=subject></label>";

/** A group of radio buttons or boxes called More, whose values are ids from 1. */
export const group = (type, labels) =>
  `<fieldset><legend>More</legend>${labels.map((label, place) => `<label><input type=${type} name=more value=${place + 1}>${label}</label>`).join("")}</fieldset>`;
