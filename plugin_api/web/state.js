// The matter being worked on. It lives in this browser alone, and every change is saved at once.

import { byId } from "./dom.js";

const KEY = "claimrank.matter";

const empty = () => ({
  version: 1,
  view: "search",
  form: { source: "claim", scheme: "cpc" },
  request: null, // of the results shown
  result: null,
  predicted: null, // {claim, classes}
  marks: [], // {id, mark: "relevant" | "seen", family: the relatives that it stood for}
  searches: [],
  split: null, // the user's own: {claim, elements}
  chart: null,
  chartBasis: null,
  // Kept apart from the chart, by document and text, so that rebuilding it loses none of them.
  reviews: {},
  assessments: {},
});

function stored() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

export const state = { ...empty(), ...stored() };

/** What is in progress or has failed; a reload forgets it. */
export const activity = { search: null, searchError: null, chart: null, chartError: null };

const listeners = [];
export const onChange = (listener) => listeners.push(listener);
export const redraw = (replaced = false) => listeners.forEach((listener) => listener(replaced));

export function save() {
  try {
    localStorage.setItem(KEY, JSON.stringify(state));
    byId("unsaved").hidden = true;
  } catch {
    byId("unsaved").hidden = false;
  }
}

export function update(changes = {}) {
  Object.assign(state, changes);
  save();
  redraw();
}

export function startAfresh() {
  activity.search?.abort();
  activity.chart?.abort();
  Object.assign(activity, { search: null, searchError: null, chart: null, chartError: null });
  Object.assign(state, empty());
  save();
  redraw(true);
}

// Two tabs show one matter, so that neither overwrites what the other has done.
addEventListener("storage", (event) => {
  if (event.key !== KEY) return;
  Object.assign(state, empty(), stored(), { view: state.view });
  redraw(true);
});

export const markOf = (id) => state.marks.find((entry) => entry.id === id)?.mark;
export const idsMarked = (mark) => state.marks.filter((entry) => entry.mark === mark).map((entry) => entry.id);

export function setMark(id, mark, family = []) {
  const others = state.marks.filter((entry) => entry.id !== id);
  update({ marks: mark ? [...others, { id, mark, family }] : others });
}
