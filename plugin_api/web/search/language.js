// What a hit shows if it is not in English.

import { h } from "../ui/dom.js";
import { button } from "../ui/parts.js";
import { searchFor } from "./running.js";

const NAMES = new Intl.DisplayNames("en", { type: "language" });

/** A record may give anything as its language. @param {string} code */
export const languageName = (code) => (/^[a-z]{2,3}$/.test(code) ? (NAMES.of(code) ?? code) : code);

/** @param {Api.Hit} hit */
export const languageBadge = ({ language }) => language && language !== "en" && h("span.badge", languageName(language));

/** @param {Api.Hit} hit */
export function englishRelative({ english_relative: relative }) {
  if (!relative) return null;
  const standing = relative.art ?? relative.art_note;
  const show = () => searchFor({ query: `number="${relative.id.replaceAll('"', " ")}"`, collapse: false });
  return h("p.note", "In English: ", button(relative.id, show, "link"), standing && ` (${standing})`);
}
