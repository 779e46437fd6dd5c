// Which of the claim's elements a hit covers, without putting it in the chart.

import { cellNotes, STATUSES, statusLabel, withLacking } from "../chart/cells.js";
import { all } from "../matter/entries.js";
import { openReader } from "../reader/reading.js";
import { call } from "../server/api.js";
import { asProblem } from "../server/problems.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { marked, shortPlace } from "../ui/marking.js";
import { button, failure } from "../ui/parts.js";
import { claimFields, hasClaim, subject } from "./subject.js";

/** @import { Problem } from "../server/problems.js" */

/** @typedef {{basis: string, cover?: Api.Reply<"chart/cover">, error?: Problem}} CoverState */

/**
 * For each document whose list is open.
 * @type {Map<string, CoverState>}
 */
const opened = new Map();

const splits = () => Object.fromEntries(all("split").map(({ key, value }) => [key[1], value.elements]));
const basis = () => JSON.stringify([subject(), splits()]);

/** @param {string} id */
export function coverState(id) {
  const state = opened.get(id);
  return state && state.basis === basis() ? state : null;
}

/** @param {Api.Hit} hit */
async function load(hit) {
  const waiting = { basis: basis() };
  /** @type {CoverState} */
  const state = { ...waiting };
  opened.set(hit.id, waiting);
  redraw();
  try {
    const fields = claimFields();
    if (fields.claim_number === "all" && hit.claim_number) fields.claim_number = hit.claim_number;
    state.cover = await call("chart/cover", { ...fields, splits: splits(), id: hit.id });
  } catch (error) {
    state.error = asProblem(error);
  }
  if (opened.get(hit.id) === waiting) opened.set(hit.id, state);
  redraw();
}

/** @param {Api.Hit} hit */
export function coverButton(hit) {
  function toggle() {
    if (!coverState(hit.id)) return load(hit);
    opened.delete(hit.id);
    redraw();
  }
  return (
    hasClaim() && button("Elements covered", toggle, "link.opens", { "aria-expanded": Boolean(coverState(hit.id)) })
  );
}

/** @param {Api.Hit} hit */
export function coverList(hit) {
  const state = coverState(hit.id);
  if (!state) return null;
  if (state.error) return failure(state.error, () => load(hit));
  if (!state.cover) return h("p.hint", { role: "status" }, "Reading it for each element…");
  const { elements, cells } = state.cover;

  /** @param {Api.Element} element @param {number} i */
  function row(element, i) {
    const cell = cells[i];
    const { passage } = cell;
    const open = () => openReader(hit, { piece: passage?.piece, quote: passage?.text });
    return h(
      "li",
      statusLabel(cell),
      h(
        "div",
        h("p", h("b.label", element.label), " ", withLacking(element.text, cell)),
        passage &&
          h(
            "p.quote",
            button(shortPlace(passage.location), open, "link.location"),
            " ",
            marked(passage.text, passage.matches),
          ),
        cellNotes(cell),
      ),
    );
  }
  const byStatus = Map.groupBy(cells, ({ status }) => status);
  const tally = STATUSES.filter((status) => byStatus.has(status)).map(
    (status) => `${byStatus.get(status)?.length} ${status}`,
  );
  return h(
    "section.cover",
    { "aria-label": `Elements in ${hit.id}` },
    h("p.hint", tally.join(" · ")),
    h("ol", elements.map(row)),
  );
}
