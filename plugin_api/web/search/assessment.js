// What the search makes of a hit: how close it is, why it is there, and its scores.

import { withTitles } from "../classes/titles.js";
import { h } from "../ui/dom.js";
import { capitalised, matchLabel } from "../ui/parts.js";

/**
 * An unread hit has no match and no score. A search without the model reads nothing, and says so once, above the hits.
 * @param {Api.Hit} hit @param {Api.Result} result
 */
export function closeness({ match, note, claim_number }, { claims, model }) {
  if (!model) return null;
  if (!match) return h("span.match.unread", note?.startsWith("Not assessed") ? "Not assessed" : "Not read");
  return [matchLabel(match), claims.length > 1 && claim_number && h("small.to-claim", `claim ${claim_number}`)];
}

/** @param {Api.Hit} hit */
export function reasons(hit) {
  return h(
    "ul.reasons",
    { "aria-label": "Why it is here" },
    hit.reasons.map((reason) => h("li", withTitles(capitalised(reason)))),
  );
}

/** @param {Api.Hit} hit */
export function scores({ score, scores, pieces }) {
  /** @param {string} name @param {string} value @param {string} [title] */
  const item = (name, value, title) => h("div", { title }, h("dt", name), h("dd", value));
  const estimate = pieces.scored < pieces.total;
  return (
    pieces.scored > 0 &&
    h(
      "dl.dates.scores",
      score !== null && item("Score", score.toFixed(score < 0.1 ? 3 : 2), "Orders the hits"),
      scores.label !== null &&
        item(
          "Relevant passages",
          `${estimate ? "≈" : ""}${Math.round(scores.label * 100)}%`,
          "The share of passages labelled relevant (Freunek and Bodmer 2021, equation 1)",
        ),
      scores.best !== null &&
        item("Best passage", `${estimate ? "≥" : ""}${scores.best.toFixed(2)}`, "The highest score of one passage"),
      item("Passages read", `${pieces.scored} of ${pieces.total}`),
    )
  );
}
