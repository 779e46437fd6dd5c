// One hit, as a line of the list or as a card. The reader has the rest.

import { titlesFetched } from "../classes/titles.js";
import { picturesLoaded, thumbnail } from "../drawings/pictures.js";
import { isNew } from "../history/watch.js";
import { get, isSuggested } from "../matter/entries.js";
import { markButtons, markOf, smallMarkButtons } from "../matter/marks.js";
import { dates, people } from "../reader/particulars.js";
import { openReader } from "../reader/reading.js";
import { strip } from "../reader/strip.js";
import { address } from "../ui/address.js";
import { h, unlessChanged } from "../ui/dom.js";
import { marked, shortPlace, withoutStars } from "../ui/marking.js";
import { closeness, reasons } from "./assessment.js";
import { badges } from "./badges.js";
import { coverButton, coverList, coverState } from "./cover.js";
import { englishRelative } from "./language.js";
import { hasClaim } from "./subject.js";
import { walks } from "./walks.js";

/** @import { Child } from "../ui/dom.js" */

/**
 * Typing in the form draws the page again, so a hit is described anew only when something that it shows has changed.
 * @param {(hit: Api.Hit, result: Api.Result) => Child} describe
 * @returns {(hit: Api.Hit, result: Api.Result) => Child}
 */
const asItem = (describe) => (hit, result) => {
  const { id } = hit;
  const [mark, isOpen] = [markOf(id), id === address.document];
  const marking = [mark, get("category", id), isSuggested("mark", id), isNew(id)];
  const inputs = [describe, isOpen, ...marking, coverState(id), hasClaim(), titlesFetched, picturesLoaded];
  /** @param {{target: Element}} event */
  function onclick({ target }) {
    if (!target.closest("button, a, .cover") && getSelection()?.isCollapsed !== false) openReader(hit);
  }
  const attributes = { key: id, "data-id": id, "aria-current": isOpen, tabindex: -1, onclick };
  return unlessChanged(hit, inputs, () => h(`li.hit.${mark ?? "unmarked"}`, attributes, describe(hit, result)));
};

export const hitRow = asItem((hit, result) => [
  standing(hit, result),
  result.hits.some(({ sheets }) => sheets) && firstSheet(hit),
  h(
    "div.body",
    title(hit, result),
    h(
      "p.identity",
      h("b", hit.id),
      hit.family.length > 0 && h("span", { title: relatives(hit) }, `+${hit.family.length}`),
      h("span", { title: "Published" }, hit.published ?? "no date"),
      badges(hit),
      people(hit),
    ),
  ),
  excerpt(hit),
  smallMarkButtons(hit),
]);

export const hitCard = asItem((hit, result) => [
  standing(hit, result),
  h(
    "div.body",
    title(hit, result),
    h("p.identity", h("b", hit.id), badges(hit), people(hit)),
    dates(hit),
    excerpt(hit),
    englishRelative(hit),
    h("div.evidence", reasons(hit), hit.strip.length > 0 && strip(hit, (piece) => openReader(hit, { piece }))),
  ),
  hit.sheets > 0 && firstSheet(hit),
  h("div.foot", h("div.tools", coverButton(hit), walks(hit)), markButtons(hit)),
  coverList(hit),
]);

/** @param {Api.Hit} hit */
const relatives = ({ family }) => `It stands for its family: ${family.map(({ id }) => id).join(", ")}`;

/** @param {Api.Hit} hit @param {Api.Result} result */
const standing = (hit, result) => h("div.standing", h("span.rank", hit.rank), closeness(hit, result));

/** @param {Api.Hit} hit */
const firstSheet = ({ id, sheets }) => h("div.first-sheet", sheets > 0 && thumbnail(id, 1));

/**
 * A record with no title is known by how its abstract begins. A claim's words would mark nearly all of a title.
 * @param {Api.Hit} hit @param {Api.Result} result
 */
function title(hit, { claim }) {
  const words = hit.title
    ? claim
      ? hit.title
      : marked(hit.title, hit.marks)
    : h("i", hit.abstract.slice(0, 120) || "No title");
  const attributes = { type: "button", title: hit.title, lang: hit.language, onclick: () => openReader(hit) };
  return h("h3", h("button.link", attributes, words));
}

/** @param {Api.Hit} hit */
function excerpt(hit) {
  const [passage] = hit.passages;
  const place = passage
    ? shortPlace(passage.location)
    : !hit.abstract && hit.abstract_from && `Abstract of ${hit.abstract_from}`;
  const words = withoutStars(passage?.excerpt ?? (hit.abstract || hit.borrowed_abstract));
  return h(
    passage ? "blockquote" : "blockquote.clipped",
    place && h("b.location", place),
    " ",
    marked(words, hit.marks),
  );
}
