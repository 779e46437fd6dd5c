// Changes that could not be saved. None is dropped, and none replaces another's, until the user says so.

import { send } from "../server/api.js";
import { me } from "../server/me.js";
import { h } from "../ui/dom.js";
import { blank, button, capitalised, failure } from "../ui/parts.js";
import { offerUndo } from "../ui/undo.js";
import { leaveForGood } from "./actions.js";
import { dropChange, restoreChange, savedEntry, set, unsaved } from "./entries.js";
import { joined } from "./joining.js";
import { setMark } from "./marks.js";
import { catchUp, connection, overrule } from "./saving.js";

/** @import { UnsavedChange } from "./entries.js" */

/** @type {Partial<Record<Api.Kind, string>>} */
const NAMES = {
  name: "the matter's name",
  client: "the client reference",
  source: "the choice between claim text and patent number",
  before: "the date",
  claim_number: "the claim number",
  page: "a search option",
  split: "the elements of claim",
  mark: "the mark of",
  category: "the category of",
  comment: "the comment on",
  verdict: "a verdict on",
  remark: "a comment on an element in",
  citation: "a citation from",
  in_report: "the report's choice of",
  watched: "the watch on",
};
/** @type {Api.Kind[]} */
const JOINABLE = ["notes", "summary", "comment", "remark"];

/** @param {string[]} key */
export const nameOf = ([kind, about]) =>
  [NAMES[/** @type {Api.Kind} */ (kind)] ?? `the ${kind}`, kind !== "page" && about].filter(Boolean).join(" ");

/** @param {unknown} value */
export function textOf(value) {
  if (value === null) return "(nothing)";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string") return value;
  const parts = /** @type {Partial<Api.Values["mark"] & Api.Values["split"] & Api.Values["citation"]>} */ (value);
  return (
    parts.mark ??
    parts.elements?.join("\n") ??
    [parts.location, parts.passage && `“${parts.passage}”`].filter(Boolean).join(": ")
  );
}

/** @param {string} label @param {unknown} value */
const version = (label, value) => h("div.version", h("small", label), h("p", { tabindex: 0 }, textOf(value)));

/** @param {Api.Entry} entry */
const whoChanged = ({ by }) => (by ? (by === me.name ? "You, in another tab," : by) : "Another tab or person");

/** @param {UnsavedChange} change */
function discard(change) {
  dropChange(change);
  offerUndo(`Your change to ${nameOf(change.key)} is discarded.`, () => (restoreChange(change), true));
}

/** @param {UnsavedChange} change */
function conflict(change) {
  const stored = savedEntry(change.key);
  const { value: theirs } = stored;
  const joinable = JOINABLE.some((kind) => kind === change.key[0]) && Boolean(theirs && change.value);
  function keepMine() {
    overrule(change, change.value);
    const key = /** @type {Api.Key} */ (change.key);
    offerUndo(`Their version of ${nameOf(key)} is replaced.`, () => (set(key, theirs), true));
  }
  return h(
    "div.notice.conflict",
    { role: "alert", key: change.key.join() },
    h("p", `${whoChanged(stored)} changed ${nameOf(change.key)} at the same time. Which should stay?`),
    h("div.versions", version("Yours", change.value), version("Theirs", theirs)),
    joinable && button("Keep both", () => overrule(change, joined(`${theirs}`, `${change.value}`)), "primary"),
    button("Keep mine", keepMine),
    button("Keep theirs", () => discard(change)),
  );
}

/**
 * One took a document out of the report while the other worked on it. The work is kept either way.
 * @param {UnsavedChange[]} changes This tab's, on that document. @param {Api.Entry} theirs
 */
function clash(changes, theirs) {
  const id = theirs.key[1];
  /** @param {boolean} stays */
  function decide(stays) {
    for (const change of changes) {
      if (stays && change.key[0] === "mark") dropChange(change);
      else overrule(change, change.value);
    }
    if (stays && theirs.key[0] === "mark") setMark({ id }, "relevant");
  }
  const story =
    theirs.key[0] === "mark"
      ? `took ${id} out while you changed ${nameOf(changes[0].key)}`
      : `changed ${nameOf(theirs.key)} while you took it out`;
  return h(
    "div.notice.conflict",
    { role: "alert", key: id },
    h("p", `${whoChanged(theirs)} ${story}. Should it be in the report?`),
    button("Keep it in", () => decide(true), "primary"),
    button("Leave it out", () => decide(false)),
  );
}

/** @param {UnsavedChange} change */
function refusal(change) {
  const message = `${capitalised(nameOf(change.key))} is not saved. ${change.refused}`;
  return failure(
    { message },
    null,
    button("Discard this change", () => discard(change)),
  );
}

async function reconnect() {
  // Unlike the saving itself, this call may ask for the API key.
  await send("classes", {}).catch(() => {});
  await catchUp();
}

/** @param {(change: UnsavedChange) => boolean} [isTold] */
export function savingTroubles(isTold = () => true) {
  const { error } = connection;
  const kept = unsaved.size ? " Your changes are kept in this tab, and will be saved as soon as that is possible." : "";
  const changes = [...unsaved.values()].filter(isTold);
  const clashing = Map.groupBy(
    changes.filter(({ clash }) => clash),
    ({ key }) => key[1],
  );
  return [
    error && failure({ message: error.message + kept, mayPass: true }, reconnect),
    [...clashing.values()].map((changes) => changes[0].clash && clash(changes, changes[0].clash)),
    changes.map((change) => (change.conflict ? !change.clash && conflict(change) : change.refused && refusal(change))),
  ];
}

export function missingMatter() {
  const typed = [...unsaved.values()].filter(({ value }) => value !== null);
  return h(
    "main.sheet",
    { key: "missing", tabindex: -1 },
    blank(
      "This matter cannot be opened",
      h(
        "p",
        "It has been deleted, or the address is cut short or meant for another server.",
        me.has_people && ` Or it has members, and you ${me.name ? "are not one" : "have not signed in"}.`,
      ),
      typed.length > 0 && [
        h("p", "These changes were not saved. Copy what you need."),
        h(
          "div.versions",
          typed.map(({ key, value }) => version(capitalised(nameOf(key)), value)),
        ),
      ],
      button("Forget it and start a new matter", leaveForGood, "primary"),
    ),
  );
}
