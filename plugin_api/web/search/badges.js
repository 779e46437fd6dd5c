// What a searcher must know of a document, in a word or two. The reader has the whole sentence.

import { isNew } from "../history/watch.js";
import { isSuggested } from "../matter/entries.js";
import { h } from "../ui/dom.js";
import { artBadge } from "../ui/parts.js";
import { languageName } from "./language.js";

/** @type {Record<string, string>} */
const LITTLE_TEXT = { "abstract and claims": "no description", "title only": "title only" };

/** @param {NonNullable<Api.Hit["cited"]>} citation */
function who({ by, category }) {
  return `${by && by !== "other" ? ` by ${by}` : ""}${category ? ` (${category})` : ""}`;
}

/** Art that is plainly published, in English and whole has none. @param {Api.Document} document */
export function badges(document) {
  const { id, art, art_note, published_as, language, read, note, cited, followed, abstract_from } = document;
  /** @param {unknown} applies @param {string} label @param {string | null} [title] */
  const badge = (applies, label, title, kind = "") => Boolean(applies) && h(`span.badge${kind}`, { title }, label);
  return [
    (art !== "published" || document.too_late) && artBadge(document),
    badge(published_as, `art as ${published_as?.id}`, art_note, ".earlier-filed"),
    badge(isNew(id), "new", "A watched search has found it", ".new"),
    badge(isSuggested("mark", id), "suggested", "An assistant marked it. No person has confirmed that.", ".suggested"),
    cited && badge(true, `already cited${who(cited)}`, "The searched patent cites it", ".cited"),
    followed && who(followed) && badge(true, `cited${who(followed)}`, null, ".cited"),
    badge(language && language !== "en", languageName(language ?? ""), note),
    badge(
      abstract_from,
      "borrowed abstract",
      `The abstract of ${abstract_from} helps to find it, and cannot be cited.`,
    ),
    badge(LITTLE_TEXT[read ?? ""], LITTLE_TEXT[read ?? ""], note, ".faint"),
  ];
}
