// Changes that could not be saved. None is dropped, and none replaces another's, until the user says so.

import { send } from "../server/api.js";
import { h } from "../ui/dom.js";
import { blank, button, capitalised, failure } from "../ui/parts.js";
import { leaveForGood } from "./actions.js";
import { dropChange, savedEntry, unsaved } from "./entries.js";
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
const nameOf = ([kind, about]) =>
  [NAMES[/** @type {Api.Kind} */ (kind)] ?? `the ${kind}`, kind !== "page" && about].filter(Boolean).join(" ");

/** @param {unknown} value */
function textOf(value) {
  if (value === null) return "(nothing)";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string") return value;
  const parts = /** @type {Partial<Api.Values["mark"] & Api.Values["split"] & Api.Values["citation"]>} */ (value);
  return parts.mark ?? parts.elements?.join("\n") ?? [parts.location, parts.passage].join(" ");
}

/** @param {string} label @param {unknown} value */
const version = (label, value) => h("div.version", h("small", label), h("p", { tabindex: 0 }, textOf(value)));

/** @param {UnsavedChange} change */
function conflict(change) {
  const theirs = savedEntry(change.key).value;
  const joinable = JOINABLE.some((kind) => kind === change.key[0]) && Boolean(theirs && change.value);
  return h(
    "div.notice.conflict",
    { role: "alert", key: change.key.join() },
    h("p", `Another tab or person changed ${nameOf(change.key)} at the same time. Which should stay?`),
    h("div.versions", version("Yours", change.value), version("Theirs", theirs)),
    joinable && button("Keep both", () => overrule(change, `${theirs}\n${change.value}`), "primary"),
    button("Keep mine", () => overrule(change, change.value)),
    button("Keep theirs", () => dropChange(change)),
  );
}

/** @param {UnsavedChange} change */
function refusal(change) {
  const message = `${capitalised(nameOf(change.key))} is not saved. ${change.refused}`;
  return failure(
    { message },
    null,
    button("Discard this change", () => dropChange(change)),
  );
}

async function reconnect() {
  // Unlike the saving itself, this call may ask for the API key.
  await send("classes", {}).catch(() => {});
  await catchUp();
}

/** @param {(change: UnsavedChange) => boolean} [isTold] */
export function savingTroubles(isTold = () => true) {
  if (connection.missing) return null;
  const { error } = connection;
  const kept = unsaved.size ? " Your changes are kept in this tab, and will be saved as soon as that is possible." : "";
  return [
    error && failure({ message: error.message + kept, mayPass: true }, reconnect),
    [...unsaved.values()]
      .filter(isTold)
      .map((change) => (change.conflict ? conflict(change) : change.refused && refusal(change))),
  ];
}

export function missingMatter() {
  const typed = [...unsaved.values()].filter(({ value }) => value !== null);
  return h(
    "main.sheet",
    { key: "missing", tabindex: -1 },
    blank(
      "This matter is not on the server",
      h("p", "It has been deleted, or the address is cut short or meant for another server."),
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
