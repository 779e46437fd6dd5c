// The patent whose claim is searched: its priority chain, its relatives, and what it cites that the store lacks.

import { openReader } from "../reader/reading.js";
import { h } from "../ui/dom.js";
import { artBadge, button, count } from "../ui/parts.js";
import { lackingList } from "./fetching.js";
import { walks } from "./walks.js";

/** @param {Api.SearchedPatent} patent @param {string | null} before The date that the search used. */
export function searchedPatent(patent, before) {
  const { id, title, filed, filings, relatives, cited_not_in_store } = patent;
  /** @type {typeof filings} */
  const steps = [...filings, { date: filed, role: "filed", number: id }];
  if (before && !steps.some(({ date }) => date === before)) steps.push({ date: before, role: "your date", number: "" });
  const used = steps.findLast(({ date }) => before && date === before);
  /** @param {(typeof filings)[number]} filing */
  const step = (filing) =>
    h(
      filing === used ? "li.used" : "li",
      h("b", filing.date ?? "no date"),
      h("span", filing.number),
      h("span", filing.role),
      filing === used && h("em", "searched up to here"),
    );
  /** @param {(typeof relatives)[number]} member */
  const relative = (member) =>
    h(
      "li",
      member.in_store ? button(member.id, () => openReader(member), "link") : member.id,
      " ",
      artBadge(member),
      " ",
      member.art_note,
      !member.in_store && " It is not in the store.",
    );
  steps.sort((a, b) => (a.date ?? "9").localeCompare(b.date ?? "9"));
  return h(
    "details.subject",
    { key: id },
    h(
      "summary",
      h("b", id),
      relatives.length > 0 && h("span.badge.earlier-filed", `${count(relatives.length, "relative")} may be art`),
      patent.priority && h("span", `Priority ${patent.priority}`),
      filed && h("span", `Filed ${filed}`),
      cited_not_in_store.length > 0 && h("span", `${cited_not_in_store.length} cited, not stored`),
    ),
    h(
      "h3",
      button(title || id, () => openReader(patent), "link"),
    ),
    h("ol.chain", { "aria-label": "Priority chain" }, steps.map(step)),
    relatives.length > 0 && [
      h("p", `Its own family is not ranked, but ${count(relatives.length, "relative")} may count against it:`),
      h("ul", relatives.map(relative)),
    ],
    cited_not_in_store.length > 0 &&
      lackingList(`The store lacks ${count(cited_not_in_store.length, "document")} that it cites`, cited_not_in_store),
    h("div.tools", walks(patent)),
  );
}
