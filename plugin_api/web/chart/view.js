// The Chart view: the grid, what stands in its way, and the leads for inventive step.

import { idsMarked, markOf, setMark } from "../matter/marks.js";
import { ensureMatter } from "../matter/naming.js";
import { save } from "../matter/saving.js";
import { suggestionList } from "../matter/suggestions.js";
import { undoable } from "../matter/undoing.js";
import { exportButton } from "../report/exporting.js";
import { hasClaim, subject } from "../search/subject.js";
import { call } from "../server/api.js";
import { Problem } from "../server/problems.js";
import { address, go } from "../ui/address.js";
import { ask, attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { blank, button, count, failure, notice, textField, viewHeading } from "../ui/parts.js";
import { charting, followMatter, isBehind, resumeCharting, stopCharting } from "./building.js";
import { dropSplit, editElements, keepSplit, putBack } from "./elements.js";
import { grid } from "./grid.js";
import { omittedList } from "./omitted.js";
import { unplacedFindings } from "./unplaced.js";

export async function openChart() {
  if (hasClaim() && !(await ensureMatter())) return;
  await save();
  go({ view: "chart" });
}

export function chartView() {
  const toSearch = button("Go to the search", () => go({ view: "search" }));
  if (!address.matter || !hasClaim()) {
    return h(
      "main.sheet",
      { key: "chart", tabindex: -1 },
      blank("No claim to chart yet", h("p", "Give a claim or a patent first."), toSearch),
    );
  }
  followMatter();
  const { state, error } = charting;
  /** @type {Api.Chart | null} */
  const chart = state && {
    ...state.chart,
    documents: state.chart.documents.filter(({ id }) => markOf(id) === "relevant"),
  };
  return h(
    "main.sheet",
    { key: "chart", tabindex: -1, "aria-busy": isBehind() },
    viewHeading("Claim chart", chart && facts(chart), actions(state)),
    h(
      "div.notices",
      suggestionList(),
      error && failure(error, resumeCharting),
      state && chart && notices(state, chart),
    ),
    !idsMarked("relevant").length
      ? blank("No documents to chart yet", h("p", "Mark hits as relevant, or add a document by its number."), toSearch)
      : state && chart
        ? [grid(chart, state.row_names), leads(chart)]
        : !error && h("div.skeleton"),
  );
}

/** @param {Api.Chart} chart */
function facts({ record, claims, elements, disclosure }) {
  const numbers = claims.map(({ number }) => number ?? 1);
  return [
    record.patent,
    disclosure ? "Disclosure" : `${numbers.length > 1 ? "Claims" : "Claim"} ${numbers.join(", ")}`,
    count(elements.length, disclosure ? "feature" : "element"),
    record.before && `art before ${record.before}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Api.MatterChart | null} state */
function actions(state) {
  if (charting.controller && state?.pending.length && !charting.stopped) {
    const done = state.chart.documents.length;
    return [
      h("small", `${count(state.pending.length, "document")} to go`),
      button("Stop", stopCharting),
      h("progress", { "aria-label": "Charting", max: done + state.pending.length, value: done }),
    ];
  }
  return [
    button("Edit elements", editElements),
    button("Add a document", addDocument),
    state &&
      state.chart.documents.length > 0 && [
        exportButton("Excel", "xlsx"),
        button("Go to the report", () => go({ view: "report" }), "primary"),
      ],
  ];
}

async function addDocument() {
  let number = "";
  const box = () =>
    textField("Its number", number, (text) => (number = text), {
      autofocus: true,
      required: true,
      placeholder: "EP 1 004 359 B1",
      hint: "It must be in the store. All who search the store see what is loaded there, so load no unfiled draft.",
    });
  if ((await ask("Add a document", box, ["Cancel", "Add"])) !== "Add") return;
  await attempt(`${number} was not added`, async () => {
    const { id, title } = await call("text", { id: number.trim() });
    if (subject().source === "patent" && id === charting.state?.chart.record.patent)
      throw new Problem(`${id} is the patent whose claim is charted.`);
    setMark({ id, title }, "relevant");
  });
}

/** @param {Api.MatterChart} state @param {Api.Chart} chart */
function notices(state, chart) {
  /** @param {number} claim */
  const splitAgain = (claim) => undoable("Your split is dropped. Your findings are kept.", () => dropSplit(claim));
  /** @param {number} claim */
  const reworded = (claim) =>
    notice(
      `${chart.disclosure ? "The disclosure" : `Claim ${claim}`} was reworded after you split it. The chart still follows your split.`,
      button("Keep my split", () => keepSplit(claim)),
      button("Split it anew", () => splitAgain(claim)),
    );
  /** @param {[string, string]} refusal */
  const refused = ([id, reason]) =>
    notice(
      reason.includes(id) ? reason : `${id}: ${reason}`,
      button("Take it out", () => setMark({ id }, null)),
    );
  return [
    charting.stopped &&
      state.pending.length > 0 &&
      notice(`Not charted yet: ${state.pending.join(", ")}.`, button("Go on", resumeCharting)),
    state.changed_splits.map(reworded),
    Object.entries(state.refused).map(refused),
    [...chart.warnings, ...chart.documents.map(({ warning }) => warning)].map((warning) => warning && notice(warning)),
    unplacedFindings(state),
    omittedList(chart.omitted, (text) => putBack(chart, text)),
  ];
}

/** @param {Api.Chart} chart */
function leads({ pairs, lead_note, elements }) {
  const hasSeveralClaims = elements.some(({ claim }) => claim !== elements[0].claim);
  /** @param {Api.Chart["pairs"][number]} pair */
  const lead = ({ documents: [main, partner], claim, covered, of, adds, missing, note }) =>
    h(
      "li",
      h("b", `${covered} of ${of}`),
      h(
        "div",
        h("p", partner ? `${main} with ${partner}` : `${main} alone`, hasSeveralClaims && `, for claim ${claim}`),
        h(
          "small",
          partner && `${partner} adds ${adds.join(", ")}. `,
          missing.length > 0 && `Still missing: ${missing.join(", ")}. `,
          note,
        ),
      ),
    );
  return h(
    "section.leads",
    h("h3", "Leads for inventive step"),
    h(
      "p.hint",
      pairs.length ? "The document that covers most, and those that add to it. " : "There is no lead yet. ",
      "A cell counts if you confirmed it, or if it is found and you gave no verdict. ",
      lead_note,
    ),
    h("ol", pairs.map(lead)),
  );
}
