// The patent whose claim is searched: its priority chain, its relatives, and what it cites that the store lacks.

import { openReader } from "../reader/reader.js";
import { h } from "../ui/dom.js";
import { artBadge, button, count } from "../ui/parts.js";
import { walks } from "./walks.js";

const FEW_RELATIVES = 3;

/** @param {Api.SearchedPatent} patent */
export function searchedPatent(patent) {
  const { id, title, filed, filings, relatives, cited_not_in_store } = patent;
  /** @type {typeof filings} */
  const steps = [...filings, { date: filed, role: "filed", number: id }];
  /** @param {(typeof filings)[number]} filing */
  const step = ({ date, role, number }) => h("li", h("b", date ?? "no date"), h("span", number), h("span", role));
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
  return h(
    "section.subject",
    { key: id },
    h(
      "h3",
      button(id, () => openReader(patent), "link"),
      " ",
      h("span", title),
    ),
    h("ol.chain", { "aria-label": "Priority chain" }, steps.map(step)),
    relatives.length > 0 &&
      h(
        "details",
        { key: "relatives", open: relatives.length <= FEW_RELATIVES },
        h("summary", `Its own family is not ranked, but ${count(relatives.length, "relative")} may count against it`),
        h("ul", relatives.map(relative)),
      ),
    cited_not_in_store.length > 0 &&
      h(
        "details",
        h("summary", `The store lacks ${count(cited_not_in_store.length, "document")} that it cites`),
        h(
          "ul",
          cited_not_in_store.map((cited) => h("li", cited)),
        ),
      ),
    h("div.tools", walks(patent)),
  );
}
