// Findings whose element is no longer in the chart. They are kept until the user moves or deletes them.

import { undoable } from "../matter/undoing.js";
import { h } from "../ui/dom.js";
import { button, count } from "../ui/parts.js";
import { deleteFinding, findingOf, findingSummary, moveFinding } from "./findings.js";

/** @param {string} text */
const wordsOf = (text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));

/**
 * The element that shares the most words with this text, as the first choice in the menu.
 * @param {string} text @param {Api.Element[]} elements
 */
function nearest(text, elements) {
  const words = wordsOf(text);
  /** @param {Api.Element} element */
  const share = (element) => words.intersection(wordsOf(element.text)).size / words.union(wordsOf(element.text)).size;
  return elements.reduce((best, element) => (share(element) > share(best) ? element : best));
}

/** @param {Api.MatterChart} state */
export function unplacedFindings({ unplaced, row_names, chart: { elements } }) {
  /** @param {[string, string]} finding */
  function row([id, text]) {
    const summary = findingSummary(findingOf(id, text));
    const likeliest = nearest(text, elements);
    /** @param {Api.Element} element @param {number} i */
    const option = (element, i) =>
      h(
        "option",
        { value: row_names[i], selected: element === likeliest },
        `${element.label} ${element.text.slice(0, 60)}`,
      );
    /** @param {Event & {target: {elements: {target: HTMLSelectElement}}}} event */
    function onsubmit(event) {
      event.preventDefault();
      const to = event.target.elements.target.value;
      undoable(`The finding on ${id} is moved to ${elements[row_names.indexOf(to)].label}.`, () =>
        moveFinding(id, text, to),
      );
    }
    const remove = () => undoable(`The finding on ${id} is deleted.`, () => deleteFinding(id, text));
    return (
      summary &&
      h(
        "li",
        { key: `${id} ${text}` },
        h("div", h("p", h("b", id), " ", h("span.prose", text)), summary),
        h(
          "form.actions",
          { onsubmit },
          h("select", { name: "target", "aria-label": "Move it to" }, elements.map(option)),
          h("button", "Move"),
          button("Delete", remove, "link"),
        ),
      )
    );
  }
  const rows = unplaced.map(row).filter(Boolean);
  return (
    rows.length > 0 &&
    h(
      "details.notice.unplaced",
      { open: true },
      h("summary", `${count(rows.length, "finding")} on wording that is not in this chart: say where each belongs`),
      h("ul.rows", rows),
    )
  );
}
