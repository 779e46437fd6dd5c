// Building the chart, one document at a time, and joining the user's findings to it.

import { download, post } from "./api.js";
import { announce, ask, h } from "./dom.js";
import { claimFields, datedClaimFields } from "./form.js";
import { isInRecord } from "./record.js";
import { activity, idsMarked, redraw, setMark, state, update } from "./state.js";

export const reviewKey = (column, element) => JSON.stringify([column.id, element.text]);
export const assessmentKey = (column) => JSON.stringify([column.id, state.chart.claim.text]);

const claimKey = () => JSON.stringify(claimFields());
const basis = () => ({ ...datedClaimFields(), ...(state.split?.claim === claimKey() && { elements: state.split.elements }) });
const sameBasis = () => JSON.stringify(basis()) === JSON.stringify(state.chartBasis);

export function isOutOfDate() {
  return !sameBasis() || `${state.chart.documents.map(({ id }) => id).sort()}` !== `${idsMarked("relevant").sort()}`;
}

/** The chart as it is exported: the machine's cells, with the user's findings beside them. */
export function reviewedChart() {
  const { chart } = state;
  const documents = chart.documents.map((column) => ({
    ...column,
    ...state.assessments[assessmentKey(column)],
    cells: column.cells.map((cell, i) => ({ ...cell, review: state.reviews[reviewKey(column, chart.elements[i])] })),
  }));
  return { ...chart, documents, record: { ...chart.record, searches: state.searches.filter(isInRecord) } };
}

async function attempt(work) {
  activity.chartError = null;
  try {
    await work();
  } catch (error) {
    if (error.name !== "AbortError") activity.chartError = { error, retry: () => attempt(work) };
  }
  redraw();
}

export const buildChart = () => attempt(async () => {
  activity.chart?.abort();
  const controller = (activity.chart = new AbortController());
  const [wanted, chartBasis] = [idsMarked("relevant"), basis()];
  const kept = sameBasis() ? state.chart.documents.filter(({ id }) => wanted.includes(id)) : [];
  let chart = kept.length ? { ...state.chart, documents: kept, pairs: [] } : null;
  update({ view: "chart", ...(chart && { chart }) });
  try {
    for (const id of wanted.filter((id) => !kept.some((column) => column.id === id))) {
      const part = await post("chart", { ...chartBasis, ids: [id] }, controller.signal).catch((error) => {
        throw Object.assign(error, { documentId: id });
      });
      const warnings = [...new Set([...(chart?.warnings ?? []), ...part.warnings])];
      chart = { ...part, warnings, documents: [...(chart?.documents ?? []), ...part.documents] };
      update({ chart, chartBasis });
    }
    announce("The chart is ready");
  } finally {
    if (activity.chart === controller) activity.chart = null;
    if (chart && state.chart === chart) await findPairs();
  }
});

async function findPairs() {
  const asked = JSON.stringify([state.chart, state.reviews]);
  const pairs = await post("chart/pairs", reviewedChart());
  if (asked === JSON.stringify([state.chart, state.reviews])) update({ chart: { ...state.chart, pairs } });
}

export const refreshPairs = () => attempt(findPairs);

export const exportChart = (format) =>
  attempt(() => download("chart/export", { chart: reviewedChart(), format }, `claim-chart.${format}`));

export const editElements = () => attempt(async () => {
  const lines = basis().elements ?? (await post("chart/elements", claimFields())).map(({ text }) => text);
  const box = h("textarea.prose", { rows: 14, value: lines.join("\n\n") });
  const hint = h("small", "One element a line. Empty the box to return to the automatic split. Your findings on unchanged elements are kept.");
  if (!(await ask("Split the claim", h("label.field", h("span", "Elements"), box, hint), "Use this split", { wide: true }))) return;
  const elements = box.value.split("\n").map((line) => line.trim()).filter(Boolean);
  update({ split: elements.length ? { claim: claimKey(), elements } : null });
  if (idsMarked("relevant").length) await buildChart();
});

export function addDocument(id) {
  return attempt(async () => {
    setMark((await post("text", { id })).id, "relevant");
    await buildChart();
  });
}
