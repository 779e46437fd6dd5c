// Citing from the reader: the selection, the paragraph that the user is at, or a drawing sheet.

import { matterChart } from "../chart/building.js";
import { newCitationKey } from "../chart/findings.js";
import { get, isSuggested, set } from "../matter/entries.js";
import { markOf, setMark } from "../matter/marks.js";
import { undoable } from "../matter/undoing.js";
import { hasClaim } from "../search/subject.js";
import { ask, attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { withoutStars } from "../ui/marking.js";
import { button } from "../ui/parts.js";
import { article, reading } from "./reading.js";
import { selectedPassage } from "./text.js";

/** @import { Reading } from "./reading.js" */

/** The row that was cited for last, which is offered first the next time. @type {string | undefined} */
let lastRow;

document.addEventListener("selectionchange", () => {
  const selected = reading && selectedPassage(article());
  if (!reading || !(selected || reading.selected)) return;
  reading.selected = selected;
  redraw();
});

/** @param {Reading} reading @returns {Api.Values["citation"] | undefined} */
function passageAt({ selected, paragraph }) {
  const location = paragraph?.getAttribute("data-place");
  return selected ?? (location ? { location, passage: paragraph?.textContent?.trim() ?? "" } : undefined);
}

/** @param {Reading} reading */
export function citeButton(reading) {
  const place = withoutStars(passageAt(reading)?.location ?? "");
  const label = reading.selected ? "Cite the selection" : `Cite ${place.length > 16 ? "this paragraph" : place}`;
  return button(label.trim(), () => citePassage(reading), reading.onCite ? "primary" : "toggle", {
    key: "cite",
    disabled: !place,
    title: place ? `${place} (C)` : "Click a paragraph, or select its words",
  });
}

/** @param {Reading} reading */
export function citePassage(reading) {
  const passage = passageAt(reading);
  if (passage) cite(reading, passage);
}

/** @param {Reading} reading @param {Api.Values["citation"]} citation */
export async function cite({ document, text, onCite, dialog }, citation) {
  if (onCite) {
    onCite(citation);
    return dialog?.close();
  }
  const id = text?.id ?? document.id;
  const state = hasClaim() ? await attempt("The claim's elements cannot be listed", matterChart) : null;
  if (state === undefined) return;
  const rows = state?.row_names ?? [];
  let chosen = rows.find((name) => name === lastRow) ?? rows[0] ?? "";
  /** @param {string} name @param {string} label @param {string} words */
  const choice = (name, label, words) =>
    h(
      "label.check",
      { key: name },
      h("input", {
        type: "radio",
        name: "row",
        checked: name === chosen,
        autofocus: name === chosen,
        onchange: () => (chosen = name),
      }),
      h("b.label", label),
      h("span", words),
    );
  const body = () => [
    citation.passage && h("blockquote.clipped", citation.passage),
    h(
      "fieldset.choices",
      h("legend", "For which element?"),
      state?.chart.elements.map(({ label, text }, i) => choice(rows[i], label, text)),
      choice(
        "",
        "",
        citation.sheet ? "None: only name it in my comment" : "None: add it to my comment on the document",
      ),
    ),
  ];
  if (
    (await ask(`Cite ${withoutStars(citation.location)} of ${id}`, body, ["Cancel", "Cite"], { wide: true })) !== "Cite"
  )
    return;
  lastRow = chosen;
  undoable(`${citation.location} is cited, and ${id} is marked relevant.`, () => {
    if (markOf(id) !== "relevant" || isSuggested("mark", id)) setMark({ ...document, id }, "relevant");
    const line = citation.passage ? `${citation.location}: “${citation.passage}”` : citation.location;
    if (chosen) set(newCitationKey(id, chosen), citation);
    else set(["comment", id], [get("comment", id), line].filter(Boolean).join("\n"));
  });
}
