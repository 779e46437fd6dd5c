// What the watched searches have found since they were run.

import { all, get, set } from "../matter/entries.js";
import { markButtons } from "../matter/marks.js";
import { callMatter, fetchChanges, saveAll } from "../matter/saving.js";
import { undoable } from "../matter/undoing.js";
import { people } from "../reader/particulars.js";
import { openReader } from "../reader/reading.js";
import { attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { artBadge, button, count, matchLabel, moment, notice, remark } from "../ui/parts.js";

/** @typedef {Api.Values["new"] & {searches: string[]}} NewHit */

const ROWS_AT_ONCE = 50;

let rowsShown = ROWS_AT_ONCE;
let checking = false;
/**
 * What the last check from this tab gave for each watched search.
 * @type {Api.Reply<"matters/watch"> | null}
 */
let reports = null;

/** Each new document once, with the names of the searches that found it. */
export function newHits() {
  const byDocument = Map.groupBy(all("new"), ({ value }) => value.id);
  return [...byDocument.values()].map((entries) => ({
    ...entries[0].value,
    searches: entries.map(({ key }) => key[1]),
  }));
}

/** @param {string} id */
export const isNew = (id) => all("search").some(({ key }) => get("new", key[1], id));

/**
 * A watch takes no date from the matter, but keeps the search's own.
 * @param {Api.SearchRequest | null} [request]
 */
export function watchedDate(request) {
  if (request?.before) return `before ${request.before}`;
  return request?.patent && !request.any_date ? "before its filing" : null;
}

/** @param {string} name */
function dateCaveat(name) {
  const date = watchedDate(get("search", name)?.request);
  return date ? ` ${name} has a date (${date}), which hides later filings. To see those, watch it with any date.` : "";
}

/** @param {NewHit[]} hits */
function dismiss(hits) {
  undoable(hits[1] ? `${count(hits.length, "new hit")} are dismissed.` : `${hits[0].id} is dismissed.`, () => {
    for (const { id, searches } of hits) searches.forEach((name) => set(["new", name, id], null));
  });
}

async function checkNow() {
  [checking, reports] = [true, null];
  redraw();
  await attempt("The watched searches were not run", async () => {
    await saveAll();
    reports = await callMatter("watch", {});
    await fetchChanges();
  });
  checking = false;
  redraw();
}

export function checkButton() {
  const isWatching = all("watched").some(({ value }) => value);
  return (
    isWatching &&
    button(checking ? "Checking…" : "Check for new documents", checkNow, "", { key: "check", disabled: checking })
  );
}

/** @param {NewHit} hit */
function row(hit) {
  const { claim, query } = get("search", hit.searches[0]) ?? {};
  return h(
    "li",
    { key: hit.id },
    h(
      "div",
      h(
        "h4",
        button(hit.title || hit.id, () => openReader(hit, { claim, query }), "link"),
      ),
      h("p.identity", h("b", hit.id), matchLabel(hit.match), artBadge(hit), people(hit)),
      h(
        "small",
        `Published ${hit.published ?? "on an unknown date"} · found by ${hit.searches.join(", ")} on ${moment(hit.found)}`,
      ),
    ),
    markButtons(hit),
    button("Dismiss", () => dismiss([hit]), "link"),
  );
}

function showMore() {
  rowsShown += ROWS_AT_ONCE;
  redraw();
}

export function newHitList() {
  const hits = newHits();
  const problems = reports?.filter(({ problem }) => problem) ?? [];
  return [
    problems.map(({ search, problem }) => notice(`${search} did not finish: ${problem}`)),
    reports?.every(({ hits, problem }) => !hits.length && !problem) &&
      remark(`The watched searches found nothing new.${reports.map(({ search }) => dateCaveat(search)).join("")}`),
    hits.length > 0 &&
      h(
        "section.card.new-hits",
        { "aria-label": "New hits", tabindex: -1 },
        h(
          "div.heading",
          h("h3", `${count(hits.length, "new hit")} from watched searches`),
          button("Dismiss all", () => dismiss(hits)),
        ),
        h("ul.rows", hits.slice(0, rowsShown).map(row)),
        hits.length > rowsShown && button(`Show more of the other ${count(hits.length - rowsShown, "hit")}`, showMore),
      ),
  ];
}
