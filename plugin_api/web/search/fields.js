// What the search form holds. The claim and its date belong to the matter. The other fields are this tab's own,
// so that two tabs can run different searches; the matter keeps the latest of them for the next tab that opens it.

import { all, get, set } from "../matter/entries.js";
import { keepInTab, tabStorage } from "../matter/tab_storage.js";
import { redraw } from "../ui/drawing.js";

const OF_THE_MATTER = ["source", "claim", "patent", "claim_number", "before"];
export const MORE_OPTIONS = ["published_only", "all_members", "depth", "score", "added_since", "within"];
const OF_THE_TAB = ["query", "keywords_only", "scheme", "classes", ...MORE_OPTIONS];
const DEFAULTS = { source: "claim", scheme: "cpc" };

let options = {};

export function loadOptions() {
  options = tabStorage.options ?? Object.fromEntries(all("page").map(({ key, value }) => [key[1], value]));
}

export const keyOf = (name) => (OF_THE_MATTER.includes(name) ? [name] : ["page", name]);
export const field = (name) => (OF_THE_MATTER.includes(name) ? get(name) : options[name]) || (DEFAULTS[name] ?? "");
export const allFields = () => Object.fromEntries([...OF_THE_MATTER, ...OF_THE_TAB].map((name) => [name, field(name)]));

export function setFields(fields) {
  for (const [name, value] of Object.entries(fields)) {
    if (OF_THE_TAB.includes(name)) options[name] = value;
    set(keyOf(name), value || null);
  }
  keepInTab({ options });
  redraw();
}

/** The claim's text or the patent's number, whichever is in use. */
export const subjectOf = (fields) => fields[fields.source].trim();
export const hasClaim = () => Boolean(field(field("source")).trim());

/** A date and a claim number belong to the claim that they were typed for, so they wait until it comes back. */
export function switchSource(source) {
  const waiting = get("page", "other_source");
  set(["page", "other_source"], { before: field("before"), claim_number: field("claim_number") });
  setFields({ source, before: "", claim_number: "", ...waiting });
}

export const classCodes = () =>
  field("classes")
    .split(/[,;]/)
    .map((code) => code.trim())
    .filter(Boolean);
