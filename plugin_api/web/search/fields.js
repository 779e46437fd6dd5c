// The search form's keywords and options: those of the search that the address names, with what has been typed since.
// What is typed stays in this tab, with the search over which it was typed, so Back brings it back too.

import { all, same } from "../matter/entries.js";
import { keepInTab, tabStorage } from "../matter/tab_storage.js";
import { address } from "../ui/address.js";
import { redraw } from "../ui/drawing.js";
import { splitKeywords } from "./narrowing.js";
import { shownRequest } from "./shown.js";

/** @typedef {"query" | "classes" | "own_date" | "added_since" | "within"} TextName */
/** @typedef {"keywords_only" | "any_date" | "published_only" | "all_members"} TickName */
/**
 * @typedef {object} Choices
 * @property {"cpc" | "ipc"} scheme
 * @property {"exact" | "exhaustive" | "no_rerank" | ""} depth
 * @property {Exclude<Api.SearchRequest["score"], "fused" | undefined> | ""} score
 */
/** @typedef {Record<"narrowed" | "like" | "exclude", string[]>} Lists */
/** @typedef {Record<TextName, string> & Record<TickName, boolean> & Choices & Lists} Options */

/** @param {Api.SearchRequest} request @returns {Options} */
export function optionsOf(request) {
  const scheme = request.ipc?.length && !request.cpc?.length ? "ipc" : "cpc";
  return {
    ...splitKeywords(request.query),
    keywords_only: !request.claim && !request.patent,
    scheme,
    classes: request[scheme]?.join(", ") ?? "",
    own_date: request.before ?? "",
    any_date: Boolean(request.any_date),
    published_only: Boolean(request.published_only),
    all_members: request.collapse === false,
    depth: /** @type {const} */ (["exact", "exhaustive", "no_rerank"]).find((depth) => request[depth]) ?? "",
    score: request.score === "fused" ? "" : (request.score ?? ""),
    added_since: request.added_since ?? "",
    within: request.within?.join("\n") ?? "",
    like: request.like ?? [],
    exclude: request.exclude ?? [],
  };
}

export const emptyForm = () => ({ ...optionsOf({}), keywords_only: false });

/** With no search to show, the form is the one that the matter may hold. @returns {Options} */
function searched() {
  const request = shownRequest();
  if (request) return optionsOf(request);
  return { ...emptyForm(), ...Object.fromEntries(all("page").map(({ key, value }) => [key[1], value])) };
}

/** @returns {Options} */
export const allFields = () => ({ ...searched(), ...tabStorage.typed?.[address.search ?? ""] });

/**
 * @template {keyof Options} Name
 * @param {Name} name
 */
export const field = (name) => allFields()[name];

/** @param {Partial<Options>} fields */
export function setFields(fields) {
  const search = address.search ?? "";
  keepInTab({ typed: { ...tabStorage.typed, [search]: { ...tabStorage.typed?.[search], ...fields } } });
  redraw();
}

/**
 * Forgets what was typed over this search. Gives that part of it which is not in `submitted`.
 * @param {string | null} search @param {Partial<Options>} [submitted]
 * @returns {Partial<Options>}
 */
export function takeTyped(search, submitted = {}) {
  const { [search ?? ""]: taken = {}, ...others } = tabStorage.typed ?? {};
  keepInTab({ typed: others });
  return Object.fromEntries(Object.entries(taken).filter(([name, value]) => !same(value, Object(submitted)[name])));
}

export const classCodes = () =>
  field("classes")
    .split(/[,;]/)
    .map((code) => code.trim())
    .filter(Boolean);
