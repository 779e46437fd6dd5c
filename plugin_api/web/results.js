// The results pane: counts and progress, what the searcher should know, and the list of hits.

import { buildChart } from "./chart.js";
import { artBadge, blank, button, byId, count, failure, fill, h } from "./dom.js";
import { hitCard } from "./hit.js";
import { openReader } from "./reader.js";
import { cancelSearch, resume, search, searchFromMarked, showMore } from "./search.js";
import { activity, idsMarked, markOf, state } from "./state.js";

let cards = new Map();
let patentPanel = {};

export function drawResults() {
  const { result } = state;
  fill(byId("summary"), summary(result));
  fill(byId("notices"), notices(result));
  const drawn = (result?.hits ?? []).map((hit) => {
    const signature = JSON.stringify([hit, markOf(hit.id), result.model]);
    return [signature, cards.get(signature) ?? hitCard(hit, result)];
  });
  cards = new Map(drawn);
  fill(byId("hits"), [...cards.values()]);
  byId("hits").setAttribute("aria-busy", Boolean(activity.search));
  fill(byId("after-hits"), afterHits(result));
}

const cancel = button("Cancel", cancelSearch);

function summary(result) {
  if (!result && !activity.search) return null;
  const reading = result && !result.final && result.budget;
  const progress = h("progress", { "aria-label": "Search", max: reading || 1 });
  if (reading) progress.value = result.pairs;
  const relevant = idsMarked("relevant").length;
  const headline = result ? `${count(result.matched, "document")} matched` : "Searching…";
  return [
    h("div.counts", h("h2", headline), result && h("p", status(result))),
    activity.search
      ? [cancel, progress]
      : relevant > 0 && [
          button("Search from marked", searchFromMarked, "", { title: "More like the relevant ones, without any that are marked" }),
          button(`Chart ${relevant} relevant`, buildChart, "primary", { "data-key": "chart" }),
        ],
  ];
}

function status({ model, reranked, pairs, budget, final, hits }) {
  if (!model) return hits.length ? "In keyword order; the model read none of them." : "";
  const read = `${count(pairs, "piece")} from ${count(reranked, "document")}`;
  if (final) return `The model read ${read}.`;
  if (!activity.search) return `Stopped after ${read}.`;
  return pairs ? `Reordering as scores arrive: ${pairs} of about ${Math.max(pairs, budget)} pieces.` : "In keyword order while the model starts to read.";
}

function notices(result) {
  const error = activity.searchError;
  if (!result) return error && failure(error, search);
  const terms = [result.query && h("code", result.query), ...result.filters.map((filter) => h("span", filter))];
  const stopped = !result.final && !activity.search;
  // Drawn once for a patent, so that what the user has unfolded stays so.
  const signature = JSON.stringify(result.patent);
  if (patentPanel.signature !== signature) patentPanel = { signature, node: result.patent && subject(result.patent) };
  return [
    error && [failure(error, search), h("p.hint", "The hits below are from the last search that ran.")],
    stopped && h("div.notice", h("p", "This search did not finish, so the order is provisional."), button("Finish it", resume)),
    patentPanel.node,
    result.claim?.limitation && h("div.notice.plain", h("p", h("b", `Claim ${result.claim.number} adds: `), result.claim.limitation)),
    result.warnings.map((warning) => h("div.notice", h("p", warning))),
    terms.some(Boolean) && h("p.terms", { "aria-label": "The search as it was run" }, terms),
  ];
}

function subject({ id, title, filed, priority_chain, relatives, cited_not_in_store }) {
  const steps = [...priority_chain, { date: filed, kind: "filed", number: id }];
  const step = ({ date, kind, number }) => h("li", h("b", date ?? "no date"), h("span", kind ?? "related"), h("span", number));
  const relative = (member) =>
    h("li", member.in_store ? button(member.id, () => openReader(member.id), "link") : member.id, " ", artBadge(member), " ",
      member.art_note, !member.in_store && " It is not in the store.");
  return h("section.subject",
    h("h3", `${id} `, h("span", title)),
    h("ol.chain", { "aria-label": "Priority chain" }, steps.map(step)),
    relatives.length > 0 && [h("p", "Its own family is not ranked, but these relatives may count against it:"), h("ul", relatives.map(relative))],
    cited_not_in_store.length > 0 &&
      h("details",
        h("summary", `The store lacks ${count(cited_not_in_store.length, "document")} that it cites`),
        h("ul", cited_not_in_store.map((cited) => h("li", cited)))),
  );
}

function afterHits(result) {
  if (!result) return activity.search ? [1, 2, 3].map(() => h("div.skeleton")) : welcome();
  if (!result.hits.length) {
    return blank("Nothing matched", h("p", "Remove a keyword or a class, move the date later, or truncate a word, as in cool*."));
  }
  const more = result.hits.length === state.request.top && result.hits.length < result.matched;
  return [
    more && button("Show more", showMore, "", { disabled: Boolean(activity.search) }),
    h("p.hint", "Scores order the hits; none is a probability of anticipation. Drawings are not searched."),
  ];
}

function welcome() {
  const step = (title, text) => h("li", h("b", title), text);
  return blank("Find the art that discloses a claim",
    h("ol.steps",
      step("Paste a claim", "Add its priority date, and keywords or classes if you want to narrow the field."),
      step("Read and mark", "Each hit shows the passage that comes closest. Mark the ones that matter as relevant."),
      step("Chart and export", "Check each element against each document, then export it with the record of your search.")),
    h("p.hint", "Your claim goes to this server only. Your work stays in this browser until you start a new matter."));
}
