// The dialogs for a finding and for a comment on a document. Each keystroke is saved, and Cancel takes them back.

import { thumbnail } from "../drawings/pictures.js";
import { get, refusalOf, savedEntry, set } from "../matter/entries.js";
import { markOf, setMark } from "../matter/marks.js";
import { callMatter, saveAll } from "../matter/saving.js";
import { suggestionList } from "../matter/suggestions.js";
import { savingTroubles } from "../matter/troubles.js";
import { recording, undoable } from "../matter/undoing.js";
import { openReader } from "../reader/reading.js";
import { Problem } from "../server/problems.js";
import { ask, attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { marked, shortPlace } from "../ui/marking.js";
import { button, failure, notice, segments, select, stamp, textField } from "../ui/parts.js";
import { charting, matterChart, resumeCharting } from "./building.js";
import { cellNotes, statusLabel, withLacking } from "./cells.js";
import { findingOf, isUnchecked, newCitationKey, SOURCES, VERDICTS } from "./findings.js";

/** @import { EntryOf } from "../matter/entries.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { FieldOptions } from "../ui/parts.js" */

/**
 * `body` gets the function with which to change entries.
 * @param {string} id The document. @param {string} title @param {(edit: typeof set) => Child} body
 * @param {{wide: boolean}} [options]
 */
async function editEntries(id, title, body, options) {
  const edits = recording();
  /** @type {typeof set} */
  const edit = (key, value) => edits.during(() => set(key, value));
  const describe = () => [
    // A refused quotation is told beside its field, where it does not move the text that is being typed.
    savingTroubles(({ key, refused }) => key[0] !== "citation" || !refused),
    markOf(id) !== "relevant" &&
      notice(
        `${id} was taken out ${stamp(savedEntry(["mark", id]))}. What you write is kept, but is not in the report.`,
        button("Put it back", () => setMark({ id }, "relevant")),
      ),
    body(edit),
  ];
  if ((await ask(title, describe, ["Cancel", "Done"], options)) === "Cancel" && edits.hasAny())
    undoable("Your changes in the dialog are taken back.", edits.takeBack);
}

/** @param {Api.Column} column @param {Api.Element} element @param {string} rowName @param {Api.Cell} cell */
export function reviewCell(column, element, rowName, cell) {
  const about = /** @type {const} */ ([column.id, rowName]);
  const quote = cell.passage ?? cell.nearest;
  return editEntries(
    column.id,
    `${element.label} in ${column.id}`,
    (edit) => {
      const { verdict, remark, citations, changed } = findingOf(...about);
      /** @param {Api.Values["citation"]} citation */
      const cite = (citation) => edit(newCitationKey(...about), citation);
      const read = () =>
        openReader(column, { piece: quote?.piece, quote: quote?.text, claim: element.text, onCite: cite });
      const { chart, row_names = [] } = charting.state ?? {};
      const latest = chart?.documents.find(({ id }) => id === column.id)?.cells[row_names.indexOf(rowName)];
      const isCited = citations.some(({ value }) => value.passage === quote?.text);
      return [
        h("p.prose", withLacking(element.text, cell)),
        h(
          "section.machine",
          { tabindex: -1 },
          h("div.heading", h("h3", cell.passage || !quote ? "Suggestion" : "Nearest passage"), statusLabel(cell)),
          quote && h("blockquote", h("b.location", shortPlace(quote.location)), " ", marked(quote.text, quote.matches)),
          cellNotes(cell),
          h(
            "div.marks",
            button("Open the full text", read),
            quote &&
              button("Cite this passage", () => cite({ location: quote.location, passage: quote.text }), "", {
                disabled: isCited,
              }),
          ),
        ),
        suggestionList(([, id, element]) => id === column.id && element === rowName, { open: true }),
        h("div.heading", h("h3", "Your finding"), changed?.at && h("small", `Changed ${stamp(changed)}`)),
        segments("Verdict", VERDICTS, verdict ?? "", (value) => edit(["verdict", ...about], value)),
        citations.map((citation, i) => citationFields(citation, i + 1, edit, latest)),
        h(
          "div.tools",
          button("Type a citation", () => cite({ location: "", passage: "" }), "link"),
        ),
        textField("Comment", remark, (text) => edit(["remark", ...about], text), { tag: "textarea", rows: 2 }),
      ];
    },
    { wide: true },
  );
}

/** @param {EntryOf<"citation">} entry @param {number} number @param {typeof set} edit @param {Api.Cell} [cell] */
function citationFields({ key, value }, number, edit, cell) {
  const { source, ...cited } = value;
  const refusal = refusalOf(key);
  /** @param {string} label @param {"location" | "passage"} name @param {FieldOptions} options */
  const field = (label, name, options) =>
    textField(label, value[name], (text) => edit(key, { ...value, [name]: text }), options);
  return h(
    "div.citation.with-tool",
    { key: key[3], role: "group", "aria-label": `Citation ${number}` },
    field("Where it stands", "location", { placeholder: "[0042], or column 3, lines 10–24" }),
    button("Remove", () => undoable("The citation is removed.", () => edit(key, null)), "link"),
    value.sheet && h("div.cited-sheet", { style: { rotate: `${value.turn ?? 0}deg` } }, thumbnail(key[1], value.sheet)),
    field(value.sheet ? "What it shows" : "Passage", "passage", { tag: "textarea.prose", rows: 2 }),
    !value.sheet &&
      h(
        "div.tools",
        select(SOURCES, source ?? "", (source) => edit(key, source ? { ...cited, source } : cited), {
          "aria-label": "What the passage is",
        }),
        isUnchecked(value, cell) && [
          h("small", "This quotation is unchecked."),
          button("Check it", () => check(key, value), "link"),
        ],
      ),
    refusal && failure({ message: `Not saved. ${refusal}` }),
  );
}

/**
 * The server checks each quotation that it is sent.
 * @param {Api.Key<"citation">} key @param {Api.Values["citation"]} value
 */
function check(key, value) {
  return attempt("The quotation is still unchecked", async () => {
    await saveAll();
    await callMatter("change", { changes: [{ key, value }] });
    const cells = (await matterChart()).chart.documents.find(({ id }) => id === key[1])?.cells;
    if (cells?.some((cell) => isUnchecked(value, cell)))
      throw new Problem("The store's text of the document does not have it. Correct it, or say what it is.");
    resumeCharting();
  });
}

/** @param {Api.Column} column */
export function commentOn({ id, title, art_note, note }) {
  return editEntries(id, id, (edit) => [
    h("p.prose", title),
    [art_note, note].map((line) => line && h("p.hint", line)),
    textField("Comment", get("comment", id), (text) => edit(["comment", id], text), {
      tag: "textarea",
      rows: 4,
      autofocus: true,
    }),
  ]);
}
