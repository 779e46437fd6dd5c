// What an assistant has written into the matter, for a person to confirm or reject.

import { openReader } from "../reader/reading.js";
import { h } from "../ui/dom.js";
import { button, capitalised, count } from "../ui/parts.js";
import { isSuggested, set, suggestedEntries } from "./entries.js";
import { nameOf, textOf } from "./troubles.js";
import { undoable } from "./undoing.js";

/** @type {string[]} */
const ON_A_DOCUMENT = ["mark", "category", "comment", "verdict", "remark", "citation"];

/** @param {Api.Entry[]} entries */
function confirm(entries) {
  for (const { key, value } of entries) set(/** @type {Api.Key} */ (key), value);
}

/** @param {Api.Entry[]} entries */
function reject(entries) {
  const what = entries[1] ? count(entries.length, "suggestion") : nameOf(/** @type {Api.Key} */ (entries[0].key));
  undoable(`Rejected: ${what}.`, () => entries.forEach(({ key }) => set(/** @type {Api.Key} */ (key), null)));
}

/** @param {string[][]} keys */
export const suggestedBadge = (...keys) =>
  keys.some((key) => isSuggested(...key)) &&
  h("span.badge.suggested", { title: "An assistant wrote this. No person has confirmed it." }, "suggested");

/** @param {Api.Entry} entry */
function row(entry) {
  const key = /** @type {Api.Key} */ (entry.key);
  const [kind, id, element] = key;
  return h(
    "li",
    { key: key.join() },
    h("div", h("small", capitalised(nameOf(key)), element && `, for “${element}”`), h("p.prose", textOf(entry.value))),
    ON_A_DOCUMENT.includes(kind) &&
      button("Read", () => openReader({ id }, { quote: Object(entry.value).passage, claim: element }), "link"),
    button("Reject", () => reject([entry]), "toggle"),
    button("Confirm", () => confirm([entry]), "toggle"),
  );
}

/** @param {(key: string[]) => boolean} [isWanted] */
export function suggestionList(isWanted = () => true, { open = false } = {}) {
  const entries = suggestedEntries().filter(({ key }) => isWanted(key));
  return (
    entries.length > 0 &&
    h(
      "details.notice.suggestions",
      { open, tabindex: -1 },
      h("summary", `An assistant has made ${count(entries.length, "suggestion")} that no person has confirmed`),
      h("ul.rows", entries.map(row)),
      entries.length > 1 &&
        h(
          "div.actions",
          button(`Reject all ${entries.length}`, () => reject(entries), "toggle", { key: "none" }),
          button(`Confirm all ${entries.length}`, () => confirm(entries), "toggle", { key: "all" }),
        ),
    )
  );
}
