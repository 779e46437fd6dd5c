// Running a search, and which result is shown: the first order at once, then each refinement.

import { learnTitles } from "../classes/titles.js";
import { all, get, onReceive, unsaved } from "../matter/entries.js";
import { idsMarked } from "../matter/marks.js";
import { ensureMatter } from "../matter/naming.js";
import { callMatter, fetchChanges, saveAll } from "../matter/saving.js";
import { streamSearch } from "../server/api.js";
import { asProblem, Problem } from "../server/problems.js";
import { address, go, onBackOrForward } from "../ui/address.js";
import { byId } from "../ui/dom.js";
import { drawNow, redraw } from "../ui/drawing.js";
import { announce, count } from "../ui/parts.js";
import { allFields, field, saveInMatter, setFields } from "./fields.js";
import { formRequest, usesClaim } from "./request.js";
import { SUBJECT_KINDS } from "./subject.js";

export const PAGE = 20;
const MOST_LIKED = 50;

/**
 * @typedef {object} Try
 * @property {AbortController} controller
 * @property {() => void} retry
 * @property {boolean} running
 * @property {boolean} answered
 * @property {boolean} [cancelled] Only if that came before any hit.
 * @property {Problem} [error]
 */
/** @typedef {{request?: Api.SearchRequest, result?: Api.Result, error?: Problem}} KeptSearch */

/** @type {Try | null} */
export let latest = null;

/**
 * By the search's name, and empty while it is fetched.
 * @type {Map<string, KeptSearch>}
 */
const searches = new Map();

/**
 * The search that the address names. The matter keeps the results of the last ones.
 * @returns {KeptSearch}
 */
export function shown() {
  const name = address.matter && address.search;
  if (!name) return {};
  if (!searches.has(name)) fetchResult(name);
  return searches.get(name) ?? {};
}

/** @param {string} name */
export async function fetchResult(name) {
  /** @type {KeptSearch} */
  const kept = {};
  searches.set(name, kept);
  try {
    const [result] = await Promise.all([callMatter("result", { search: name }), fetchChanges()]);
    Object.assign(kept, { result, request: { ...get("search", name)?.request, ...result.presentation } });
    learnTitles(result.class_titles);
  } catch (error) {
    kept.error = asProblem(error);
  }
  redraw();
}

// A search that is deleted, here or in another tab, also leaves this tab's screen, form and storage.
onReceive(([kind, name], before, after) => {
  if (kind !== "search" || !before || after) return;
  searches.delete(name);
  const { request } = /** @type {Api.Values["search"]} */ (before);
  if (field("query").trim() === request?.query) setFields({ query: "" });
  if (address.search !== name) return;
  dismissLatest();
  go({ search: null }, { replace: true });
});

/** @param {string} name */
export function showSearch(name) {
  dismissLatest();
  go({ view: "search", search: name });
  showResults({ focus: true });
}

/** @param {Pick<Api.Result | Api.SavedSearch, "matched" | "matched_more">} search */
export function totalInWords({ matched, matched_more }) {
  return `${matched_more ? "More than " : ""}${count(matched, "document")}`;
}

/** @param {Api.SearchRequest} [extras] */
export async function search(extras = {}) {
  const options = allFields();
  const hasTarget = usesClaim() || options.query.trim() || extras.like;
  if (hasTarget && !(await ensureMatter())) return;
  async function request() {
    if (hasTarget) return { ...(await formRequest(options)), ...extras };
    throw new Problem(
      options.keywords_only
        ? "Type keywords, or untick “Keywords alone”."
        : "Give a claim, a patent or keywords to search for.",
    );
  }
  await run(request, { onAnswer: () => saveInMatter(options) });
}

/** The relevant documents steer the search. All that are marked are left out, with their relatives. */
export function searchFromMarked() {
  const exclude = all("mark").flatMap(({ key, value }) => [key[1], ...(value.family ?? [])]);
  return search({ like: idsMarked("relevant").slice(-MOST_LIKED), exclude });
}

/**
 * A search that the form has no part in.
 * @param {Api.SearchRequest} request
 */
export const searchFor = (request) => run(() => fromStart(request), { focus: true });

/** @param {Api.SearchRequest} request @returns {Api.SearchRequest} */
const fromStart = (request) => ({ ...request, offset: 0 });

/**
 * The shown search with other conditions, which makes it a new one.
 * @param {Api.SearchRequest} changes
 */
export function refine(changes) {
  const { request } = shown();
  // The form follows, unless it holds keywords that have not been searched yet.
  if (changes.query && field("query").trim() === (request?.query ?? "")) setFields({ query: changes.query });
  return run(() => fromStart({ ...request, ...changes }));
}

/**
 * Another page or order of the shown search, or the rest of its reading. It keeps its number.
 * @param {Api.SearchRequest} [changes] @param {{focus: boolean}} [options]
 */
export function goOn(changes, options) {
  const { request } = shown();
  return run(() => ({ ...request, ...changes }), { continues: address.search, ...options });
}

export function cancelSearch() {
  latest?.controller.abort();
}

function dismissLatest() {
  cancelSearch();
  latest = null;
}

onBackOrForward((next) => next.search !== address.search && dismissLatest());

/** @param {{focus: boolean}} options */
function showResults({ focus }) {
  drawNow();
  byId("results").scrollIntoView({ block: "start" });
  if (focus) byId("results").focus({ preventScroll: true });
}

/**
 * @param {() => Api.SearchRequest | Promise<Api.SearchRequest>} makeRequest
 * @param {{continues?: string | null, focus?: boolean, onAnswer?: () => void}} [options]
 */
async function run(makeRequest, { continues = null, focus = false, onAnswer } = {}) {
  cancelSearch();
  const controller = new AbortController();
  /** @type {Try} */
  const current = (latest = {
    controller,
    running: true,
    answered: false,
    retry: () => run(makeRequest, { continues, focus, onAnswer }),
  });
  go({ view: "search" });
  showResults({ focus });
  announce("Searching");
  try {
    /** @type {Api.SearchRequest} */
    const request = { ...(await makeRequest()), top: PAGE, facets: true };
    // The server takes the date from the saved matter.
    if ([...unsaved.values()].some(({ key }) => SUBJECT_KINDS.some((kind) => kind === key[0]))) await saveAll();
    for await (const result of streamSearch({ matter: address.matter ?? "", request, continues }, controller.signal)) {
      searches.set(result.search, { request, result });
      learnTitles(result.class_titles);
      if (!current.answered) {
        Object.assign(current, { answered: true, retry: () => goOn() });
        // The user may have gone on to another view meanwhile.
        go({ search: result.search }, { replace: address.view !== "search" });
        onAnswer?.();
        fetchChanges();
      }
      redraw();
      if (result.final)
        announce(`${totalInWords(result)} matched${result.nothing_close ? ". Nothing close was found" : ""}`);
    }
  } catch (error) {
    if (controller.signal.aborted) current.cancelled = !current.answered;
    else current.error = asProblem(error);
  }
  current.running = false;
  redraw();
  fetchChanges();
}
