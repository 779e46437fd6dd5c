// The dialogs for a finding and for a comment on a document. Each keystroke is saved, and Cancel takes them back.

import { get, same, set } from "../matter/entries.js";
import { savingTroubles } from "../matter/troubles.js";
import { openReader } from "../reader/reader.js";
import { ask } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, marked, segments, textField } from "../ui/parts.js";
import { cellNotes, statusLabel } from "./cells.js";
import { findingOf, newCitationKey, VERDICTS } from "./findings.js";

/** @import { EntryOf } from "../matter/entries.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { FieldOptions } from "../ui/parts.js" */

/**
 * `body` gets the function with which to change entries.
 * @param {string} title @param {(edit: typeof set) => Child} body @param {{wide: boolean}} [options]
 */
async function editEntries(title, body, options) {
  /** @type {Map<string, {key: Api.Key, before: unknown, after: unknown}>} */
  const edits = new Map();
  /** @type {typeof set} */
  function edit(key, value) {
    const last = edits.get(key.join("\n"));
    // What another tab has written since is what Cancel must go back to.
    const before = last && same(last.after, get(...key)) ? last.before : get(...key);
    set(key, value);
    edits.set(key.join("\n"), { key, before, after: get(...key) });
  }
  if ((await ask(title, () => [savingTroubles(), body(edit)], ["Cancel", "Done"], options)) !== "Cancel") return;
  for (const { key, before, after } of edits.values()) if (same(after, get(...key))) set(key, before);
}

/** @param {Api.Column} column @param {Api.Element} element @param {Api.Cell} cell */
export function reviewCell(column, element, cell) {
  const about = /** @type {const} */ ([column.id, element.text]);
  const quote = cell.passage ?? cell.nearest;
  return editEntries(
    `${element.label} in ${column.id}`,
    (edit) => {
      const { verdict, remark, citations } = findingOf(...about);
      /** @param {Api.Values["citation"]} citation */
      const cite = (citation) => edit(newCitationKey(...about), citation);
      const read = () =>
        openReader(column, { piece: quote?.piece, quote: quote?.text, claim: element.text, onCite: cite });
      const isCited = citations.some(({ value }) => value.passage === quote?.text);
      return [
        h("p.prose", element.text),
        h(
          "section.machine",
          { tabindex: -1 },
          h("div.heading", h("h3", cell.passage || !quote ? "Suggestion" : "Nearest passage"), statusLabel(cell)),
          quote && h("blockquote", h("b.location", quote.location), " ", marked(quote.text, quote.matches)),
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
        h("h3", "Your finding"),
        segments("Verdict", VERDICTS, verdict ?? "", (value) => edit(["verdict", ...about], value)),
        citations.map((citation, i) => citationFields(citation, i + 1, edit)),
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

/** @param {EntryOf<"citation">} entry @param {number} number @param {typeof set} edit */
function citationFields({ key, value }, number, edit) {
  /** @param {string} label @param {keyof typeof value} name @param {FieldOptions} options */
  const field = (label, name, options) =>
    textField(label, value[name], (text) => edit(key, { ...value, [name]: text }), options);
  return h(
    "div.citation.with-tool",
    { key: key[3], role: "group", "aria-label": `Citation ${number}` },
    field("Where it stands", "location", { placeholder: "[0042], or column 3, lines 10–24" }),
    button("Remove", () => edit(key, null), "link"),
    field("Passage", "passage", { tag: "textarea.prose", rows: 2 }),
  );
}

/** @param {Api.Column} column */
export function commentOn({ id, title, art_note, note }) {
  return editEntries(id, (edit) => [
    h("p.prose", title),
    [art_note, note].map((line) => line && h("p.hint", line)),
    textField("Comment", get("comment", id), (text) => edit(["comment", id], text), {
      tag: "textarea",
      rows: 4,
      autofocus: true,
    }),
  ]);
}
