// The results pane: counts and progress, the hits and their pages.

import { openChart } from "../chart/view.js";
import { get } from "../matter/entries.js";
import { recentMatters } from "../matter/list.js";
import { idsMarked } from "../matter/marks.js";
import { openReader } from "../reader/reading.js";
import { address } from "../ui/address.js";
import { h } from "../ui/dom.js";
import { blank, button, count, failure, iconButton, notice, segments, select, viewHeading } from "../ui/parts.js";
import { notices, withoutDate } from "./as_run.js";
import { facets } from "./facets.js";
import { fetchOffer } from "./fetching.js";
import { hitCard, hitRow } from "./hit.js";
import { keywordFault } from "./keywords.js";
import { conditionInWords, splitKeywords } from "./narrowing.js";
import { cancelSearch, goOn, latest, PAGE, searchFor, searchFromMarked, totalInWords, turnPage } from "./running.js";
import { layout, setLayout, showKeys } from "./screening.js";
import { fetchList, shown } from "./shown.js";

/** @import { Problem } from "../server/problems.js" */

const SORTS = { relevance: "Best first", newest: "Newest first", oldest: "Oldest first" };
const WALK = /^(cites|citedby|family)=/;

export function results() {
  const { request = {}, result, error } = shown();
  const busy = Boolean(latest?.running);
  const outdated = busy && !latest?.answered ? ".outdated" : "";
  const describe = layout === "cards" ? hitCard : hitRow;
  return h(
    "section.results",
    { id: "results", "aria-label": "Results", "aria-busy": busy, tabindex: -1 },
    summary(request, result),
    h(`div.notices${outdated}`, { id: "notices" }, latestTry(result), result && notices(request, result)),
    result &&
      h(
        `div.listed${outdated}`,
        facets(request, result, result.hits.length > 0 && listTools(request)),
        h(
          `ol.hits.as-${layout}`,
          result.hits.map((hit) => describe(hit, result)),
        ),
        afterHits(request, result),
      ),
    !result &&
      (busy || (address.search && !error)
        ? [1, 2, 3].map(() => h("div.skeleton"))
        : address.search && error
          ? notKept(address.search, error)
          : welcome()),
  );
}

/** @param {Api.SearchRequest} request @param {Api.Result} [result] */
function summary(request, result) {
  if (latest?.running) {
    const arrived = latest.answered ? result : undefined;
    const budget = arrived?.budget;
    const progress = h("progress", {
      "aria-label": "Search",
      key: Boolean(budget),
      ...(budget && { max: budget, value: arrived.pairs }),
    });
    return viewHeading(
      arrived ? headline(request, arrived) : "Searching…",
      arrived ? status(request, arrived) : "Asking the store.",
      button("Cancel", cancelSearch),
      progress,
    );
  }
  if (!result) return null;
  const relevant = idsMarked("relevant").length;
  return viewHeading(
    headline(request, result),
    status(request, result),
    relevant > 0 && [
      button("Search from marked", searchFromMarked, "from-marked", {
        title: "More like the relevant ones, without any that are marked",
      }),
      button(`Chart ${relevant} relevant`, openChart, "primary.to-chart", { key: "chart" }),
    ],
  );
}

/** @param {Api.SearchRequest} request */
function listTools(request) {
  return h(
    "div.list-tools",
    select(SORTS, request.sort ?? "relevance", (sort) => goOn({ sort, offset: 0, exact: false }, { focus: true }), {
      "aria-label": "Sort",
    }),
    segments("Layout", { list: "List", cards: "Cards" }, layout, setLayout),
    iconButton("?", "Keys", showKeys, { hotkey: "?" }),
  );
}

/** @param {Api.SearchRequest} request @param {Api.Result} result */
function headline(request, result) {
  const walk = splitKeywords(request.query).narrowed.find((condition) => WALK.test(condition));
  const what = walk ? `here, ${conditionInWords(walk).replace(/^./, (first) => first.toLowerCase())}` : "matched";
  return [h("span.search-name", result.search), ` ${totalInWords(result)} ${what}`];
}

