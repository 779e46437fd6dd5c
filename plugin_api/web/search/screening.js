// Going through the hits by keyboard: one key for the next document, and one to mark it.

import { markOf, setMark, toggleCategory, toggleMark } from "../matter/marks.js";
import { keepInTab } from "../matter/tab_storage.js";
import { closeReader, openReader } from "../reader/reading.js";
import { address } from "../ui/address.js";
import { ask } from "../ui/dialogs.js";
import { byId, h } from "../ui/dom.js";
import { drawNow } from "../ui/drawing.js";
import { onKeys, topDialog } from "../ui/keys.js";
import { announce } from "../ui/parts.js";
import { latest, PAGE, turnPage } from "./running.js";
import { shown } from "./shown.js";

const LAYOUT = "claimrank.layout";
const KEYS = {
  "J  K": "The next and the previous document, across pages",
  R: "Relevant, or no longer so",
  S: "Seen, and on to the next",
  "X  Y  A  P  E": "A category",
  "N  Shift+N": "The next and the previous marked word",
  "/": "Find in the text",
  "↓  ↑": "The next and the previous paragraph",
  C: "Cite the selection, or else that paragraph",
  "→  ←": "The next and the previous drawing sheet",
  "T  +  −": "Turn the sheet; zoom in and out",
  F: "Give the reader the whole window, and back",
  Escape: "From the form to the hits; close the reader",
  "Ctrl+Z": "Undo the last removal",
};

/** @type {"list" | "cards"} */
export let layout = localStorage.getItem(LAYOUT) === "cards" ? "cards" : "list";

/** @param {"list" | "cards"} chosen */
export function setLayout(chosen) {
  layout = chosen;
  localStorage.setItem(LAYOUT, chosen);
  drawNow();
  lineOf(address.document)?.scrollIntoView({ block: "nearest" });
}

export function showKeys() {
  /** @param {[string, string]} entry */
  const row = ([keys, effect]) =>
    h(
      "tr",
      h(
        "td",
        keys.split("  ").map((key) => h("kbd", key)),
      ),
      h("td", effect),
    );
  return ask("Keys", h("table.listing.keys", h("tbody", Object.entries(KEYS).map(row))), ["Close"]);
}

/** @param {string | null} [id] */
export const lineOf = (id) => document.querySelector(`.hit[data-id="${CSS.escape(id ?? "")}"]`);

/** @param {string | null} [id] */
export function focusLine(id) {
  if (id) keepInTab({ line: id });
  lineOf(id)?.querySelector("h3")?.querySelector("button")?.focus({ preventScroll: true });
  lineOf(id)?.scrollIntoView({ block: "nearest" });
}

const hits = () => shown().result?.hits ?? [];
const focusedId = () => document.activeElement?.closest(".hit")?.getAttribute("data-id");
/** The document that the keys work on. */
const currentId = () => address.document ?? focusedId();

/** Whether there is a hit after the current one or, with -1, before it. @param {number} step */
export function canStep(step) {
  const { request, result } = shown();
  const place = hits().findIndex(({ id }) => id === currentId());
  return Boolean(hits()[place + step] ?? (step > 0 ? result?.has_more : request?.offset));
}

/** @param {number} step 1 or -1. */
export async function stepThroughHits(step, opens = layout === "list" || Boolean(address.document)) {
  const place = hits().findIndex(({ id }) => id === currentId());
  let next = place < 0 ? hits().at(0) : hits()[place + step];
  if (!next && latest?.running) return announce("The search is still running");
  if (!next && canStep(step)) {
    const start = shown().request?.offset ?? 0;
    const hasArrived = await turnPage(step > 0 ? start + hits().length : Math.max(0, start - PAGE));
    next = hasArrived && address.view === "search" ? hits().at(step > 0 ? 0 : -1) : undefined;
  }
  if (!next) return announce("No further hit");
  if (opens) openReader(next);
  else focusLine(next.id);
}

/**
 * A key that is held down marks once.
 * @param {(document: Api.Document) => unknown} mark @returns {(event: KeyboardEvent) => unknown}
 */
const marking = (mark) => (event) => {
  const id = currentId();
  if (!id || event.repeat) return false;
  mark(hits().find((hit) => hit.id === id) ?? { id });
  announce(`${id}: ${markOf(id) ?? "not marked"}`);
};

/** @param {number} step */
function stepInList(step) {
  if (!document.activeElement?.closest("#results")) return false;
  stepThroughHits(step, Boolean(address.document));
}

function escape() {
  if (document.activeElement?.closest("form")) {
    if (hits().length) focusLine(address.document ?? hits()[0].id);
    else byId("results").focus();
  } else if (address.document) closeReader();
}

onKeys(() => address.view === "search" && byId("results") && !topDialog(), {
  j: () => stepThroughHits(1),
  k: () => stepThroughHits(-1),
  arrowdown: () => stepInList(1),
  arrowup: () => stepInList(-1),
  r: marking((document) => toggleMark(document, "relevant")),
  s: marking((document) => {
    if (!markOf(document.id)) setMark(document, "seen");
    stepThroughHits(1);
  }),
  ...Object.fromEntries(
    /** @type {const} */ (["X", "Y", "A", "P", "E"]).map((category) => [
      category.toLowerCase(),
      marking((document) => toggleCategory(document, category)),
    ]),
  ),
  "?": showKeys,
  escape,
});
