// Running a search: the keyword order at once, then each refinement, until it ends or is cancelled.

import { searchStream } from "./api.js";
import { announce, byId, count } from "./dom.js";
import { searchRequest } from "./form.js";
import { activity, idsMarked, redraw, state, update } from "./state.js";

const PAGE = 20;
const MOST_LIKED = 50;

export const search = () => run(async () => ({ ...(await searchRequest()), top: PAGE }));

/** The relevant documents' words widen the prefilter; all that are marked are left out, with their relatives. */
export function searchFromMarked() {
  const like = idsMarked("relevant").slice(-MOST_LIKED);
  const exclude = state.marks.flatMap(({ id, family }) => [id, ...family]);
  return run(async () => ({ ...(await searchRequest()), like, exclude, top: PAGE }));
}

export const showMore = () => run(() => ({ ...state.request, top: state.request.top + PAGE }), { continued: true });
export const resume = () => run(() => state.request, { continued: true });
export const cancelSearch = () => activity.search?.abort();

async function run(makeRequest, { continued = false } = {}) {
  cancelSearch();
  const controller = new AbortController();
  Object.assign(activity, { search: controller, searchError: null });
  const at = (continued && state.searches.at(-1)?.at) || new Date().toISOString();
  redraw();
  announce("Searching");
  if (!continued) byId("results").scrollIntoView({ block: "start" });
  try {
    const request = await makeRequest();
    for await (const result of searchStream(request, controller.signal)) {
      // The order on the screen is already better than the keyword order that a new stream starts with.
      if (continued && !result.final && result.pairs < state.result.pairs) continue;
      const { query, filters, matched, reranked, model, final } = result;
      const entry = { at, claim: result.claim?.text, query, filters, matched, reranked, model, final };
      update({ request, result, searches: [...state.searches.filter((other) => other.at !== at), entry] });
    }
    announce(`${count(state.result.matched, "document")} matched`);
  } catch (error) {
    if (!controller.signal.aborted) activity.searchError = error;
  }
  if (activity.search === controller) activity.search = null;
  redraw();
}
