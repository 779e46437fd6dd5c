// The record of the search: every query that was run, and whether it goes into the exports.

import { blank, byId, fill, h } from "./dom.js";
import { state, update } from "./state.js";

const wordsOf = (text) => new Set(text.toLowerCase().match(/[\p{L}\p{N}]{4,}/gu));

/** Whether one is a rewording of the other, or depends on it. */
function isAkin(claim, other) {
  const [shorter, longer] = [wordsOf(claim), wordsOf(other)].sort((a, b) => a.size - b.size);
  return [...shorter].filter((word) => longer.has(word)).length >= 0.7 * shorter.size;
}

/** A search for an unrelated claim may be another client's secret, so it is exported only if the user says so. */
export function isInRecord(run, index) {
  const charted = state.chart?.claim.text;
  // A search by keywords alone belongs to the claim searched before it, or else to the first one.
  const claim = state.searches.slice(0, index + 1).findLast((other) => other.claim)?.claim ?? state.searches.find((other) => other.claim)?.claim;
  return run.exported ?? (!charted || !claim || isAkin(claim, charted));
}

function row(run, index) {
  const onchange = ({ target }) => update({ searches: state.searches.with(index, { ...run, exported: target.checked }) });
  const box = { type: "checkbox", checked: isInRecord(run, index), onchange, "data-key": run.at, "aria-label": `Export search ${index + 1}` };
  return h("tr",
    h("td", h("input", box)),
    h("td", new Date(run.at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })),
    h("td", h("p.claim", { title: run.claim }, run.claim ?? "–")),
    h("td", run.query ? h("code", run.query) : "–"),
    h("td", run.filters.join("; ") || "–"),
    h("td", run.matched.toLocaleString("en")),
    h("td", run.reranked, !run.final && " (stopped)"));
}

export function drawRecord() {
  const columns = ["Export", "Run at", "Claim", "Keywords", "Filters", "Matched", "Read"];
  const table = h("table.record", h("thead", h("tr", columns.map((name) => h("th", { scope: "col" }, name)))), h("tbody", state.searches.map(row)));
  fill(byId("record-view"),
    h("div.summary", h("div.counts", h("h2", "Record of the search"),
      h("p", "Exports list the ticked searches, with the model and the store's coverage. Drawings are not searched."))),
    state.searches.length
      ? h("div.scroller", { role: "region", "aria-label": "Searches", tabindex: 0 }, table)
      : blank("No searches yet", h("p", "Run a search, and it will be recorded here.")));
}
