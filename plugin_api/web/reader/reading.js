// Which document is being read, and where. In the Search view it stands beside the list; elsewhere in a dialog.

import { sheetsOf } from "../drawings/pictures.js";
import { showFigure } from "../drawings/viewer.js";
import { tabStorage } from "../matter/tab_storage.js";
import { focusLine, lineOf } from "../search/screening.js";
import { shown, shownRequest } from "../search/shown.js";
import { call } from "../server/api.js";
import { asProblem } from "../server/problems.js";
import { address, go } from "../ui/address.js";
import { showDialog } from "../ui/dialogs.js";
import { drawNow, redraw } from "../ui/drawing.js";
import { topDialog } from "../ui/keys.js";
import { countConcepts, forgetMatches } from "./finding.js";
import { goToPassage } from "./place.js";
import { reader } from "./reader.js";

/** @import { Problem } from "../server/problems.js" */
/** @import { Viewer } from "../drawings/viewer.js" */

/**
 * @typedef {object} ReaderOptions
 * @property {number | null} [piece] Where the reader opens. A hit opens at its best passage.
 * @property {string} [quote] Words to open at, in place of the piece's start.
 * @property {string | null} [claim] Its words are marked, as are those of `query`.
 * @property {string | null} [query]
 * @property {(citation: Api.Values["citation"]) => void} [onCite] Gets what is cited, where the element is known.
 */
/**
 * `search` is the list beside which it was opened. `paragraph` is the one that the user is at.
 * @typedef {ReaderOptions & {document: Api.Document, search?: string | null, dialog?: HTMLDialogElement,
 *   text?: Api.FullText, viewer?: Viewer, error?: Problem, counts?: number[], paragraph?: Element,
 *   selected?: Api.Values["citation"] | null}} Reading
 */

/** @type {Reading | null} */
export let reading = null;

/** The next hit's text, which is asked for early. @type {{key: string, text: Promise<Api.FullText>} | null} */
let ahead = null;

let isReloading = Boolean(address.search);

export const article = () => document.querySelector(".reader article");

/** @param {string} id */
export const hitOf = (id) => shown().result?.hits.find((hit) => hit.id === id);

/** @param {Api.Document} document @param {ReaderOptions} [options] */
export function openReader(document, options = {}) {
  if (reading?.text && reading.document.id === document.id && article()) {
    Object.assign(reading, reading.dialog ? options : { ...besideList(document), ...options });
    drawNow();
    goToPassage(reading);
  } else if (address.view !== "search" || topDialog()) {
    start({ ...options, document, dialog: reading?.dialog ?? openDialog() });
  } else {
    start({ ...besideList(document), ...options });
    go({ document: document.id }, { replace: Boolean(address.document) });
    lineOf(document.id)?.scrollIntoView({ block: "nearest" });
    focusText();
  }
}

export function closeReader() {
  const id = address.document;
  if (reading?.dialog) return reading.dialog.close();
  go({ document: null });
  focusLine(id);
}

/** Reads the document that the address names, as after Back or a reload. With none, a reload ends at the same hit. */
export function followAddress() {
  const { result, error } = shown();
  const id = address.document;
  if (reading?.dialog || (reading?.document.id === id && reading.search === address.search)) return;
  reading = null;
  if (result && isReloading) {
    isReloading = false;
    if (!id) queueMicrotask(() => focusLine(tabStorage.line));
  }
  if (!id || (address.search && !result && !error)) return;
  start(besideList({ id }));
  queueMicrotask(() => lineOf(id)?.scrollIntoView({ block: "nearest" }));
}

/** @param {Api.Document} document @returns {Reading} */
function besideList(document) {
  const [hit, claims] = [hitOf(document.id), shown().result?.claims];
  const claim = claims?.find(({ number }) => number === hit?.claim_number) ?? claims?.[0];
  const [passage] = hit?.passages ?? [];
  return {
    document: hit ?? document,
    search: address.search,
    claim: claim?.text,
    query: shownRequest()?.query,
    piece: passage?.piece,
    quote: passage?.excerpt.replace(/^… /, ""),
  };
}

function openDialog() {
  const { dialog, closed } = showDialog("drawer", "Full text", () => reading?.dialog && reader(reading));
  // A selection that merely ends outside the dialog also makes a click there.
  let pressedOutside = false;
  dialog.addEventListener("pointerdown", ({ target }) => (pressedOutside = target === dialog));
  dialog.addEventListener("click", ({ target }) => target === dialog && pressedOutside && dialog.close());
  closed.then(() => reading?.dialog === dialog && (reading = null));
  return dialog;
}

export function focusText() {
  /** @type {HTMLElement | null} */ (article())?.focus({ preventScroll: true });
}

/** @param {Reading} of */
function textOf({ document, claim, query }) {
  const request = { id: document.id, claim, query, matter: address.matter };
  const key = JSON.stringify(request);
  return { key, text: ahead?.key === key ? ahead.text : call("text", request) };
}

/** @param {Reading} current */
export async function start(current) {
  reading = current;
  forgetMatches();
  redraw();
  const { id } = current.document;
  const asked = textOf(current).text;
  ahead = null;
  try {
    const [text, sheets] = await Promise.all([asked, sheetsOf(id)]);
    Object.assign(current, {
      text,
      viewer: sheets.length ? { id: text.id, sheets, number: 1, turn: 0, zoom: 1 } : undefined,
    });
  } catch (error) {
    current.error = asProblem(error);
  }
  if (reading !== current) return;
  drawNow();
  if (current.dialog) focusText();
  goToPassage(current);
  countConcepts(current);
  /** @type {HTMLElement | null | undefined} */
  const figure = current.paragraph?.querySelector(".figure");
  if (current.viewer && figure) showFigure(current.viewer, figure.dataset.figure ?? "");
  const hits = current.dialog ? [] : (shown().result?.hits ?? []);
  const next = hits[hits.findIndex((hit) => hit.id === id) + 1];
  ahead = next ? textOf(besideList(next)) : null;
  ahead?.text.catch(() => (ahead = null));
}
