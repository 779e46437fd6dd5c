// Running a search, and which result is shown: the first order at once, then each refinement.

import { learnTitles } from "../classes/titles.js";
import { all, get } from "../matter/entries.js";
import { idsMarked } from "../matter/marks.js";
import { callMatter, fetchChanges, matterId } from "../matter/saving.js";
import { stream } from "../server/api.js";
import { Problem } from "../server/problems.js";
import { address, go, onBackOrForward } from "../ui/address.js";
import { byId } from "../ui/dom.js";
import { drawNow, redraw } from "../ui/drawing.js";
import { announce, count } from "../ui/parts.js";
import { claimBelongsHere } from "./claim_change.js";
import { field, setFields } from "./fields.js";
import { formRequest } from "./request.js";

export const PAGE = 20;
const MOST_LIKED = 50;

/** The latest try: {controller, retry}, and then `running`, or `error`, or `cancelled` if that came before any hit. */
export let latest = null;

/** {request, result}, or {error} or {} while it is fetched, by the search's name. */
const searches = new Map();

/** The search that the address names. The matter keeps the results of the last ones. */
export function shown() {
  const name = address.search;
  if (name && !searches.has(name)) fetchResult(name);
  return searches.get(name) ?? {};
}

export async function fetchResult(name) {
  const kept = {};
  searches.set(name, kept);
  try {
    const [result] = await Promise.all([callMatter("result", { search: name }), fetchChanges()]);
    Object.assign(kept, { result, request: get("search", name)?.request ?? {} });
    learnTitles(result.class_titles);
  } catch (error) {
    kept.error = error;
  }
  redraw();
}

export function showSearch(name) {
  dismissLatest();
  go({ view: "search", search: name });
  showResults({ focus: true });
}

export function totalInWords({ matched, matched_more }) {
  return `${matched_more ? "More than " : ""}${count(matched, "document")}`;
}

export async function search(extras = {}) {
  if (!(await claimBelongsHere({ thenSearch: true }))) return;
  await run(async () => {
    const request = { ...(await formRequest()), ...extras };
    if (request.claim || request.patent || request.query || request.like) return request;
    throw new Problem(
      field("keywords_only")
        ? "Type keywords, or untick “Keywords alone”."
        : "Give a claim, a patent or keywords to search for.",
    );
  });
}

/** The relevant documents steer the search. All that are marked are left out, with their relatives. */
export function searchFromMarked() {
  const exclude = all("mark").flatMap(({ key, value }) => [key[1], ...value.family]);
  return search({ like: idsMarked("relevant").slice(-MOST_LIKED), exclude });
}

/** A search that the form has no part in. */
export const searchFor = (request) => run(() => ({ ...request, offset: 0 }), { focus: true });

/** The shown search with other conditions, which makes it a new one. */
export function refine(changes) {
  const { request } = shown();
  // The form follows, unless it holds keywords that have not been searched yet.
  if (changes.query && field("query").trim() === (request.query ?? "")) setFields({ query: changes.query });
  return run(() => ({ ...request, ...changes, offset: 0 }));
}

/** Another page or order of the shown search, or the rest of its reading. It keeps its number. */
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

function showResults({ focus }) {
  drawNow();
  byId("results").scrollIntoView({ block: "start" });
  if (focus) byId("results").focus({ preventScroll: true });
}

async function run(makeRequest, { continues = null, focus = false } = {}) {
  cancelSearch();
  const controller = new AbortController();
  const current = (latest = {
    controller,
    running: true,
    answered: false,
    retry: () => run(makeRequest, { continues, focus }),
  });
  go({ view: "search" });
  showResults({ focus });
  announce("Searching");
  try {
    const request = { ...(await makeRequest()), top: PAGE, facets: true };
    const body = { matter: await matterId(), request, continues };
    for await (const result of stream("matters/search/stream", body, controller.signal)) {
      searches.set(result.search, { request, result });
      learnTitles(result.class_titles);
      if (!current.answered) {
        Object.assign(current, { answered: true, retry: () => goOn() });
        // The user may have gone on to another view meanwhile.
        go({ search: result.search }, { replace: address.view !== "search" });
        fetchChanges();
      }
      redraw();
      if (result.final)
        announce(`${totalInWords(result)} matched${result.nothing_close ? ". Nothing close was found" : ""}`);
    }
  } catch (error) {
    if (controller.signal.aborted) current.cancelled = !current.answered;
    else current.error = error;
  }
  current.running = false;
  redraw();
  fetchChanges();
}
