// What the search form holds. The claim and its date belong to the matter. The other fields are this tab's own,
// so that two tabs can run different searches; the matter keeps the latest of them for the next tab that opens it.

import { all, get, set } from "../matter/entries.js";
import { keepInTab, tabStorage } from "../matter/tab_storage.js";
import { redraw } from "../ui/drawing.js";

/**
 * @typedef {"claim" | "patent" | "claim_number" | "before" | "query" | "classes" | "added_since" | "within"} TextName
 */
/** @typedef {"keywords_only" | "published_only" | "all_members"} TickName */
/**
 * @typedef {object} Choices
 * @property {Api.Values["source"]} source
 * @property {"cpc" | "ipc"} scheme
 * @property {"exact" | "exhaustive" | "no_rerank" | ""} depth
 * @property {Exclude<Api.SearchRequest["score"], "fused" | undefined> | ""} score
 */
/** @typedef {Record<TextName, string> & Record<TickName, boolean | ""> & Choices} Fields */

/** @type {(keyof Fields & Api.Kind)[]} */
const OF_THE_MATTER = ["source", "claim", "patent", "claim_number", "before"];
/** @type {(keyof Fields)[]} */
export const MORE_OPTIONS = ["published_only", "all_members", "depth", "score", "added_since", "within"];
/** @type {(keyof Fields)[]} */
const OF_THE_TAB = ["query", "keywords_only", "scheme", "classes", ...MORE_OPTIONS];
/** @type {Partial<Fields>} */
const DEFAULTS = { source: "claim", scheme: "cpc" };

/** @type {Record<string, unknown>} */
let options = {};

export function loadOptions() {
  options = tabStorage.options ?? Object.fromEntries(all("page").map(({ key, value }) => [key[1], value]));
}

/** @param {string} name */
const isOfTheTab = (name) => OF_THE_TAB.some((other) => other === name);

/** @param {string} name @returns {Api.Key} */
export function keyOf(name) {
  const kind = OF_THE_MATTER.find((kind) => kind === name);
  return kind ? [kind] : ["page", name];
}

/**
 * @template {keyof Fields} Name
 * @param {Name} name
 */
export function field(name) {
  const value = isOfTheTab(name) ? options[name] : get(...keyOf(name));
  return /** @type {Fields[Name]} */ (value || (DEFAULTS[name] ?? ""));
}

export const allFields = () =>
  /** @type {Fields} */ (Object.fromEntries([...OF_THE_MATTER, ...OF_THE_TAB].map((name) => [name, field(name)])));

/** @param {Partial<Fields>} fields */
export function setFields(fields) {
  for (const [name, value] of Object.entries(fields)) {
    if (isOfTheTab(name)) options[name] = value;
    set(keyOf(name), value || null);
  }
  keepInTab({ options });
  redraw();
}

/**
 * The claim's text or the patent's number, whichever is in use.
 * @param {Fields} fields
 */
export const subjectOf = (fields) => fields[fields.source].trim();
export const hasClaim = () => Boolean(field(field("source")).trim());

/**
 * A date and a claim number belong to the claim that they were typed for, so they wait until it comes back.
 * @param {Fields["source"]} source
 */
export function switchSource(source) {
  const waiting = /** @type {Partial<Fields> | null} */ (get("page", "other_source"));
  set(["page", "other_source"], { before: field("before"), claim_number: field("claim_number") });
  setFields({ source, before: "", claim_number: "", ...waiting });
}

export const classCodes = () =>
  field("classes")
    .split(/[,;]/)
    .map((code) => code.trim())
    .filter(Boolean);
