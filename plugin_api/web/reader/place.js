// The user's place in the text. A click, a tap, the arrow keys and every jump all set the paragraph that is cited.

import { drawNow, redraw } from "../ui/drawing.js";
import { withoutStars } from "../ui/marking.js";
import { article } from "./reading.js";

/** @import { Reading } from "./reading.js" */

export const paragraphs = () => [...(article()?.querySelectorAll("p[data-place]") ?? [])];

/** @param {Reading} reading @param {Element | null} [paragraph] */
export function setParagraph(reading, paragraph) {
  reading.paragraph?.removeAttribute("aria-current");
  reading.paragraph = paragraph ?? undefined;
  paragraph?.setAttribute("aria-current", "location");
  redraw();
}

/** Scrolls the text alone, and not the page around it. @param {Element | Range} target */
export function scrollTextTo(target, share = 0.08) {
  const box = article()?.getBoundingClientRect();
  if (box) article()?.scrollBy(0, target.getBoundingClientRect().top - box.top - share * box.height);
}

/** @param {Element | Range} target */
export function isInSight(target) {
  const [box, { top, bottom }] = [article()?.getBoundingClientRect(), target.getBoundingClientRect()];
  return Boolean(box) && bottom > (box?.top ?? 0) && top < (box?.bottom ?? 0);
}

/** @param {string} text */
const plain = (text) => withoutStars(text).replaceAll(/\s+/g, " ");

/** @param {Reading} reading */
export function goToPassage(reading) {
  const opening = plain(reading.quote ?? "").slice(0, 50);
  const inPiece = [...(article()?.querySelectorAll("p .current") ?? [])];
  const quoted = opening && [...inPiece, ...paragraphs()].find((one) => plain(one.textContent ?? "").includes(opening));
  const target = quoted || inPiece[0] || paragraphs()[0];
  const paragraph = target?.closest("p");
  setParagraph(reading, paragraph);
  // The abstract is read with the particulars above it.
  if (!target || paragraph === paragraphs()[0]) article()?.scrollTo(0, 0);
  else scrollTextTo(target);
}

/** @param {Reading} reading @param {number} piece */
export function goToPiece(reading, piece) {
  Object.assign(reading, { piece, quote: undefined });
  drawNow();
  goToPassage(reading);
}

/** From where the user has scrolled to, if the current paragraph is out of sight. @param {Reading} reading @param {number} step */
export function stepThroughParagraphs(reading, step) {
  const [all, at] = [paragraphs(), reading.paragraph];
  const next = at && isInSight(at) ? all[all.indexOf(at) + step] : (all.find(isInSight) ?? all[0]);
  if (!next) return false;
  getSelection()?.removeAllRanges();
  setParagraph(reading, next);
  next.scrollIntoView({ block: "nearest" });
}
