// The user's matters, as the server lists them. Of those that open by link, the browser remembers the ids alone.

import { call } from "../server/api.js";
import { me } from "../server/me.js";
import { asProblem } from "../server/problems.js";
import { address, linkTo } from "../ui/address.js";
import { confirmed } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { onRedraw, redraw } from "../ui/drawing.js";
import { button, count, failure, stamp, textField } from "../ui/parts.js";
import { get } from "./entries.js";

/** @import { Problem } from "../server/problems.js" */

/** @typedef {Api.Reply<"matters/list">["matters"][number]} Listed */

// A key for each matter, so that two tabs never rewrite one list.
const PREFIX = "claimrank.matters.";
const MOST_SHOWN = 50;
const FRESH_MS = 30_000;

let words = "";
/** @type {{matters?: Listed[], error?: Problem}} */
let answer = {};
/**
 * What the answer was asked for.
 * @type {string | null}
 */
let asked = null;
let isDrawn = false;

const knownIds = () =>
  Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => key.slice(PREFIX.length));

/** @param {string | null} matter */
function keep(matter) {
  try {
    localStorage.setItem(PREFIX + matter, "");
  } catch {
    // The storage is full or blocked. The matter's address still opens it.
  }
}

/** The server lists a person's matters. The next person at this browser is not to find what they opened. */
export function remember() {
  if (get("members")) forget(address.matter);
  else if (!me.name) keep(address.matter);
}

/** @param {string | null} matter */
export function forget(matter) {
  localStorage.removeItem(PREFIX + matter);
  refresh();
}

function refresh() {
  asked = null;
  redraw();
}

/** @param {string} sought */
function listed(sought) {
  isDrawn = true;
  const wanted = JSON.stringify([sought, get("name"), get("client")]);
  if (asked !== wanted) {
    asked = wanted;
    call("matters/list", { words: sought, known: knownIds() }, { background: true })
      .catch((error) => ({ error: asProblem(error) }))
      .then((reply) => {
        if (asked === wanted) answer = reply;
        redraw();
      });
  }
  return answer.matters ?? [];
}

/** @param {Listed} one */
async function askToForget({ matter, name }) {
  const effect = "The matter stays on the server, but this browser forgets its address.";
  if (await confirmed(`Take ${name || "this matter"} off the list?`, effect, "Take it off")) forget(matter);
}

/** @param {Listed} one */
function row(one) {
  const name = one.name || "Unnamed matter";
  const facts = [
    one.client,
    one.suggestions > 0 && `${count(one.suggestions, "suggestion")} to confirm`,
    one.problem ?? `changed ${stamp({ at: one.changed, by: one.changed_by })}`,
    me.name && (one.by_link ? "opens by link" : one.owner && one.owner !== me.name && `owner: ${one.owner}`),
  ];
  return h(
    "li",
    { key: one.matter },
    h(
      "div",
      one.matter === address.matter
        ? h("b", name, " (open here)")
        : h("a", { href: linkTo({ matter: one.matter }) }, name),
      h("small", facts.filter(Boolean).join(" · ")),
    ),
    one.new > 0 && h("span.badge.new", count(one.new, "new hit")),
    one.by_link && one.matter !== address.matter && button("Forget", () => askToForget(one), "link"),
  );
}

/** @param {Listed[]} matters */
const rows = (matters) => matters.length > 0 && h("ul.rows.matters", { "aria-label": "Matters" }, matters.map(row));

/** @param {number} most */
export const recentMatters = (most) => rows(listed("").slice(0, most));

export function matterFinder() {
  const matters = listed(words);
  /** @param {string} text */
  function seek(text) {
    words = text;
    redraw();
  }
  return [
    textField("Find a matter", words, seek, {
      maxlength: 500,
      placeholder: "A word of its name, client, claim or notes",
    }),
    answer.error && failure(answer.error, refresh),
    rows(matters.slice(0, MOST_SHOWN)) ||
      (answer.matters && h("p.hint", words ? "No matter of yours has these words." : "You have no matters yet.")),
    matters.length > MOST_SHOWN && h("p.hint", `And ${count(matters.length - MOST_SHOWN, "older one")}. Type a word.`),
  ];
}

// An earlier release kept each matter's name and client here too.
knownIds().forEach(keep);
addEventListener("storage", refresh);
addEventListener("focus", refresh);
setInterval(() => asked && !document.hidden && refresh(), FRESH_MS);
// Whenever the list comes into view again, it is asked for anew.
onRedraw(() => {
  if (!isDrawn) asked = null;
  isDrawn = false;
});
