// What a searcher must know of a document, in a word or two. The reader has the whole sentence.

import { isNew } from "../history/watch.js";
import { suggestedBadge } from "../matter/suggestions.js";
import { h } from "../ui/dom.js";
import { artBadge } from "../ui/parts.js";
import { languageName } from "./language.js";

/** @type {Record<string, string>} */
const LITTLE_TEXT = { "abstract and claims": "no description", "title only": "title only" };

/** @param {NonNullable<Api.Hit["cited"]>} citation */
function who({ by, category }) {
  return `${by && by !== "other" ? ` by ${by}` : ""}${category ? ` (${category})` : ""}`;
}

/** @param {Pick<Api.Document, "read" | "note">} document */
export const textBadge = ({ read, note }) =>
  read && LITTLE_TEXT[read] && h("span.badge.faint", { title: note }, LITTLE_TEXT[read]);

/** Art that is plainly published, in English and whole has none. @param {Api.Document} document */
export function badges(document) {
  const { id, art, art_note, published_as, language, note, cited, followed, abstract_from } = document;
  const earlier = document.family?.find((member) => member.art === "published" && member.published);
  /** @param {unknown} applies @param {string} label @param {string | null} [title] */
  const badge = (applies, label, title, kind = "") => Boolean(applies) && h(`span.badge${kind}`, { title }, label);
  return [
    (art !== "published" || document.too_late) && artBadge(document),
    badge(art !== "published" && earlier, `relative published ${earlier?.published}`, earlier?.id, ".earlier-filed"),
    badge(published_as, `art as ${published_as?.id}`, art_note, ".earlier-filed"),
    badge(isNew(id), "new", "A watched search has found it", ".new"),
    suggestedBadge(["mark", id]),
    cited && badge(true, `already cited${who(cited)}`, "The searched patent cites it", ".cited"),
    followed && who(followed) && badge(true, `cited${who(followed)}`, null, ".cited"),
    badge(language && language !== "en", languageName(language ?? ""), note),
    badge(
      abstract_from,
      "borrowed abstract",
      `The abstract of ${abstract_from} helps to find it, and cannot be cited.`,
    ),
    textBadge(document),
  ];
}
