// A bar along the description, on which each piece that the model read is shaded by its score.

import { h } from "../ui/dom.js";

/** @typedef {Api.Hit["strip"][number]} ScoredPiece */

const SNAP_PIXELS = 6;

/**
 * A click picks the piece under the pointer; the keyboard picks the best one.
 * @param {Pick<Api.Hit, "strip" | "pieces">} hit @param {(piece: number) => void} onPick
 */
export function strip({ strip: read, pieces: { total } }, onPick) {
  /** @param {ScoredPiece} scored */
  const shade = ([piece, p]) =>
    h(`span.level-${p > 0.8 ? 3 : p > 0.5 ? 2 : p > 0.2 ? 1 : 0}`, {
      title: `Passage ${piece + 1} of ${total} scores ${p.toFixed(2)}`,
      style: { left: `${(100 * piece) / total}%`, width: `${100 / total}%` },
    });
  /** @param {(scored: ScoredPiece) => number} cost */
  const least = (cost) => read.reduce((a, b) => (cost(b) < cost(a) ? b : a))[0];

  /** @param {MouseEvent & {currentTarget: Element}} event */
  function pick(event) {
    if (!event.detail) return onPick(least(([, p]) => -p));
    const box = event.currentTarget.getBoundingClientRect();
    const place = ((event.clientX - box.left) / box.width) * total;
    const nearest = least(([piece]) => Math.abs(piece + 0.5 - place));
    // In a long description a piece is narrower than anyone can aim.
    const close = (Math.abs(nearest + 0.5 - place) * box.width) / total < SNAP_PIXELS;
    onPick(close ? nearest : Math.min(total - 1, Math.floor(place)));
  }

  const relevant = read.filter(([, p]) => p > 0.5).length;
  const label = `Open the text at its best passage. Of ${read.length} passages read, ${relevant} are relevant.`;
  const bar = h("button.strip", { type: "button", "aria-label": label, onclick: pick }, read.map(shade));
  return h("div.along", h("small", "Along the text"), bar);
}
