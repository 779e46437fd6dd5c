// A document's people and dates, for a hit and for the reader.

import { h } from "../ui/dom.js";

const MOST_NAMES = 3;

/** @param {string[]} list */
function names(list) {
  const more = list.length - MOST_NAMES;
  return more > 1 ? `${list.slice(0, MOST_NAMES).join("; ")} and ${more} more` : list.join("; ");
}

/** @param {Pick<Api.Document, "applicants">} document */
export function people({ applicants = [] }) {
  return applicants.length > 0 && h("span.people", { title: applicants.join("; ") }, names(applicants));
}

/** @param {Api.Document} document */
export function dates({ published, filed, priority, family = [], inventors = [] }) {
  /** @param {string} name @param {string | null} [value] @param {string} [title] */
  const item = (name, value, title) => value && h("div", { title }, h("dt", name), h("dd", value));
  const members = family.map(({ id, art }) => (art && art !== "published" ? `${id} (${art})` : id));
  return h(
    "dl.dates",
    published !== undefined && item("Published", published ?? "unknown"),
    item("Filed", filed),
    item("Priority", priority),
    item("Inventors", names(inventors), inventors.join("; ")),
    item("Also", names(members), members.join("; ")),
  );
}
