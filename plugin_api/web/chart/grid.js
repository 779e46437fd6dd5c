// The grid: elements down the side, and documents across the top.

import { get, isSuggested, lastChanged } from "../matter/entries.js";
import { categoryButtons, setMark } from "../matter/marks.js";
import { suggestedBadge } from "../matter/suggestions.js";
import { openReader } from "../reader/reading.js";
import { textBadge } from "../search/badges.js";
import { h, unlessChanged } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { marked, shortPlace } from "../ui/marking.js";
import { artBadge, button, stamp } from "../ui/parts.js";
import { cellNotes, statusKind, statusLabel } from "./cells.js";
import { findingOf, findingSummary } from "./findings.js";
import { commentOn, reviewCell } from "./review.js";

/** @type {Record<string, number[]>} */
const STEPS = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

/** The row and column of the one cell that the Tab key stops at. The arrow keys reach the others. */
let stop = [0, 0];

/** @param {number} index @param {unknown[]} list */
const clamp = (index, list) => Math.max(0, Math.min(index, list.length - 1));

/** @param {Api.Chart} chart @param {string[]} rowNames */
export function grid({ claims, elements, documents }, rowNames) {
  stop = [clamp(stop[0], elements), clamp(stop[1], documents)];

  /** @param {KeyboardEvent & {target: Element, currentTarget: Element}} event */
  function onkeydown(event) {
    const step = STEPS[event.key];
    if (!step || event.altKey || !event.target.matches(".cell")) return;
    event.preventDefault();
    const row = event.currentTarget.querySelectorAll("tr.element")[clamp(stop[0] + step[0], elements)];
    row.querySelectorAll("button")[clamp(stop[1] + step[1], documents)].focus();
  }
  const hasSeveralClaims = elements.some((element) => element.claim !== elements[0].claim);
  /** @param {Api.Element} element @param {number} i */
  const row = (element, i) => [
    hasSeveralClaims && element.claim !== elements[i - 1]?.claim && claimHeading(element, documents.length),
    h(
      "tr.element",
      { key: element.label },
      h(
        "th",
        { scope: "row" },
        h("b.label", element.label),
        element.known && h("span.badge", "known part"),
        h("p", element.text),
      ),
      documents.map((column, j) => h("td", { key: column.id }, cell(column, element, rowNames[i], [i, j]))),
    ),
  ];
  const claimText = claims.map(({ text }) => text).join("\n");
  return h(
    "div.scroller",
    { role: "region", "aria-label": "Elements against documents", tabindex: -1 },
    h(
      "table.grid",
      h(
        "thead",
        h(
          "tr",
          h("th", { scope: "col" }, h("small", "Element")),
          documents.map((column) => columnHead(column, rowNames, claimText)),
        ),
      ),
      h("tbody", { onkeydown }, elements.map(row)),
    ),
  );
}

/** @param {Api.Element} element @param {number} columns */
function claimHeading({ claim, depends_on }, columns) {
  return h(
    "tr.claim-heading",
    { key: `claim ${claim}` },
    h("th", { scope: "rowgroup" }, h("b", `Claim ${claim}`), depends_on && ` adds to claim ${depends_on}`),
    columns > 0 && h("td", { colspan: columns }),
  );
}

/** @param {Api.Column} column @param {string[]} rowNames @param {string} claim */
function columnHead(column, rowNames, claim) {
  const found = column.cells.filter(({ status }) => status === "found").length;
  const confirmed = rowNames.filter(
    (name) => get("verdict", column.id, name) === "disclosed" && !isSuggested("verdict", column.id, name),
  ).length;
  const comment = get("comment", column.id);
  const assessed = lastChanged(["mark", "category", "comment"].map((kind) => [kind, column.id]));
  return h(
    "th",
    { scope: "col", key: column.id },
    h(
      "p.identity",
      button(column.id, () => openReader(column, { claim }), "link"),
      artBadge(column),
      textBadge(column),
      suggestedBadge(["mark", column.id], ["category", column.id]),
    ),
    h("p.title", { title: column.title }, column.title),
    h("div.tally", categoryButtons(column), h("small", `${found} found · ${confirmed} confirmed`)),
    h(
      "div.tools",
      h("small", column.published ?? "No date"),
      button("Comment", () => commentOn(column), "link", { "aria-label": `Comment on ${column.id}` }),
      button("Take out", () => setMark(column, "seen"), "link", {
        "aria-label": `Take out ${column.id}`,
        title: "Its findings are kept",
      }),
    ),
    comment && h("p.comment", { title: comment }, comment),
    assessed?.by && h("small.assessed", `Assessed ${stamp(assessed)}`),
  );
}

/** @param {Api.Column} column @param {Api.Element} element @param {string} rowName @param {number[]} place */
function cell(column, element, rowName, place) {
  const cell = column.cells[place[0]];
  const { passage } = cell;
  /** @param {{target: Element}} event */
  function onfocus({ target }) {
    // The browser leaves a cell where it is if a part of it shows, even under the column of elements.
    if (target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
    stop = place;
    redraw();
  }
  const attributes = {
    type: "button",
    tabindex: `${place}` === `${stop}` ? 0 : -1,
    onfocus,
    onclick: () => reviewCell(column, element, rowName, cell),
  };
  return h(
    `button.cell.${statusKind(cell.status)}`,
    attributes,
    h("span.offscreen", `Review ${element.label} in ${column.id}. `),
    unlessChanged(cell, [], () => [
      statusLabel(cell),
      passage &&
        h("span.quote", h("b.location", shortPlace(passage.location)), " ", marked(passage.text, passage.matches)),
      cellNotes(cell),
    ]),
    findingSummary(findingOf(column.id, rowName), cell),
  );
}
