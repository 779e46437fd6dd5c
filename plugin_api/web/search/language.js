// What a hit shows if it is not in English.

import { openReader } from "../reader/reading.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/parts.js";

const NAMES = new Intl.DisplayNames("en", { type: "language" });

/** A record may give anything as its language. @param {string} code */
export const languageName = (code) => (/^[a-z]{2,3}$/.test(code) ? (NAMES.of(code) ?? code) : code);

/** @param {Api.Hit} hit */
export function englishRelative({ english_relative: relative }) {
  if (!relative) return null;
  const standing = relative.art ?? relative.art_note;
  return h(
    "p.hint",
    "In English: ",
    button(relative.id, () => openReader(relative), "link"),
    standing && ` (${standing})`,
  );
}
