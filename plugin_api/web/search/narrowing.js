// A facet or a walk narrows a search by a condition. It travels in the keywords, in brackets after the typed ones:
// (valve OR vent) AND (published=2018). So the matter, its watches and its report need know nothing else.

import { withTitles } from "../classes/titles.js";
import { languageName } from "./language.js";

/** @type {Record<string, (value: string) => string>} */
const IN_WORDS = {
  applicant: (name) => `Applicant ${name}`,
  inventor: (name) => `Inventor ${name}`,
  published: (year) => `Published in ${year}`,
  country: (code) => `Office ${code}`,
  lang: (code) => `In ${languageName(code)}`,
  cpc: (code) => withTitles(`CPC ${code.replace("/exact", " without subgroups")}`),
  ipc: (code) => withTitles(`IPC ${code}`),
  citedby: (id) => `Cited in ${id}`,
  cites: (id) => `Citing ${id}`,
  family: (id) => `In the family of ${id}`,
};
const LAST_CONDITION = new RegExp(`(?:^| AND )\\(((?:${Object.keys(IN_WORDS).join("|")})=(?:"[^"]*"|[\\w/-]+))\\)$`);

/** @param {string} query @param {string[]} narrowed */
export function joinKeywords(query, narrowed) {
  const parts = [query.trim(), ...new Set(narrowed)].filter(Boolean);
  return narrowed.length ? parts.map((part) => `(${part})`).join(" AND ") : query.trim();
}

/** The reverse of `joinKeywords`. Keywords of any other shape count as typed. @param {string | null} [keywords] */
export function splitKeywords(keywords) {
  let query = keywords ?? "";
  /** @type {string[]} */
  const narrowed = [];
  for (let found; (found = LAST_CONDITION.exec(query)); query = query.slice(0, found.index)) narrowed.unshift(found[1]);
  if (!query || !narrowed.length) return { query, narrowed };
  return isOneBracket(query) ? { query: query.slice(1, -1), narrowed } : { query: keywords ?? "", narrowed: [] };
}

/** @param {string} text */
function isOneBracket(text) {
  let depth = 0;
  const brackets = [...text.matchAll(/"[^"]*"|[()]/g)];
  const closing = brackets.find(([mark]) => !(depth += mark === "(" ? 1 : mark === ")" ? -1 : 0));
  return text.startsWith("(") && closing?.index === text.length - 1;
}

/** @param {string} condition */
export function conditionInWords(condition) {
  const [name, value] = condition.split(/="?(.*?)"?$/);
  return IN_WORDS[name](value);
}
