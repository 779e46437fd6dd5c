// Running a search: the first order at once, then each refinement.

import { all, isSuggested, onReceive, unsaved } from "../matter/entries.js";
import { idsMarked } from "../matter/marks.js";
import { ensureMatter } from "../matter/naming.js";
import { fetchChanges, saveAll } from "../matter/saving.js";
import { streamSearch } from "../server/api.js";
import { asProblem, Problem } from "../server/problems.js";
import { address, go, listOf, onBackOrForward } from "../ui/address.js";
import { byId } from "../ui/dom.js";
import { drawNow, redraw } from "../ui/drawing.js";
import { announce, count } from "../ui/parts.js";
import { allFields, setFields, takeTyped } from "./fields.js";
import { keywordFault } from "./keywords.js";
import { joinKeywords, splitKeywords } from "./narrowing.js";
import { formRequest, hasTarget } from "./request.js";
import { forgetLists, keepList, NO_LIST, shown } from "./shown.js";
import { SUBJECT_KINDS } from "./subject.js";

/** @import { Options } from "./fields.js" */

export const PAGE = 20;
export const MOST_LIKED = 50;

/**
 * @typedef {object} Try
 * @property {AbortController} controller
 * @property {() => void} retry
 * @property {boolean} running
 * @property {boolean} answered
 * @property {Options} [form] What was submitted, if it came from the form.
 * @property {boolean} [cancelled] Only if that came before any hit.
 * @property {Problem} [error]
 */
/**
 * `continues` names the search of which this is another page or order. With `focus`, the keys then work on the list.
 * With `finalOnly`, no provisional order is shown.
 * @typedef {{continues?: string | null, focus?: boolean, finalOnly?: boolean, replace?: boolean, form?: Options}} RunOptions
 */

/** @type {Try | null} */
export let latest = null;

// A search that is deleted, here or in another tab, also leaves this tab's screen, form and storage.
onReceive(([kind, name], before, after) => {
  if (kind !== "search" || !before || after) return;
  forgetLists(name);
  takeTyped(name);
  if (address.search !== name) return;
  dismissLatest();
  go(NO_LIST, { replace: true });
});

/** @param {string} name */
export function showSearch(name) {
  dismissLatest();
  go({ ...NO_LIST, view: "search", search: name });
  showResults({ focus: true });
}

/** @param {Pick<Api.Result | Api.SavedSearch, "matched" | "matched_more">} search */
export function totalInWords({ matched, matched_more }) {
  return `${matched_more ? "More than " : ""}${count(matched, "document")}`;
}

/** @param {Partial<Options>} [extras] */
export async function search(extras = {}, { focus = true } = {}) {
  const form = allFields();
  const options = { ...form, ...extras };
  if (hasTarget(options) && !(await ensureMatter())) return;
  async function request() {
    if (hasTarget(options)) return formRequest(options);
    throw new Problem(
      options.keywords_only && address.matter
        ? "Type keywords or a class, or untick “Keywords alone”."
        : "Give a claim, a patent, keywords or a class to search for.",
    );
  }
  await run(request, { form, focus });
}

/** The relevant documents steer the search. They are left out, as are all that a person has seen, with their relatives. */
export function searchFromMarked() {
  const exclude = all("mark")
    .filter(({ key, value }) => value.mark === "relevant" || !isSuggested(...key))
    .flatMap(({ key, value }) => [key[1], ...(value.family ?? [])]);
  return search({ like: idsMarked("relevant").slice(-MOST_LIKED), exclude });
}

/**
 * A search that the form has no part in.
 * @param {Api.SearchRequest | Promise<Api.SearchRequest>} request
 */
export const searchFor = (request) => run(async () => ({ ...(await request), offset: 0 }), { focus: true });

/**
 * The shown search with other conditions, which makes it a new one.
 * @param {Api.SearchRequest} changes
 */
export const refine = (changes) => searchFor({ ...shown().request, ...changes });

/** @param {string} condition */
export function narrow(condition) {
  const { query, narrowed } = splitKeywords(shown().request?.query);
  return refine({ query: joinKeywords(query, [...narrowed, condition]) });
}

/**
 * Another page or order of the shown search, or the rest of its reading. It keeps its number.
 * @param {Api.SearchRequest} [changes] @param {RunOptions} [options]
 */
export function goOn(changes, options) {
  const { request } = shown();
  return run(() => ({ ...request, ...changes }), { continues: address.search, ...options });
}

/**
 * A provisional page would hold hits of other pages, and someone who screens quickly would mark those.
 * @param {number} offset @param {RunOptions} [options]
 */
export const turnPage = (offset, options) => goOn({ offset }, { finalOnly: true, ...options });

export function cancelSearch() {
  latest?.controller.abort();
}

function dismissLatest() {
  cancelSearch();
  latest = null;
}

onBackOrForward((next) => listOf(next) !== listOf(address) && dismissLatest());

/** @param {{focus?: boolean}} options */
function showResults({ focus }) {
  drawNow();
  if (address.view !== "search") return;
  byId("results").scrollTo(0, 0);
  byId("results").scrollIntoView({ block: "start" });
  if (focus) byId("results").focus({ preventScroll: true });
}

/**
 * Resolves to whether the search has finished, and is still the latest.
 * @param {() => Api.SearchRequest | Promise<Api.SearchRequest>} makeRequest @param {RunOptions} [options]
 */
async function run(makeRequest, options = {}) {
  cancelSearch();
  const { continues = null, form } = options;
  const controller = new AbortController();
  /** @type {Try} */
  const current = { controller, running: true, answered: false, form, retry: () => run(makeRequest, options) };
  latest = current;
  go({ view: "search" });
  if (form) byId("results").scrollIntoView({ block: "start" });
  // Now, and not with the answer: by then the user may be typing again.
  if (options.focus) byId("results").focus({ preventScroll: true });
  announce("Searching");
  try {
    /** @type {Api.SearchRequest} */
    const request = { ...(await makeRequest()), top: PAGE, facets: true };
    // The server takes the date from the saved matter.
    if ([...unsaved.values()].some(({ key }) => SUBJECT_KINDS.some((kind) => kind === key[0]))) await saveAll();
    for await (const result of streamSearch({ matter: address.matter ?? "", request, continues }, controller.signal)) {
      if (options.finalOnly && !result.final) continue;
      const place = keepList(request, result);
      if (!current.answered) {
        Object.assign(current, { answered: true, retry: () => goOn() });
        arriveAt(place, options);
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
  const fault = current === latest && current.error && keywordFault();
  if (fault) fault.select();
  else if (current === latest && current.error) showResults({});
  fetchChanges();
  return current === latest && !current.error && !controller.signal.aborted;
}

/** @param {ReturnType<typeof keepList>} place @param {RunOptions} options */
function arriveAt(place, { continues, form, replace }) {
  const isNew = listOf(place) !== listOf(address);
  const typedMeanwhile = form && takeTyped(address.search, form);
  // The user may have gone on to another view meanwhile.
  go({ ...place, ...(!continues && { document: null }) }, { replace: replace || address.view !== "search" });
  if (typedMeanwhile) setFields(typedMeanwhile);
  if (isNew) showResults({});
  fetchChanges();
}
