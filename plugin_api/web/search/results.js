// The results pane: counts and progress, what the searcher should know, the hits and their pages.

import { openChart } from "../chart/view.js";
import { withTitles } from "../classes/titles.js";
import { get, set } from "../matter/entries.js";
import { recentMatters } from "../matter/list.js";
import { idsMarked } from "../matter/marks.js";
import { openReader } from "../reader/reader.js";
import { address } from "../ui/address.js";
import { attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { blank, button, capitalised, count, failure, notice, remark, select, viewHeading } from "../ui/parts.js";
import { facets } from "./facets.js";
import { hitCard, stepThroughHits } from "./hit.js";
import { ADDED_FEATURES, matterHasDate, searchedClaim } from "./request.js";
import {
  cancelSearch,
  fetchResult,
  goOn,
  latest,
  PAGE,
  refine,
  searchFor,
  searchFromMarked,
  shown,
  totalInWords,
} from "./running.js";
import { searchedPatent } from "./searched_patent.js";
import { hasClaim, subject, textOf } from "./subject.js";

/** @import { Problem } from "../server/problems.js" */

const SORTS = { relevance: "Most relevant first", newest: "Newest first", oldest: "Oldest first" };

export function results() {
  const { request = {}, result, error } = shown();
  const busy = Boolean(latest?.running);
  const outdated = busy && !latest?.answered;
  return h(
    "section.results",
    { id: "results", "aria-label": "Results", "aria-busy": busy, tabindex: -1 },
    summary(request, result),
    h("div.notices", { id: "notices" }, latestTry(result), result && !outdated && notices(request, result)),
    result &&
      h(
        outdated ? "div.listed.outdated" : "div.listed",
        facets(request, result),
        h(
          "ol.hits",
          { onkeydown: stepThroughHits },
          result.hits.map((hit) => hitCard(hit, result)),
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
      arrived ? headline(arrived) : "Searching…",
      arrived && status(arrived),
      button("Cancel", cancelSearch),
      progress,
    );
  }
  if (!result) return null;
  const relevant = idsMarked("relevant").length;
  return viewHeading(
    headline(result),
    status(result),
    select(SORTS, request.sort ?? "relevance", (sort) => goOn({ sort, offset: 0, exact: false }), {
      "aria-label": "Sort",
    }),
    relevant > 0 && [
      button("Search from marked", searchFromMarked, "", {
        title: "More like the relevant ones, without any that are marked",
      }),
      button(`Chart ${relevant} relevant`, openChart, "primary", { key: "chart" }),
    ],
  );
}

/** @param {Api.Result} result */
const headline = (result) => [h("span.search-name", result.search), ` ${totalInWords(result)} matched`];

/** @param {Api.Result} result */
function status({ model, reranked, pairs, budget, final, hits }) {
  if (!model) return hits.length ? "The model read none of them." : "";
  const read = `${count(pairs, "piece")} from ${count(reranked, "document")}`;
  if (final) return `The model read ${read}.`;
  if (!latest?.running) return pairs ? `Stopped after ${read}.` : "Stopped. The hits are in their first order.";
  return pairs
    ? `Reordering as the model reads: ${pairs} of about ${Math.max(pairs, budget ?? 0)} pieces.`
    : "In a first order, while the model starts to read.";
}

/** @param {Api.Result} [result] */
function latestTry(result) {
  const older = result && !latest?.answered ? `The hits below are those that ${result.search} gave earlier.` : "";
  if (latest?.error) return [failure(latest.error, latest.retry), older && h("p.hint", older)];
  return (
    latest?.cancelled &&
    notice(`The search was cancelled before it had any hits. ${older}`, button("Run it again", latest.retry))
  );
}

/** @param {Api.SearchRequest} request @param {Api.Result} result */
function notices(request, result) {
  const { claim, final, nothing_close } = result;
  return [
    !final &&
      !latest?.running &&
      notice(
        "This search did not finish, so its order is provisional.",
        button("Finish it", () => goOn()),
      ),
    isForAnotherClaim(request) &&
      notice("These hits are for the claim named below, which differs from the matter's claim as it is now."),
    !request.before &&
      result.before &&
      result.before < subject().before &&
      /^\d{4}-/.test(subject().before) &&
      notice(
        `These hits stop at ${result.before}, and the matter's date is now later.`,
        button("Search again", () => refine({})),
      ),
    final &&
      nothing_close &&
      result.hits.length > 0 &&
      h("div.notice.nothing-close", h("p", nothingClose(result.nothing_close_note ?? `${NOTHING_CLOSE}.`))),
    result.warnings.map((warning) => notice(warning)),
    result.patent && searchedPatent(result.patent),
    claim?.limitation && remark([h("b", `Claim ${claim.number} adds: `), claim.limitation]),
    asRun(request, result),
  ];
}

const NOTHING_CLOSE = "Nothing close was found";

/** @param {string} note */
const nothingClose = (note) => [h("b", NOTHING_CLOSE), note.slice(NOTHING_CLOSE.length)];

function searchAllClaims() {
  set(["claim_number"], "all");
  refine({ claim_number: "all" });
}

/** @param {Api.SearchRequest} request */
function isForAnotherClaim(request) {
  const searched = request.claim?.split(ADDED_FEATURES)[0] ?? request.patent;
  return Boolean(searched) && searched !== textOf();
}

/** @param {Api.Result["claims"]} claims */
function claimNames(claims) {
  const numbers = claims
    .map(({ number }) => number)
    .filter(Boolean)
    .join(", ");
  return `${claims.length > 1 ? "Claims" : "Claim"} ${numbers}`.trim();
}

/**
 * The search as the server ran it.
 * @param {Api.SearchRequest} request @param {Api.Result} result
 */
function asRun(request, { claim, claims, other_claims, query, filters, before }) {
  const name = claim?.disclosure ? "Disclosure" : claimNames(claims);
  return h(
    "div.as-run",
    { role: "group", "aria-label": "The search as it was run" },
    claim &&
      h(
        "details.searched-claim",
        h("summary", h("b", `${name}: `), claim.text),
        claims.map(({ text }) => h("p.prose", text)),
      ),
    h(
      "p.terms",
      query && h("code", query),
      filters.map((filter) => h("span", withTitles(capitalised(filter)))),
      !before && matterHasDate() && h("span", "Any date"),
      before && button("Without the date", withoutDate, "link"),
      other_claims.length > 0 &&
        !isForAnotherClaim(request) &&
        button(`Search all independent claims, also ${other_claims.join(", ")}`, searchAllClaims, "link"),
      !claim && hasClaim() && button("Rank by the claim", rankByClaim, "link"),
    ),
  );
}

const withoutDate = () => refine({ any_date: true, before: null, published_only: false });

async function rankByClaim() {
  const claim = await attempt("The claim cannot be used", searchedClaim);
  if (claim) await refine(claim);
}

/** @param {Api.SearchRequest} request @param {Api.Result} result */
function afterHits(request, result) {
  const offset = request.offset ?? 0;
  if (!result.hits.length && !offset) {
    return blank(
      "Nothing matched",
      h(
        "p",
        /^(cites|citedby|family)=/.test(request.query ?? "")
          ? "Only documents in this store can be listed, and only the citations that their records carry."
          : "Remove a keyword or a class, move the date later, or truncate a word, as in cool*.",
      ),
    );
  }
  /** @param {string} label @param {number} start @param {boolean} possible */
  const page = (label, start, possible) =>
    button(label, () => goOn({ offset: start }, { focus: true }), "", {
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
  if (error.status !== 404) return failure(error, () => fetchResult(name));
  const saved = get("search", name);
  if (!saved) return blank(`This matter has no search ${name}`, h("p", "It may have been deleted."));
  const { request, hits, claim, query } = saved;
  /** @param {string} id */
  const opener = (id) => button(id, () => openReader({ id }, { claim, query }), "link");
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
        "Each hit shows the passage that comes closest. Mark the ones that matter, as X, Y or A if you like.",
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