/** @param {Api.SearchRequest} request @param {Api.Result} result */
function status(request, result) {
  const { model, reranked, final, hits, matched, has_more } = result;
  if (!final && !latest?.running)
    return reranked ? `Stopped when the model had read ${reranked}.` : "Stopped before the model read any.";
  if (!final) return reranked ? "Reordering as the model reads…" : "In a first order, until the model has read.";
  const families = (request.offset ?? 0) + hits.length;
  const isGrouped = request.collapse !== false && hits.length > 0;
  const grouping = has_more ? "One line for each family." : `In ${count(families, "family", "families")}.`;
  return [
    isGrouped && (has_more || families < matched) && grouping,
    model ? `The model read ${reranked}.` : hits.length > 0 && "Not rated by the model.",
    !model && !request.sort?.endsWith("est") && hits[1] && !hits[0].scores.lexical && "In the order of their numbers.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Api.Result} [result] */
function latestTry(result) {
  const older = result && !latest?.answered ? `The hits below are those that ${result.search} gave earlier.` : "";
  if (keywordFault()) return h("p.warning", `Nothing was searched: the keywords have a fault. ${older}`);
  if (latest?.error) {
    const { error, retry } = latest;
    return [failure(error, retry, fetchOffer(error, retry)), older && h("p.hint", older)];
  }
  return (
    latest?.cancelled &&
    notice(`The search was cancelled before it had any hits. ${older}`, button("Run it again", latest.retry))
  );
}

/** @param {Api.SearchRequest} request @param {Api.Result} result */
function afterHits(request, result) {
  const offset = request.offset ?? 0;
  if (!result.hits.length && !offset) {
    const isWalk = splitKeywords(request.query).narrowed.some((condition) => WALK.test(condition));
    return blank(
      isWalk ? `None in this store${result.before ? ` before ${result.before}` : ""}` : "Nothing matched",
      h(
        "p",
        isWalk
          ? "Only documents in this store can be listed, and only the citations that their records carry."
          : "Remove a keyword or a class, or truncate a word, as in cool*. A click on a keyword offers other words.",
      ),
      result.before && button("Search with any date", withoutDate),
    );
  }
  /** @param {string} label @param {number} start @param {boolean} possible */
  const page = (label, start, possible) =>
    button(label, () => turnPage(start, { focus: true }), "", {
      disabled: !possible || !result.final || latest?.running,
    });
  return h(
    "div.after-hits",
    (offset > 0 || result.has_more) &&
      h(
        "nav.pages",
        { "aria-label": "Pages" },
        page("Previous page", Math.max(0, offset - PAGE), offset > 0),
        h("span", result.hits.length ? `Hits ${offset + 1} to ${offset + result.hits.length}` : "No more hits"),
        page("Next page", offset + result.hits.length, result.has_more),
      ),
    h(
      "p.hint",
      result.model && "Close, related and distant are the model's estimates, not findings of anticipation. ",
      "Drawings are not searched.",
    ),
  );
}

/** @param {string} name @param {Problem} error */
function notKept(name, error) {
  if (error.status !== 404) return failure(error, fetchList);
  const saved = get("search", name);
  if (!saved) return blank(`This matter has no search ${name}`, h("p", "It may have been deleted."));
  const { request, hits } = saved;
  /** @param {string} id */
  const opener = (id) => button(id, () => openReader({ id }), "link");
  return blank(
    `${name} listed ${count(hits.length, "document")}`,
    h("p", "The matter has no room for its passages and scores."),
    h("div.tools", hits.map(opener)),
    request && button("Run it again", () => searchFor(request), "primary"),
  );
}

function welcome() {
  /** @param {string} title @param {string} text */
  const step = (title, text) => h("li", h("b", title), text);
  const recent = !address.matter && recentMatters(5);
  return blank(
    "Find the art that discloses a claim",
    h(
      "ol.steps",
      step("Paste a claim", "Add its priority date, and keywords or classes if you want to narrow the field."),
      step(
        "Read and mark",
        "Each hit opens at the passage that comes closest. J goes to the next, and R marks it as relevant.",
      ),
      step(
        "Chart and report",
        "Check each element against each document, then hand over the report with your search history.",
      ),
    ),
    h(
      "p.hint",
      "Your claim stays in this tab until you search. It then goes to this server only, into a matter of its own.",
    ),
    recent && h("section.card.recent", h("h3", "Recent matters"), recent),
  );
}
