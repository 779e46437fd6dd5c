// Another claim typed over the matter's own is often another client's. The user says where it belongs before it is used.

import { createFrom, openMatter } from "../matter/actions.js";
import { all, get, set } from "../matter/entries.js";
import { address } from "../ui/address.js";
import { ask, attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/parts.js";
import { allFields, hasClaim, keyOf, setFields, subjectOf } from "./fields.js";

/** @import { Fields } from "./fields.js" */

/**
 * The form as it stood when its claim was last used.
 * @type {Api.Key<"page">}
 */
const ACCEPTED = ["page", "accepted"];
const MOVED_SEARCH = "claimrank.moved_search";
/** Correcting this many words needs no question. Replacing a word counts twice: one goes and one comes. */
const WORDS_OF_A_CORRECTION = 6;

const accept = () => hasClaim() && set(ACCEPTED, allFields());

/** A matter that a command or a file made has a claim that this page has never used. */
export const noteFirstClaim = () => get(...ACCEPTED) || accept();

/** @param {Fields} old @param {Fields} current */
function isCorrection(old, current) {
  if (old.source !== current.source) return false;
  const [before, after] = [old, current].map(
    (fields) =>
      subjectOf(fields)
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu) ?? [],
  );
  if (current.source === "patent") return before.join("") === after.join("");
  const [had, has] = [new Set(before), new Set(after)];
  return had.symmetricDifference(has).size <= Math.min(WORDS_OF_A_CORRECTION, had.size / 4);
}

/** Whether to go on in this matter. If the claim moves to a new one, `thenSearch` runs the search there. */
export async function claimBelongsHere({ thenSearch = false } = {}) {
  const old = /** @type {Fields | null} */ (get(...ACCEPTED));
  const current = allFields();
  const [searches, marks] = [all("search").length, all("mark").length];
  if (old && hasClaim() && searches + marks > 0 && !isCorrection(old, current)) {
    const answer = await ask(
      "Is this a new matter?",
      [
        h("p", `This matter has ${count(searches, "search", "searches")} and ${count(marks, "mark")}, made for:`),
        h("blockquote.clipped", subjectOf(old)),
        h(
          "p",
          "A new matter starts clean, and this one goes back to the claim above. If you stay, the marks and findings stay too, " +
            "and the report lists the earlier searches with their claims.",
        ),
      ],
      ["Cancel", "Stay in this matter", "Start a new matter"],
    );
    if (answer === "Start a new matter") await attempt("No new matter was made", () => move(old, current, thenSearch));
    if (answer !== "Stay in this matter") return false;
  }
  accept();
  return true;
}

/**
 * The new matter gets what was typed since the old claim was last used, and nothing older.
 * @param {Fields} old @param {Fields} current @param {boolean} thenSearch
 */
async function move(old, current, thenSearch) {
  /** @param {[string, unknown]} field */
  const isNew = ([name, value]) =>
    value && (value !== old[/** @type {keyof Fields} */ (name)] || name === "source" || name === current.source);
  /** @type {[string[], unknown][]} */
  const entries = Object.entries(current)
    .filter(isNew)
    .map(([name, value]) => [keyOf(name), value]);
  const matter = await createFrom({ format: "claimrank matter", version: 2, entries });
  setFields(old);
  set(["page", "other_source"], null);
  if (thenSearch) sessionStorage.setItem(MOVED_SEARCH, matter);
  await openMatter(matter);
}

/** @param {() => void} search */
export function resumeMovedSearch(search) {
  if (!address.matter || sessionStorage.getItem(MOVED_SEARCH) !== address.matter) return;
  sessionStorage.removeItem(MOVED_SEARCH);
  search();
}
