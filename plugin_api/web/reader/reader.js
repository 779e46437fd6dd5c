// A document's full text, in a drawer over the page. Back closes it.

import { markButtons } from "../matter/marks.js";
import { savingTroubles } from "../matter/troubles.js";
import { drawingLinks, walks } from "../search/walks.js";
import { call } from "../server/api.js";
import { asProblem } from "../server/problems.js";
import { noteOverlay, onBackOrForward } from "../ui/address.js";
import { showDialog } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { drawNow, redraw } from "../ui/drawing.js";
import { announce, artBadge, button, failure } from "../ui/parts.js";
import { dates, people } from "./particulars.js";
import { strip } from "./strip.js";
import { fullText, selectedPassage } from "./text.js";

/** @import { Problem } from "../server/problems.js" */

/**
 * @typedef {object} ReaderOptions
 * @property {number | null} [piece] Where the reader opens.
 * @property {string} [quote] Words to open at, in place of the piece's start.
 * @property {string | null} [claim] Its words are marked, as are those of `query`.
 * @property {string | null} [query]
 * @property {Api.Hit[]} [among] The hits to step through.
 * @property {(citation: Api.Values["citation"]) => void} [onCite] Gets a selected passage.
 */
/**
 * @typedef {{text?: Api.FullText, error?: Problem, match?: string, selected?: Api.Values["citation"] | null}} Progress
 */

const REPEATS = { "data-repeats": true };

/** @type {ReaderOptions & Progress & {document: Api.Document}} */
let reading;
/** @type {HTMLDialogElement | null} */
let drawer = null;

onBackOrForward(() => drawer?.close());

/** @param {Api.Document} document @param {ReaderOptions} [options] */
export async function openReader(document, options = {}) {
  reading = { ...options, document };
  const current = reading;
  if (!drawer) openDrawer();
  redraw();
  try {
    current.text = await call("text", { id: document.id, claim: options.claim, query: options.query });
  } catch (error) {
    current.error = asProblem(error);
  }
  drawNow();
  if (reading !== current || !drawer) return;
  article().focus();
  const opening = options.quote?.slice(0, 60);
  const quoted =
    opening && [...article().querySelectorAll("p")].find((paragraph) => paragraph.textContent?.includes(opening));
  (quoted || article().querySelector(".current"))?.scrollIntoView({ block: "start" });
}

/** The text's element, while the drawer is open. */
const article = () => /** @type {HTMLElement} */ (drawer?.querySelector("article"));

async function openDrawer() {
  const { dialog, closed } = showDialog("reader", "Full text", describe);
  drawer = dialog;
  noteOverlay(true);
  // A selection that merely ends outside the drawer also makes a click there.
  let pressedOutside = false;
  dialog.onpointerdown = ({ target }) => {
    pressedOutside = target === dialog;
  };
  dialog.onclick = ({ target }) => {
    if (target === dialog && pressedOutside) dialog.close();
  };
  await closed;
  drawer = null;
  noteOverlay(false);
}

/** For a search that starts from the reader: closes it, and any dialog that it was opened from. */
function leave() {
  return new Promise((resolve) => {
    for (const dialog of document.querySelectorAll("dialog")) if (dialog !== drawer) dialog.close();
    drawer?.addEventListener("close", resolve);
    drawer?.close();
  });
}

document.addEventListener("selectionchange", () => {
  if (!drawer || !reading.onCite) return;
  reading.selected = selectedPassage(article());
  redraw();
});

/** @param {number} piece */
function goToPiece(piece) {
  reading.piece = piece;
  drawNow();
  article().querySelector(".current")?.scrollIntoView({ block: "start" });
}

/**
 * Goes to the next marked word, or with -1 to the previous one.
 * @param {number} step
 */
function stepThroughMatches(step) {
  const marks = [...article().querySelectorAll("mark")];
  const { top } = (article().querySelector(".current") ?? article()).getBoundingClientRect();
  const last = marks.findIndex((mark) => mark.classList.contains("reached"));
  const first = Math.max(
    0,
    marks.findIndex((mark) => mark.getBoundingClientRect().top >= top),
  );
  const index = (marks.length + (last < 0 ? first + Math.min(step, 0) : last + step)) % marks.length;
  marks[last]?.classList.remove("reached");
  marks[index].classList.add("reached");
  marks[index].scrollIntoView({ block: "center" });
  reading.match = `${index + 1} of ${marks.length}`;
  announce(`Match ${reading.match}: ${marks[index].textContent}`);
  redraw();
}

function describe() {
  const { document, text, error, piece, claim, query } = reading;
  /** @type {Api.Document} */
  const known = { ...text, ...document, title: text?.title ?? document.title };
  const { strip: read = [], pieces } = document;
  const relevant = read
    .filter(([, p]) => p > 0.5)
    .map(([index]) => index)
    .sort((a, b) => a - b);
  return h(
    "div.drawer",
    { tabindex: -1 },
    h(
      "header",
      h(
        "div.heading",
        h(
          "div",
          h("h2", { title: known.title }, known.title || known.id),
          h("p.identity", h("b", known.id), artBadge(known), people(known)),
        ),
        button("Close", () => drawer?.close()),
      ),
      savingTroubles(),
      h("div.foot", pieces && read.length > 0 && strip({ strip: read, pieces }, goToPiece), finders(relevant)),
    ),
    h(
      "article",
      { key: document.id, tabindex: 0, "aria-label": "Text" },
      text && h("div.front", dates(known), h("div.tools", walks(known, leave), drawingLinks(known))),
      text
        ? fullText(text, relevant, piece)
        : error
          ? failure(error, () => openReader(document, { piece, claim, query }))
          : h("p.hint", "Loading the text…"),
    ),
    h("footer", reading.onCite ? citing() : [otherHits(), markButtons(known)]),
  );
}

/** @param {number[]} relevant */
function finders(relevant) {
  const nextPiece = () => goToPiece(relevant.find((index) => index > (reading.piece ?? -1)) ?? relevant[0]);
  return h(
    "div.marks",
    relevant.length > 0 && button("Next relevant piece", nextPiece, "toggle", REPEATS),
    Boolean(reading.text?.matches.length) && [
      button("Previous match", () => stepThroughMatches(-1), "toggle", REPEATS),
      button("Next match", () => stepThroughMatches(1), "toggle", REPEATS),
      reading.match && h("small", reading.match),
    ],
  );
}

function otherHits() {
  const { document, claim, query, among = [] } = reading;
  /** @param {string} label @param {Api.Hit} hit */
  function step(label, hit) {
    return button(label, () => openReader(hit, { claim, query, among, piece: hit.passages[0]?.piece }), "toggle", {
      ...REPEATS,
      disabled: !hit,
    });
  }
  const place = among.findIndex((hit) => hit === document);
  return h(
    "div.marks",
    { key: "hits" },
    among.length > 1 && [step("Previous hit", among[place - 1]), step("Next hit", among[place + 1])],
  );
}

function citing() {
  function cite() {
    if (reading.selected) reading.onCite?.(reading.selected);
    drawer?.close();
  }
  return [
    h("small", reading.selected?.location ?? "Select a passage to cite it for this element."),
    button("Cite the selection", cite, "primary", { disabled: !reading.selected }),
  ];
}
