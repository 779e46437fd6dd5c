// One hit: how close it is and why, its dates, its best passage, and what can be done with it.

import { classLabel, titlesFetched, withTitles } from "../classes/titles.js";
import { isNew } from "../history/watch.js";
import { get } from "../matter/entries.js";
import { markButtons, markOf } from "../matter/marks.js";
import { dates, people } from "../reader/particulars.js";
import { openReader } from "../reader/reader.js";
import { strip } from "../reader/strip.js";
import { h, unlessChanged } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { artBadge, button, capitalised, marked, matchLabel } from "../ui/parts.js";
import { coverButton, coverList, coverState } from "./cover.js";
import { englishRelative, languageBadge } from "./language.js";
import { hasClaim } from "./subject.js";
import { drawingLinks, walks } from "./walks.js";

/**
 * The documents whose details are shown.
 * @type {Set<string>}
 */
const unfolded = new Set();

/**
 * Typing in the form draws the page again, so a card is described anew only when something that it shows has changed.
 * @param {Api.Hit} hit @param {Api.Result} result
 */
export function hitCard(hit, result) {
  const { id } = hit;
  const inputs = [
    markOf(id),
    get("category", id),
    isNew(id),
    unfolded.has(id),
    coverState(id),
    hasClaim(),
    titlesFetched,
  ];
  return unlessChanged(hit, inputs, () => card(hit, result));
}

/** @param {Api.Hit} hit @param {Api.Result} result */
function card(hit, result) {
  const [passage] = hit.passages;
  /** @param {number} [piece] */
  const open = (piece) =>
    openReader(hit, {
      piece,
      claim: result.claims.map(({ text }) => text).join("\n") || null,
      query: result.query,
      among: result.hits,
    });
  return h(
    `li.hit.${markOf(hit.id) ?? "unmarked"}`,
    { key: hit.id, tabindex: -1 },
    h("div.standing", h("span.rank", hit.rank), match(hit, result)),
    h(
      "div.body",
      h("h3", button(hit.title || hit.id, open, "link")),
      h(
        "p.identity",
        h("b", hit.id),
        artBadge(hit),
        languageBadge(hit),
        isNew(hit.id) && h("span.badge.new", "new"),
        citedBadge(hit.cited),
        people(hit),
        drawingLinks(hit),
      ),
      dates(hit),
      passage &&
        h(
          "blockquote",
          button(passage.location, () => open(passage.piece ?? undefined), "link.location"),
          " ",
          marked(passage.excerpt, passage.matches),
        ),
      !passage && hit.abstract && h("blockquote.clipped", { lang: hit.language }, hit.abstract),
      [(hit.art !== "published" || hit.published_as) && hit.art_note, hit.note].map(
        (note) => note && h("p.note", note),
      ),
      englishRelative(hit),
      h(
        "div.evidence",
        h(
          "ul.reasons",
          { "aria-label": "Why it is here" },
          hit.reasons.map((reason) => h("li", withTitles(capitalised(reason)))),
        ),
        hit.strip.length > 0 && strip(hit, open),
      ),
      h("div.foot", h("div.tools", coverButton(hit), detailsButton(hit), walks(hit)), markButtons(hit)),
      coverList(hit),
      unfolded.has(hit.id) && details(hit),
    ),
  );
}

/**
 * An unread hit has no match and no score. A search without the model reads nothing, and says so once, above the hits.
 * @param {Api.Hit} hit @param {Api.Result} result
 */
function match({ match, note, claim_number }, { claims, model }) {
  if (!model) return null;
  if (!match) return h("span.match.unread", note?.startsWith("Not assessed") ? "Not assessed" : "Not read");
  return [matchLabel(match), claims.length > 1 && claim_number && h("small", `to claim ${claim_number}`)];
}

/** @param {Api.Hit["cited"]} cited */
function citedBadge(cited) {
  if (!cited) return null;
  const by = cited.by === "examiner" || cited.by === "applicant" ? ` by ${cited.by}` : "";
  return h("span.badge", `already cited${by}${cited.category ? ` (${cited.category})` : ""}`);
}

/** @param {Api.Hit} hit */
function detailsButton({ id }) {
  function toggle() {
    if (!unfolded.delete(id)) unfolded.add(id);
    redraw();
  }
  return button("Details", toggle, "link.opens", {
    "aria-expanded": unfolded.has(id),
    title: "Abstract, classes and scores",
  });
}

/** @param {Api.Hit} hit */
function details(hit) {
  const classes = hit.cpc.length ? hit.cpc : hit.ipc;
  return h(
    "div.more",
    hit.abstract ? h("p.prose", hit.abstract) : h("p.hint", "The record has no abstract."),
    classes.length > 0 &&
      h(
        "ul.classes",
        classes.map((code) => h("li", classLabel(code))),
      ),
    hit.pieces.scored > 0 && scores(hit),
  );
}

/** @param {Api.Hit} hit */
function scores({ score, scores, pieces }) {
  /** @param {string} name @param {string} value @param {string} [title] */
  const item = (name, value, title) => h("div", { title }, h("dt", name), h("dd", value));
  const estimate = pieces.scored < pieces.total;
  return h(
    "dl.scores",
    score !== null && item("Score", score.toFixed(score < 0.1 ? 3 : 2), "Orders the hits"),
    scores.label !== null &&
      item(
        "Relevant pieces",
        `${estimate ? "≈" : ""}${Math.round(scores.label * 100)}%`,
        "The share of pieces labelled relevant (Freunek and Bodmer 2021, equation 1)",
      ),
    scores.best !== null &&
      item("Best piece", `${estimate ? "≥" : ""}${scores.best.toFixed(2)}`, "The highest score of a single piece"),
    item("Pieces read", `${pieces.scored} of ${pieces.total}`),
  );
}

/**
 * J and K go to the next and the previous hit, since each has many stops for the Tab key.
 * @param {KeyboardEvent & {target: Element}} event
 */
export function stepThroughHits({ key, target, ctrlKey, metaKey, altKey }) {
  const hit = target.closest(".hit");
  const next = !(ctrlKey || metaKey || altKey) && { j: hit?.nextElementSibling, k: hit?.previousElementSibling }[key];
  if (!next) return;
  next.querySelector("h3")?.querySelector("button")?.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
}
