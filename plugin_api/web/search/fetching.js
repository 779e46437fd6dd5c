// Getting a publication that the store lacks. An office learns the number, so it takes a click, and the operator's leave.

import { call } from "../server/api.js";
import { me } from "../server/me.js";
import { asProblem, Problem } from "../server/problems.js";
import { offerRemedy } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { button, count } from "../ui/parts.js";
import { refine } from "./running.js";

/** @typedef {Api.Reply<"fetch">["results"][number]} Fetched */

const AT_ONCE = 5;
const DISCLOSURE = "The patent offices learn which numbers you ask for, and nothing else.";
/** A paper's reference is no number. */
const NUMBER = /^[A-Z]{2}[A-Z]{0,2}\d[\dA-Z]*$/;

/** By number. Null while it is on its way. @type {Map<string, Fetched | Problem | null>} */
const outcomes = new Map();

/** @param {string} number */
function hasCome(number) {
  const outcome = outcomes.get(number);
  return Boolean(outcome && "id" in outcome && outcome.id);
}

/** @param {string[]} numbers */
async function fetchNumbers(numbers) {
  for (const number of numbers) outcomes.set(number, null);
  for (let start = 0; start < numbers.length; start += AT_ONCE) {
    redraw();
    const some = numbers.slice(start, start + AT_ONCE);
    const reply = await call("fetch", { numbers: some }).catch(asProblem);
    if (reply instanceof Problem) {
      for (const number of numbers.slice(start)) outcomes.set(number, reply);
      break;
    }
    some.forEach((number, i) => outcomes.set(number, reply.results[i]));
  }
  redraw();
}

/** @param {string} number */
function outcomeOf(number) {
  const outcome = outcomes.get(number);
  if (outcome === undefined) return null;
  if (!outcome) return "Asking the offices…";
  if (outcome instanceof Problem) return outcome.message;
  return [outcome.id && `Got ${outcome.got.join(", ")}.`, outcome.problem, outcome.note].filter(Boolean).join(" ");
}

/**
 * For an error that names a number which the store lacks. `then` repeats what failed.
 * @param {Problem} error @param {() => unknown} then
 */
export const fetchOffer = ({ fetchable: number }, then) => (number ? offer(number, `Get ${number}`, then) : null);

/** For a stored record that lacks a part. @param {string} id @param {string} part @param {() => unknown} then */
export const partOffer = (id, part, then) => NUMBER.test(id) && offer(id, `Get ${part}`, then, "toggle");

/** @param {string} number @param {string} label @param {() => unknown} then */
function offer(number, label, then, kind = "primary") {
  async function get() {
    await fetchNumbers([number]);
    if (hasCome(number)) then();
  }
  return (
    me.may_fetch &&
    h(
      "div.fetch-offer",
      button(label, get, kind, { disabled: outcomes.get(number) === null }),
      h("small", { role: "status" }, outcomeOf(number) ?? DISCLOSURE),
    )
  );
}

offerRemedy(fetchOffer);

/** @param {string} title @param {string[]} ids What the store lacks. */
export function lackingList(title, ids, open = false) {
  const numbers = me.may_fetch ? ids.filter((id) => NUMBER.test(id)) : [];
  const toGet = numbers.filter((number) => outcomes.get(number) !== null && !hasCome(number));
  /** @param {string} id */
  const row = (id) =>
    h(
      "li",
      { key: id },
      h("span", id),
      toGet.includes(id) && button("Get", () => fetchNumbers([id]), "link", { "aria-label": `Get ${id}` }),
      h("small", outcomeOf(id)),
    );
  return h(
    "details.lacking-list",
    { open, tabindex: -1 },
    h("summary", title),
    h(
      "div.actions",
      toGet.length > 1 && button(`Get ${count(toGet.length, "publication")}`, () => fetchNumbers(toGet), "toggle"),
      numbers.some(hasCome) && button("Search again", () => refine({}), "toggle"),
      h("small", me.may_fetch ? DISCLOSURE : "Whoever runs this server can get them with claimrank fetch patent."),
    ),
    h("ul", ids.map(row)),
  );
}
