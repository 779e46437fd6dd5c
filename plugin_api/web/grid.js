// The chart view: elements down the side, documents across the top, and the leads for inventive step.

import { addDocument, buildChart, editElements, exportChart, isOutOfDate, reviewedChart } from "./chart.js";
import { artBadge, ask, blank, button, byId, count, failure, fill, h, marked } from "./dom.js";
import { openReader } from "./reader.js";
import { assess, reviewCell } from "./review.js";
import { activity, idsMarked, setMark, state, update } from "./state.js";

const EXPORTS = { xlsx: "Excel", csv: "CSV", html: "Printable page" };
const scroller = h("div.scroller", { role: "region", "aria-label": "Elements against documents", tabindex: 0 });

export function drawChart() {
  const chart = state.chart && reviewedChart();
  const problem = activity.chartError;
  const { scrollLeft, scrollTop } = scroller;
  if (chart) fill(scroller, grid(chart));
  fill(byId("chart-view"),
    h("div.summary", heading(chart), activity.chart ? progress() : actions(chart)),
    h("div", problem && trouble(problem), chart && notices(chart)),
    chart ? [scroller, leads(chart)] : activity.chart ? h("div.skeleton") : nothingYet());
  scroller.scrollTo(scrollLeft, scrollTop);
}

function trouble({ error, retry }) {
  const notice = failure(error, retry);
  // A marked document may since have left the store, and then no hit is there to unmark.
  if (error.documentId && error.message.startsWith(error.documentId)) {
    notice.append(button("Leave it out", () => {
      setMark(error.documentId, null);
      retry();
    }));
  }
  return notice;
}

function heading(chart) {
  const facts = chart && [
    chart.record.patent,
    `Claim ${chart.claim.number}`,
    count(chart.elements.length, "element"),
    chart.record.before && `art before ${chart.record.before}`,
  ];
  return h("div.counts", h("h2", "Claim chart"), chart && h("p", facts.filter(Boolean).join(" · ")));
}

function progress() {
  return [button("Cancel", () => activity.chart.abort()), h("progress", { "aria-label": "Charting" })];
}

function actions(chart) {
  const exports = Object.entries(EXPORTS).map(([format, name]) => button(name, () => exportChart(format), format === "xlsx" ? "primary" : ""));
  return [
    button("Edit elements", editElements),
    button("Add a document", askForDocument),
    chart && h("div.exports", { role: "group", "aria-label": "Export" }, h("small", "Export"), exports),
  ];
}

async function askForDocument() {
  const input = h("input", { required: true, placeholder: "EP 1 004 359 B1" });
  const field = h("label.field", h("span", "Its number"), input, h("small", "It must be in the store."));
  if (await ask("Add a document", field, "Add")) addDocument(input.value.trim());
}

function nothingYet() {
  const marks = idsMarked("relevant").length;
  return marks
    ? blank(`${count(marks, "document")} marked as relevant`, h("p", "Each will be searched for each element of the claim."), button("Build the chart", buildChart, "primary"))
    : blank("No documents to chart yet", h("p", "Mark hits as relevant, or add a document by its number."), button("Go to the search", () => update({ view: "search" })));
}

function notices(chart) {
  const left = state.searches.length - chart.record.searches.length;
  const stale = !activity.chart && isOutOfDate();
  return [
    stale && h("div.notice", h("p", "The claim, the date or the marked documents differ from this chart's."),
      idsMarked("relevant").length > 0 && button("Update the chart", buildChart)),
    chart.warnings.map((warning) => h("div.notice", h("p", warning))),
    left > 0 && h("div.notice.plain", h("p", `Exports leave out ${count(left, "search", "searches")} from the record.`),
      button("See the record", () => update({ view: "record" }))),
  ];
}

function grid({ elements, documents }) {
  const row = (element, i) =>
    h("tr",
      h("th", { scope: "row" }, h("b", element.label), element.added && h("span.badge", "added by this claim"), h("p", element.text)),
      documents.map((column) => h("td", cell(column, element, column.cells[i]))));
  return h("table.grid",
    h("thead", h("tr", h("th", { scope: "col" }, h("small", "Element")), documents.map(columnHead))),
    h("tbody", elements.map(row)));
}

function columnHead(column) {
  const found = column.cells.filter(({ status }) => status === "found").length;
  const confirmed = column.cells.filter(({ review }) => review?.verdict === "disclosed").length;
  const label = column.category ? `Category ${column.category}` : "Categorise";
  return h("th", { scope: "col" },
    h("p.identity", button(column.id, () => openReader(column.id, { claim: state.chart.claim.text }), "link"), artBadge(column)),
    h("p.title", { title: column.title }, column.title),
    h("div.tally",
      h("small", `${found} suggested · ${confirmed} confirmed`),
      button(label, () => assess(column), column.category ? "chip.given" : "chip", { "data-key": `category ${column.id}` })),
    column.comment && h("p.comment", column.comment));
}

function cell(column, element, { status, reason, passage, review }) {
  const machine = passage
    ? [h("span.status.found", "Suggested ", h("b", passage.location)), h("span.quote", marked(passage.text, passage.matches))]
    : h("span.status", status === "not found" ? "Not found" : `Not assessed: ${reason}`);
  const own = review && (review.verdict || review.passage || review.location || review.comment) &&
    h(`span.finding.${review.verdict?.split(" ")[0] ?? "open"}`,
      h("b", `You: ${review.verdict ?? "no verdict"} ${review.location ?? ""}`),
      review.passage !== passage?.text && review.passage && h("span.quote", review.passage),
      review.comment && h("i", review.comment));
  const key = `cell ${column.id} ${element.label}`;
  return h(`button.cell${passage ? ".has-passage" : ""}`, { type: "button", "data-key": key, onclick: () => reviewCell(column, element) },
    h("span.offscreen", `Review ${element.label} in ${column.id}. `), machine, own);
}

function leads({ pairs, elements }) {
  const lead = ({ documents: [main, second], covered, adds, missing, note }) =>
    h("li",
      h("b", `${covered} of ${elements.length}`),
      h("div", h("p", `${main} with ${second}`),
        h("small", `The second adds ${adds.join(", ")}. `, missing.length ? `Still missing: ${missing.join(", ")}. ` : "", note)));
  return h("section.leads",
    h("h3", "Leads for inventive step"),
    h("p.hint", pairs.length
      ? "Pairs of published documents that together cover the most elements, by your verdicts where you gave them."
      : "No published document here adds an element to another. Search for the missing elements, and mark more documents."),
    h("ol", pairs.map(lead)));
}
