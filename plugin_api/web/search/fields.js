// The search form's keywords and options. They are this tab's own, so that two tabs can run different searches.
// The matter gets them only with a search, and keeps the latest for the next tab that opens it.

import { all, set } from "../matter/entries.js";
import { keepInTab, tabStorage } from "../matter/tab_storage.js";
import { redraw } from "../ui/drawing.js";

/** @typedef {"query" | "classes" | "own_date" | "added_since" | "within"} TextName */
/** @typedef {"keywords_only" | "any_date" | "published_only" | "all_members"} TickName */
/**
 * @typedef {object} Choices
 * @property {"cpc" | "ipc"} scheme
 * @property {"exact" | "exhaustive" | "no_rerank" | ""} depth
 * @property {Exclude<Api.SearchRequest["score"], "fused" | undefined> | ""} score
 */
/** @typedef {Record<TextName, string> & Record<TickName, boolean | ""> & Choices} Options */

/** @type {(keyof Options)[]} */
export const MORE_OPTIONS = [
  "own_date",
  "any_date",
  "published_only",
  "all_members",
  "depth",
  "score",
  "added_since",
  "within",
];
/** @type {(keyof Options)[]} */
const NAMES = ["query", "keywords_only", "scheme", "classes", ...MORE_OPTIONS];

/** @type {Record<string, unknown>} */
let options = {};

export function loadOptions() {
  const saved = all("page").filter(({ key }) => NAMES.some((name) => name === key[1]));
  options = tabStorage.options ?? Object.fromEntries(saved.map(({ key, value }) => [key[1], value]));
}

/**
 * @template {keyof Options} Name
 * @param {Name} name
 */
export const field = (name) => /** @type {Options[Name]} */ (options[name] || (name === "scheme" ? "cpc" : ""));

export const allFields = () => /** @type {Options} */ (Object.fromEntries(NAMES.map((name) => [name, field(name)])));

/** @param {Partial<Options>} fields */
export function setFields(fields) {
  keepInTab({ options: Object.assign(options, fields) });
  redraw();
}

/** @param {Options} searched */
export function saveInMatter(searched) {
  for (const [name, value] of Object.entries({ ...searched, query: searched.query.trim() }))
    set(["page", name], value || null);
}

export const classCodes = () =>
  field("classes")
    .split(/[,;]/)
    .map((code) => code.trim())
    .filter(Boolean);
