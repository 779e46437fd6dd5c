// Keeping the chart up to date. The server charts the relevant documents from the saved matter, one at a time.

import { revisionOf } from "../matter/entries.js";
import { callMatter, saveAll } from "../matter/saving.js";
import { asProblem } from "../server/problems.js";
import { redraw } from "../ui/drawing.js";
import { announce } from "../ui/parts.js";

/** @import { Problem } from "../server/problems.js" */

/** @type {Api.Kind[]} */
const GRID_KINDS = ["source", "claim", "patent", "claim_number", "before", "split"];
/** @type {Api.Kind[]} */
const KINDS = [...GRID_KINDS, "mark", "category", "verdict", "remark", "citation"];

/**
 * `state` is the server's last answer.
 * @type {{state: Api.MatterChart | null, error: Problem | null, stopped: boolean, controller: AbortController | null}}
 */
export const charting = { state: null, error: null, stopped: false, controller: null };

/** @type {number | null} */
let revision = null;
/** @type {number | null} */
let gridRevision = null;

/** The chart as far as it is built. The model reads nothing for this. */
export async function matterChart() {
  await saveAll();
  return callMatter("chart", { build: 0 });
}

/** Fetches the chart again if the saved matter has changed, and builds what it lacks. */
export function followMatter() {
  if (gridRevision !== revisionOf(GRID_KINDS)) {
    gridRevision = revisionOf(GRID_KINDS);
    charting.controller?.abort();
    Object.assign(charting, { state: null, stopped: false });
  }
  if (!charting.controller && revision !== revisionOf(KINDS)) build();
}

export const isBehind = () => revision !== revisionOf(KINDS) || Boolean(charting.controller);

async function build() {
  const controller = (charting.controller = new AbortController());
  charting.error = null;
  try {
    let documents = 0;
    do {
      revision = revisionOf(KINDS);
      const state = await callMatter("chart", { build: documents }, { signal: controller.signal });
      if (controller.signal.aborted) break;
      charting.state = state;
      if (documents && !state.pending.length) announce("The chart is ready");
      documents = 1;
      redraw();
    } while (charting.state.pending.length && !charting.stopped);
  } catch (error) {
    if (!controller.signal.aborted) charting.error = asProblem(error);
  }
  if (controller.signal.aborted) revision = null;
  charting.controller = null;
  redraw();
}

export function stopCharting() {
  charting.stopped = true;
  charting.controller?.abort();
}

export function resumeCharting() {
  charting.stopped = false;
  revision = null;
  redraw();
}
