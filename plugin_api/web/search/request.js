// Reading the form as a request.

import { matterChart } from "../chart/building.js";
import { all } from "../matter/entries.js";
import { call } from "../server/api.js";
import { numbersIn } from "../server/files.js";
import { Problem } from "../server/problems.js";
import { allFields, field, hasClaim, subjectOf } from "./fields.js";

/**
 * The request without the fields that are empty or switched off.
 * @param {{[Name in keyof Api.SearchRequest]: Api.SearchRequest[Name] | "" | false | null}} fields
 * @returns {Api.SearchRequest}
 */
const given = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value));

export const usesClaim = () => hasClaim() && !field("keywords_only");
export const usesModel = () => usesClaim() && field("depth") !== "no_rerank";
export const hasDate = () => Boolean(field("before").trim()) || (hasClaim() && field("source") === "patent");

/** The fields that say which claim is meant. */
export function claimFields() {
  const fields = allFields();
  const number = fields.claim_number.trim().toLowerCase();
  if (!/^(all|[1-9]\d*|)$/.test(number))
    throw new Problem("Claim number: give one number, or “all” for every independent claim.");
  return given({
    claim: fields.source === "claim" && subjectOf(fields),
    patent: fields.source === "patent" && subjectOf(fields),
    claim_number: number === "all" ? number : Number(number) || null,
  });
}

/** @param {string[]} elements */
export const asFeatures = (elements) => elements.map((text) => `- ${text}`).join("\n");

/**
 * The claim with its date. A disclosure whose features the user has edited is searched by those features.
 * @returns {Promise<Api.SearchRequest>}
 */
export async function datedClaim() {
  const fields = given({ ...claimFields(), before: field("before").trim() });
  if (!fields.claim || !all("split").length) return fields;
  const { chart, changed_splits } = await matterChart();
  const edited = chart.disclosure && !changed_splits.length;
  return edited ? { ...fields, claim: asFeatures(chart.elements.map(({ text }) => text)) } : fields;
}

/** Keywords alone still stop at the date of the matter's patent. */
const filingDate = async () =>
  field("source") === "patent" && hasClaim() && (await call("text", { id: field("patent").trim() })).filed;

/**
 * An option that cannot apply is disabled in the form, and left out here.
 * @returns {Promise<Api.SearchRequest>}
 */
export async function formRequest() {
  const { query, scheme, classes, before, published_only, added_since, within, depth, score, all_members } =
    allFields();
  const codes = classes.trim() && [classes.trim()];
  const request = given({
    ...(usesClaim() ? await datedClaim() : given({ before: before.trim() || (await filingDate()) })),
    query: query.trim(),
    cpc: scheme === "cpc" && codes,
    ipc: scheme === "ipc" && codes,
    published_only: hasDate() && published_only,
    added_since: added_since.trim(),
    within: within.trim() && (await numbersIn(new Blob([within]))),
    score: usesModel() && score,
    exact: usesClaim() && depth === "exact",
    exhaustive: usesClaim() && depth === "exhaustive",
    no_rerank: usesClaim() && depth === "no_rerank",
  });
  return { ...request, collapse: !all_members };
}
