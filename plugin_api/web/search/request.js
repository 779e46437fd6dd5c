// Reading the form as a request. The server adds the matter's date, and leaves out its patent's family.

import { matterChart } from "../chart/building.js";
import { all } from "../matter/entries.js";
import { numbersIn } from "../server/files.js";
import { allFields } from "./fields.js";
import { joinKeywords } from "./narrowing.js";
import { claimFields, hasClaim, subject } from "./subject.js";

/** @import { Options } from "./fields.js" */

/**
 * The request without the fields that are empty or switched off.
 * @param {{[Name in keyof Api.SearchRequest]: Api.SearchRequest[Name] | "" | false | null}} fields
 * @returns {Api.SearchRequest}
 */
const given = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value));

export const usesClaim = (options = allFields()) => hasClaim() && !options.keywords_only;
export const usesModel = (options = allFields()) => usesClaim(options) && options.depth !== "no_rerank";
export const matterHasDate = () => Boolean(subject().before.trim()) || (hasClaim() && subject().source === "patent");
export const hasDate = (options = allFields()) =>
  !options.any_date && (matterHasDate() || Boolean(options.own_date.trim()));

/** Whether there is anything to search for. @param {Options} options */
export const hasTarget = (options) =>
  usesClaim(options) || Boolean(`${options.query}${options.classes}${options.narrowed}${options.like}`.trim());

export const ADDED_FEATURES = "\n\nAdded features\n";

/**
 * A disclosure is searched whole, and with it any feature that the user has written for its chart.
 * @returns {Promise<Api.SearchRequest>}
 */
export async function searchedClaim() {
  const fields = claimFields();
  if (!fields.claim || !all("split").length) return fields;
  const { chart, changed_splits } = await matterChart();
  if (!chart.disclosure || changed_splits.length) return fields;
  const said = chart.claim.text.replaceAll(/\s+/g, " ");
  const added = chart.elements.filter(({ text }) => !said.includes(text)).map(({ text }) => `- ${text}`);
  return added.length ? { ...fields, claim: fields.claim + ADDED_FEATURES + added.join("\n") } : fields;
}

/**
 * An option that cannot apply is disabled in the form, and left out here.
 * @param {Options} options @returns {Promise<Api.SearchRequest>}
 */
export async function formRequest(options) {
  const { query, scheme, classes, own_date, any_date, published_only, added_since, within, depth, score } = options;
  const codes = classes.trim() && [classes.trim()];
  const request = given({
    ...(usesClaim(options) && (await searchedClaim())),
    query: joinKeywords(query, options.narrowed),
    like: options.like.length > 0 && options.like,
    exclude: options.exclude.length > 0 && options.exclude,
    cpc: scheme === "cpc" && codes,
    ipc: scheme === "ipc" && codes,
    before: !any_date && own_date.trim(),
    any_date,
    published_only: hasDate(options) && published_only,
    added_since: added_since.trim(),
    within: within.trim() && (await numbersIn(new Blob([within]))),
    score: usesModel(options) && score,
    exact: usesClaim(options) && depth === "exact",
    exhaustive: usesClaim(options) && depth === "exhaustive",
    no_rerank: usesClaim(options) && depth === "no_rerank",
  });
  return { ...request, collapse: !options.all_members };
}
