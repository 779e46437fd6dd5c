// The user's own findings: a verdict on a cell, and a category for a document. Each keystroke is saved.

import { assessmentKey, refreshPairs, reviewKey } from "./chart.js";
import { ask, button, h, marked } from "./dom.js";
import { openReader } from "./reader.js";
import { redraw, save, setMark, state } from "./state.js";

const VERDICTS = { "": "Unchecked", disclosed: "Disclosed", "partly disclosed": "Partly", "not disclosed": "Not disclosed" };
const CATEGORIES = { "": "None", X: "X: alone", Y: "Y: combined", A: "A: background" };

function editor(collection, key) {
  const get = (name) => state[collection][key]?.[name];
  function set(changes) {
    state[collection][key] = { ...state[collection][key], ...changes };
    save();
  }
  const text = (label, name, tag, attributes = {}) =>
    h("label.field", h("span", label), h(tag, { name, value: get(name) ?? "", oninput: ({ target }) => set({ [name]: target.value }), ...attributes }));
  const choice = (label, name, options) =>
    h("fieldset.segmented", h("legend.offscreen", label),
      Object.entries(options).map(([value, caption]) => {
        const checked = (get(name) ?? "") === value;
        const onchange = () => set({ [name]: value || null });
        return h("label", h("input", { type: "radio", name, checked, autofocus: checked, onchange }), h("span", caption));
      }));
  return { set, text, choice };
}

export async function reviewCell(column, element) {
  const { passage, nearest, reason, alternatives } = column.cells[state.chart.elements.indexOf(element)];
  const quote = passage ?? nearest;
  const { set, text, choice } = editor("reviews", reviewKey(column, element));

  function adopt({ target }) {
    const adopted = { location: quote.location, passage: quote.text };
    set(adopted);
    for (const [name, value] of Object.entries(adopted)) target.form.elements[name].value = value;
  }
  const caption = passage ? "Machine suggestion" : reason ? `Not assessed: ${reason}` : `Not found${quote ? "; this came nearest" : ""}`;
  await ask(`${element.label} in ${column.id}`, [
    h("p.prose", element.text),
    h("section.machine",
      h("h3", caption),
      quote && h("blockquote", h("b.location", quote.location), " ", marked(quote.text, quote.matches)),
      alternatives.length > 0 && h("p.hint", `Alternative met: ${alternatives.join("; ")}`),
      h("div.marks",
        button("Open the full text", () => openReader(column.id, { piece: quote?.piece, claim: element.text })),
        quote && button("Cite this passage", adopt))),
    h("h3", "Your finding"),
    choice("Verdict", "verdict", VERDICTS),
    text("Where it stands", "location", "input", { placeholder: "[0042], or column 3, lines 10–24" }),
    text("Passage", "passage", "textarea.prose", { rows: 3 }),
    text("Comment", "comment", "textarea", { rows: 2 }),
  ], "Done", { cancel: null, wide: true });
  redraw();
  refreshPairs();
}

export async function assess(column) {
  const { text, choice } = editor("assessments", assessmentKey(column));
  const drop = ({ target }) => {
    target.form.requestSubmit();
    state.chart.documents = state.chart.documents.filter(({ id }) => id !== column.id);
    setMark(column.id, "seen");
    refreshPairs();
  };
  await ask(column.id, [
    h("p.prose", column.title),
    [column.art_note, column.note].map((note) => note && h("p.hint", note)),
    choice("Category", "category", CATEGORIES),
    text("Comment", "comment", "textarea", { rows: 3 }),
    button("Take it out of the chart", drop, "link"),
  ], "Done", { cancel: null });
  redraw();
}
