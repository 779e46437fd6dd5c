// Marking words and phrases in a text, each in the colour of its concept.

import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * The server says what to mark. A plain list has one colour.
 * @typedef {Api.Hit["marks"] | string[]} Marks
 */

const COLOURS = 10;
const UNSPACED = "[\\u3040-\\u30ff\\u3400-\\u9fff\\uf900-\\ufaff\\uff66-\\uff9f]";
const LETTER = `[[\\p{L}\\p{N}]--${UNSPACED}]`;
const WORD = new RegExp(`${UNSPACED}|${LETTER}+`, "gv");
const INSIDE_A_WORD = new RegExp(`^${LETTER}{2}$`, "v");

/** @type {WeakMap<Marks, Map<string | undefined, [string, number | null][]>>} */
const indexes = new WeakMap();

/** The longest come first. @param {Marks} marks */
function byFirstWord(marks) {
  /** @type {[string, number | null][]} */
  const entries = Array.isArray(marks) ? marks.map((word) => [word, 0]) : Object.entries(marks);
  entries.sort(([a], [b]) => b.length - a.length);
  const index = Map.groupBy(entries, ([phrase]) => phrase.match(WORD)?.[0]);
  indexes.set(marks, index);
  return index;
}

/** @param {number | null} concept */
export const colourOf = (concept) => (concept === null ? "quiet" : `colour-${concept % COLOURS}`);

/** @param {string} text @param {Marks} marks @returns {Child[]} */
export function marked(text, marks) {
  const index = indexes.get(marks) ?? byFirstWord(marks);
  /** @type {{start: number, end: number, concept: number | null}[]} */
  const found = [];
  for (const { 0: word, index: start } of text.matchAll(WORD)) {
    const last = found.at(-1);
    if (last && start < last.end) continue;
    /** @param {[string, unknown]} entry */
    const standsHere = ([phrase]) =>
      text.startsWith(phrase, start) && !INSIDE_A_WORD.test(text.slice(start + phrase.length - 1).slice(0, 2));
    const [phrase, concept = null] = index.get(word)?.find(standsHere) ?? [];
    if (!phrase) continue;
    // Words of one concept with only a space between them read better as one phrase.
    if (last?.concept === concept && !text.slice(last.end, start).trim()) last.end = start + phrase.length;
    else found.push({ start, end: start + phrase.length, concept });
  }
  const parts = found.flatMap(({ start, end, concept }, i) => [
    text.slice(found[i - 1]?.end, start),
    h(`mark.${colourOf(concept)}`, { "data-concept": concept }, text.slice(start, end)),
  ]);
  return [...parts, text.slice(found.at(-1)?.end)];
}

/** Some records set their headings in Markdown's stars. @param {string} text */
export const withoutStars = (text) => text.replace(/(?<![^\s])\*\*(?=\S)|(?<=\S)\*\*(?![^\s.,:;])/g, "");

/** A place that is named by its opening words needs only its section beside them. @param {string} location */
export const shortPlace = (location) => withoutStars(location.replace(/, at “.*/s, ""));
