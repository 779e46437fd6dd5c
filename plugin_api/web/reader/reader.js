// The reader: a document's particulars, text and drawings, and what can be done with it.

import { drawingKeys, showFigure, viewer } from "../drawings/viewer.js";
import { markButtons } from "../matter/marks.js";
import { suggestionList } from "../matter/suggestions.js";
import { savingTroubles } from "../matter/troubles.js";
import { closeness, reasons, scores } from "../search/assessment.js";
import { badges } from "../search/badges.js";
import { coverButton, coverList } from "../search/cover.js";
import { fetchOffer, partOffer } from "../search/fetching.js";
import { englishRelative } from "../search/language.js";
import { canStep, stepThroughHits } from "../search/screening.js";
import { shown } from "../search/shown.js";
import { classWalks, outsideLinks, walks } from "../search/walks.js";
import { address } from "../ui/address.js";
import { byId, h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { onKeys, topDialog } from "../ui/keys.js";
import { button, failure, iconButton } from "../ui/parts.js";
import { cite, citeButton, citePassage } from "./citing.js";
import { findBox, legend, stepThroughMatches } from "./finding.js";
import { dates, people } from "./particulars.js";
import { goToPiece, scrollTextTo, setParagraph, stepThroughParagraphs } from "./place.js";
import { article, closeReader, followAddress, hitOf, reading, start } from "./reading.js";
import { strip } from "./strip.js";
import { fullText, sectionsOf } from "./text.js";

/** @import { Reading } from "./reading.js" */

let isWide = false;
let showsDrawings = true;

/** @param {() => void} change */
function rearrange(change) {
  change();
  redraw();
  queueMicrotask(() => reading?.paragraph && article()?.scrollTop && scrollTextTo(reading.paragraph));
}

const toggleWidth = () => rearrange(() => (isWide = !isWide));

export function readerPane() {
  followAddress();
  return address.document && reading && !reading.dialog && reader(reading);
}

/** @param {Reading} reading */
export function reader(reading) {
  const { text, error, dialog } = reading;
  const hit = dialog ? undefined : hitOf(reading.document.id);
  /** @type {Api.Document} */
  const known = { ...text, ...(hit ?? reading.document), ...(text && { id: text.id, title: text.title }) };
  const relevant = known.strip?.filter(([, p]) => p > 0.5).map(([piece]) => piece) ?? [];
  const again = () => start({ ...reading, error: undefined });
  /** @param {{target: Element}} event */
  const onclick = ({ target }) => target.closest("p[data-place]") && setParagraph(reading, target.closest("p"));
  /** @param {string} figure */
  function onFigure(figure) {
    if (!showsDrawings) rearrange(() => (showsDrawings = true));
    if (reading.viewer) showFigure(reading.viewer, figure);
  }
  return h(
    `section.reader${isWide ? ".wide" : ""}`,
    { "aria-label": "Reader", tabindex: -1 },
    h(
      "header",
      heading(known, reading),
      dialog && savingTroubles(),
      text && [finders(known, reading), legend(reading)],
    ),
    // It comes before the text, so that the Tab key need not pass every link in that.
    h(
      "footer",
      !reading.onCite && markButtons(known),
      citeButton(reading),
      h("div.tools", !reading.onCite && walks(known)),
    ),
    h(
      "div.panes",
      h(
        "article",
        { key: reading.document.id, tabindex: 0, "aria-label": "Text", onclick },
        text && [
          front(known, hit),
          lacking(reading) && partOffer(text.id, lacking(reading), () => isOpen(reading) && again()),
          fullText(text, relevant, reading.piece, reading.viewer?.sheets, onFigure),
          back(text, hit),
        ],
        error && failure(error, again, fetchOffer(error, again)),
        !text && !error && h("div.skeleton"),
      ),
      showsDrawings && reading.viewer && viewer(reading.viewer, (citation) => cite(reading, citation)),
    ),
  );
}

/** @param {Reading} one */
const isOpen = (one) => one === reading;

/** @param {Reading} reading */
const lacking = ({ text, viewer }) => (!text?.description.length ? "the full text" : viewer ? "" : "the drawings");

/** @param {Api.Document} known @param {Reading} reading */
function heading(known, { dialog }) {
  const { id, title, published, priority, art, art_note, published_as } = known;
  return [
    h(
      "div.heading",
      h("h2", { title }, title || id),
      h(
        "div.icons",
        !dialog && [
          iconButton("↑", "Previous hit", () => stepThroughHits(-1), { hotkey: "K", disabled: !canStep(-1) }),
          iconButton("↓", "Next hit", () => stepThroughHits(1), { hotkey: "J", disabled: !canStep(1) }),
        ],
        iconButton("⤢", "Whole window", toggleWidth, { hotkey: "F", "aria-pressed": isWide }),
        iconButton("✕", "Close", closeReader, { hotkey: "Escape", "data-repeats": false }),
      ),
    ),
    h(
      "p.identity",
      title && h("b", id),
      published !== undefined && h("span", `Published ${published ?? "on an unknown day"}`),
      priority && h("span", `Priority ${priority}`),
      badges(known),
      people(known),
    ),
    (art !== "published" || published_as) && art_note && h("p.note", art_note),
  ];
}

/** @param {Api.Document} known @param {Reading} reading */
function finders({ strip: read = [], pieces }, reading) {
  const { text, viewer } = reading;
  /** @param {string} name */
  function jump(name) {
    const section = article()?.querySelector(`[data-section="${name}"]`);
    if (section) scrollTextTo(section, name === "Abstract" ? 1 : 0);
    setParagraph(reading, section?.querySelector("p[data-place]"));
  }
  const names = text ? [...sectionsOf(text), ...(text.cpc.length + text.ipc.length ? ["Classes"] : [])] : [];
  return h(
    "div.finders",
    findBox(reading),
    h(
      "nav.tools",
      { "aria-label": "Sections" },
      names.map((name) => button(name, () => jump(name), "link")),
      viewer &&
        button("Drawings", () => rearrange(() => (showsDrawings = !showsDrawings)), "link.opens", {
          "aria-expanded": showsDrawings,
        }),
    ),
    pieces &&
      pieces.total > 1 &&
      read.length > 0 &&
      strip({ strip: read, pieces }, (piece) => goToPiece(reading, piece)),
  );
}

/** @param {Api.Document} known @param {Api.Hit} [hit] */
function front(known, hit) {
  const { result } = hit ? shown() : {};
  return h(
    "div.front",
    suggestionList(([, id]) => id === known.id),
    hit && result && h("div.evidence", closeness(hit, result), reasons(hit)),
    dates({ ...known, published: undefined, priority: undefined }), // those two are in the header
    hit && englishRelative(hit),
    known.note && h("p.hint", known.note),
    h("div.tools", hit && coverButton(hit), outsideLinks(known)),
    hit && coverList(hit),
  );
}

/** @param {Api.FullText} text @param {Api.Hit} [hit] */
function back(text, hit) {
  const parts = Object.entries({ Classes: classWalks(text), Scores: hit && scores(hit) });
  return parts.map(([name, part]) => part && h("section", { "data-section": name }, h("h3", name), part));
}

/** @param {(reading: Reading, event: KeyboardEvent) => unknown} command @returns {(event: KeyboardEvent) => unknown} */
const onReading = (command) => (event) => (reading ? command(reading, event) : false);
/** @param {number} step */
const paragraphKey = (step) =>
  onReading((reading) => Boolean(article()?.contains(document.activeElement)) && stepThroughParagraphs(reading, step));
const isInFront = () => article() && (reading?.dialog ?? null) === topDialog();

onKeys(isInFront, {
  n: onReading((reading, { shiftKey }) => stepThroughMatches(reading, shiftKey ? -1 : 1)),
  "/": () => byId("find")?.focus(),
  c: onReading(citePassage),
  f: toggleWidth,
  arrowdown: paragraphKey(1),
  arrowup: paragraphKey(-1),
});
onKeys(
  () => isInFront() && showsDrawings,
  drawingKeys(() => reading?.viewer),
);
