// The History view: the matter's numbered searches, to show again, combine, watch and put in the report.

import { withTitles } from "../classes/titles.js";
import { eraseEntry } from "../matter/actions.js";
import { all, get, set } from "../matter/entries.js";
import { conditionInWords, splitKeywords } from "../search/narrowing.js";
import { searchFor, showSearch, totalInWords } from "../search/running.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { blank, button, checkbox, count, moment, textField, viewHeading } from "../ui/parts.js";
import { checkButton, newHitList, watchedDate } from "./watch.js";

/** @import { EntryOf } from "../matter/entries.js" */
/** @import { Child } from "../ui/dom.js" */

const COLUMNS = ["Search", "Asked for", "Documents", "Run at", "In report", "Watch", "Combine", ""];

let combination = "";

/** @param {EntryOf<"search">} entry */
const numberOf = ({ key }) => Number(key[1].slice(1));

/** @param {string} text */
function setCombination(text) {
  combination = text;
  redraw();
}

function combiner() {
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    searchFor({ query: combination });
  }
  return h(
    "form.combine",
    { onsubmit },
    textField("Combine searches", combination, setCombination, {
      tag: "input.code",
      placeholder: "S1 AND S2 NOT S3",
      required: true,
      hint: "A keyword search stands for all its matches, and a ranked one for the hits that it has shown.",
    }),
    h("button.primary", "Run"),
  );
}

/** @param {EntryOf<"search">} entry */
function row({ key: [, name], value: search }) {
  const { claim, query, filters, request, final, hits } = search;
  const { query: typed, narrowed } = splitKeywords(request?.query ?? query);
  // A claim shares a word with nearly every record. Its search stands for the hits that it has shown.
  const isRanked = claim && request;
  /** @param {string} operator */
  const add = (operator) => setCombination(combination.trim() ? `${combination.trim()} ${operator} ${name}` : name);
  const effect = "Its claim, keywords, hits and watch are erased, for everyone. Marks and findings stay.";
  const erase = () => eraseEntry(["search", name], `Delete ${name}?`, effect);
  const operators = combination.trim() ? ["AND", "OR", "NOT"] : ["Add"];
  /** @param {number} column @param {Child[]} content */
  const cell = (column, ...content) => h("td", { "data-column": COLUMNS[column] }, content);
  return h(
    "tr",
    { key: name },
    h(
      "th",
      { scope: "row" },
      button(name, () => showSearch(name), "link.search-name", { title: "Show its hits", disabled: !request }),
    ),
    h(
      "td.asked",
      claim && h("p.clipped.prose", { title: claim }, request?.patent && h("b", `${request.patent}: `), claim),
      h(
        "p.terms",
        typed && h("code", typed),
        narrowed.map((condition) => h("span", conditionInWords(condition))),
        filters.map((filter) => h("span", withTitles(filter))),
      ),
    ),
    cell(
      2,
      isRanked ? `${count(hits.length, "document")} listed` : totalInWords(search),
      !final && h("p.note", "Not finished"),
    ),
    cell(3, moment(search.at), search.by && h("p.hint", search.by)),
    cell(
      4,
      checkbox("", get("in_report", name) ?? true, (on) => set(["in_report", name], on), {
        "aria-label": `${name} in the report`,
      }),
    ),
    cell(
      5,
      checkbox("", get("watched", name), (on) => set(["watched", name], on), {
        "aria-label": `Watch ${name}`,
        disabled: !request,
      }),
      get("watched", name) && request && h("p.hint", watchedDate(request) ?? "any date"),
    ),
    h(
      "td.operators",
      { tabindex: -1 },
      request &&
        operators.map((operator) =>
          button(operator, () => add(operator), "chip", { "aria-label": `${operator} ${name}` }),
        ),
    ),
    h("td.delete", button("Delete", erase, "link", { "aria-label": `Delete ${name}` })),
  );
}

export function historyView() {
  const searches = all("search").sort((a, b) => numberOf(b) - numberOf(a));
  return h(
    "main.sheet.narrow",
    { key: "history", tabindex: -1 },
    viewHeading(
      "Search history",
      "Every search of this matter, the latest first. A number opens its hits.",
      checkButton(),
    ),
    newHitList(),
    searches.length
      ? [
          combiner(),
          h(
            "table.listing.history",
            h(
              "thead",
              h(
                "tr",
                COLUMNS.map((name) => h("th", { scope: "col" }, name)),
              ),
            ),
            h("tbody", searches.map(row)),
          ),
        ]
      : blank("No searches yet", h("p", "Each search that you run gets a number here.")),
  );
}
