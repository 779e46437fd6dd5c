// Editing how the claims, or a disclosure, are split into elements. Each claim keeps a split of its own.

import { get, savedEntry, set } from "../matter/entries.js";
import { ensureMatter, matterName } from "../matter/naming.js";
import { undoable } from "../matter/undoing.js";
import { ask, attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { count, notice, textField } from "../ui/parts.js";
import { matterChart } from "./building.js";
import { omittedList } from "./omitted.js";

/** @param {string} text */
const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** @param {string} text */
const flat = (text) => text.replaceAll(/\s+/g, " ");

export async function editElements() {
  const state = (await ensureMatter()) && (await attempt("The claim cannot be split", matterChart));
  if (!state) return;
  const { chart, changed_splits } = state;
  const drafts = [...Map.groupBy(chart.elements, ({ claim }) => claim ?? 1)].map(([claim, elements]) => {
    /** @type {Api.Key<"split">} */
    const key = ["split", `${claim}`];
    const original = elements.map(({ text }) => text).join("\n\n");
    return { claim, key, original, text: original, base: savedEntry(key).revision };
  });
  /** @param {(typeof drafts)[number]} draft */
  const box = (draft) =>
    textField(
      chart.disclosure ? "Features" : `Elements of claim ${draft.claim}`,
      draft.text,
      (text) => {
        draft.text = text;
        redraw();
      },
      {
        tag: "textarea.prose",
        rows: 3,
        autofocus: draft === drafts[0],
        hint: changed_splits.includes(draft.claim) && "The text was reworded after this split was made.",
      },
    );
  const use = chart.disclosure ? "Use these features" : "Use this split";
  const advice =
    "One a line. The chart uses them as you leave them. " +
    (chart.disclosure ? "A search uses the whole text, and what you add here. " : "") +
    "Empty a box to return to the automatic split.";
  const omitted = () => {
    const [draft] = drafts;
    const stillOut = chart.omitted?.filter((text) => !lines(draft.text).includes(text));
    return omittedList(stillOut, (text) => {
      draft.text += `\n\n${text}`;
      redraw();
    });
  };
  const hasTyped = () => drafts.some(({ text, original }) => text !== original);
  const title = chart.disclosure ? "Features of the disclosure" : "Split the claim";
  const own = flat([...chart.claims, ...chart.elements].map(({ text }) => text).join(" "));
  function newWords() {
    const added = drafts.flatMap(({ text }) => lines(text)).filter((line) => !own.includes(flat(line))).length;
    const fate = `The report of “${matterName()}” will print what you save here.`;
    return added > 0 && notice(`Not in the matter's own text: ${count(added, "line")}. ${fate}`);
  }
  const body = () => [h("p.hint", advice), drafts.map(box), newWords(), omitted()];
  if ((await ask(title, body, ["Cancel", use], { wide: true, hasTyped })) !== use) return;
  const edited = drafts.filter(({ claim, text, original }) => text !== original || changed_splits.includes(claim));
  if (!edited.length) return;
  undoable(`The chart has your ${chart.disclosure ? "features" : "split"}.`, () => {
    // With no text of the claim, the server notes today's.
    for (const { key, text, base } of edited) set(key, text.trim() ? { elements: lines(text), claim: "" } : null, base);
  });
}

/**
 * Adds a row to a disclosure's chart. The saved split may be ahead of the chart, after a click just before.
 * @param {Api.Chart} chart @param {string} text
 */
export function putBack(chart, text) {
  const rows = get("split", "1")?.elements ?? chart.elements.map((element) => element.text);
  if (!rows.includes(text)) set(["split", "1"], { elements: [...rows, text], claim: "" });
}

/** @param {number} claim */
export function keepSplit(claim) {
  const split = get("split", `${claim}`);
  if (split) set(["split", `${claim}`], { ...split, claim: "" });
}

/** @param {number} claim */
export const dropSplit = (claim) => set(["split", `${claim}`], null);
