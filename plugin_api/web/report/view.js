// The Report view: what goes to the client, and the files that hold it.

import { all, get } from "../matter/entries.js";
import { CATEGORIES, categoryButtons, idsMarked, setMark } from "../matter/marks.js";
import { suggestedBadge, suggestionList } from "../matter/suggestions.js";
import { entryField, nameAndClient } from "../matter/view.js";
import { me } from "../server/me.js";
import { openReader } from "../reader/reading.js";
import { address, go } from "../ui/address.js";
import { h } from "../ui/dom.js";
import { blank, button, count, viewHeading } from "../ui/parts.js";
import { exportButton } from "./exporting.js";

export function reportView() {
  if (!address.matter) {
    const advice = h("p", "A matter starts with its first search or chart.");
    return h("main.sheet", { key: "report", tabindex: -1 }, blank("Nothing to report yet", advice));
  }
  return h(
    "main.sheet.narrow",
    { key: "report", tabindex: -1 },
    viewHeading(
      "Report",
      "The claim, the documents, their charts, the searches, their method and the store's coverage.",
      exportButton("Printable page", "html"),
      exportButton("Word report", "docx", "primary"),
    ),
    suggestionList(),
    h(
      "section.card",
      nameAndClient(),
      entryField("Searcher", ["searcher"], {
        hint: me.has_people && "The report also names each person whose searches, marks or findings are in it.",
      }),
      entryField("Summary", ["summary"], {
        tag: "textarea.prose",
        rows: 4,
        placeholder: "What you found, for the first page.",
        hint: suggestedBadge(["summary"]),
      }),
    ),
    documents(),
    searches(),
    h(
      "section.card",
      h("h3", "Tables"),
      h(
        "div.actions",
        exportButton("Chart as Excel", "xlsx"),
        exportButton("Chart as CSV", "csv"),
        exportButton("Marks as CSV", "marks"),
        exportButton("Searches as CSV", "searches"),
      ),
    ),
  );
}

function documents() {
  /** @param {string} id @returns {Api.Document} */
  const withTitle = (id) => ({ id, title: get("mark", id)?.title });
  const relevant = idsMarked("relevant").map(withTitle);
  /** @param {Api.Document} document */
  const row = (document) =>
    h(
      "li",
      { key: document.id },
      h(
        "div",
        h(
          "h4",
          button(document.id, () => openReader(document), "link"),
          " ",
          document.title,
          " ",
          suggestedBadge(...["mark", "category", "comment"].map((kind) => [kind, document.id])),
        ),
        entryField(`Comment on ${document.id}`, ["comment", document.id], {
          tag: "textarea",
          rows: 1,
          placeholder: "Comment",
        }),
      ),
      categoryButtons(document),
      button("Take out", () => setMark(document, "seen"), "link", { "aria-label": `Take out ${document.id}` }),
    );
  return h(
    "section.card.documents",
    { tabindex: -1 },
    h("h3", count(relevant.length, "relevant document")),
    relevant.length
      ? [
          h("ul.rows", relevant.map(row)),
          h(
            "p.hint",
            Object.entries(CATEGORIES)
              .map((entry) => entry.join(": "))
              .join(" · "),
          ),
        ]
      : h("p.hint", "Mark hits as relevant to list them here."),
  );
}

function searches() {
  const names = all("search").map(({ key }) => key[1]);
  const left = names.filter((name) => get("in_report", name) === false);
  return h(
    "section.card",
    h(
      "div.heading",
      h("h3", count(names.length - left.length, "search", "searches")),
      button("Choose them in the history", () => go({ view: "history" }), "link"),
    ),
    left.length > 0 && h("p.hint", `Left out: ${left.join(", ")}.`),
  );
}
