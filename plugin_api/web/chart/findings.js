// The user's own findings on an element in a document: a verdict, citations and a comment.
// They are saved under the name that the server gives the element's row, so no rebuilding of the chart can lose them.

import { all, get, isSuggested, lastChanged, set } from "../matter/entries.js";
import { me } from "../server/me.js";
import { h } from "../ui/dom.js";
import { moment } from "../ui/parts.js";

/** @type {Record<Api.Values["verdict"] | "", string>} */
export const VERDICTS = {
  "": "No verdict",
  disclosed: "Disclosed",
  "partly disclosed": "Partly",
  "not disclosed": "Not disclosed",
};

/** @type {Record<NonNullable<Api.Values["citation"]["source"]> | "", string>} */
export const SOURCES = {
  "": "The document's own words",
  translation: "My own translation",
  drawing: "Taken from a drawing",
};

/**
 * Whether the server has this quotation without having compared it with the document.
 * @param {Api.Values["citation"]} citation @param {Api.Cell} [cell]
 */
export const isUnchecked = ({ passage, source }, cell) =>
  !source && Boolean(cell?.review?.citations.some((one) => one.check === "unchecked" && one.passage === passage));

/**
 * Citations are in the order in which they were made.
 * @param {string} id @param {string} element
 * @returns {Api.Key<"citation">}
 */
export const newCitationKey = (id, element) => [
  "citation",
  id,
  element,
  `${Date.now().toString(36)}${Math.random().toString(36).slice(2, 8)}`,
];

/** @param {string} id @param {string} element */
export function findingOf(id, element) {
  const citations = all("citation", id, element).sort((a, b) => a.key[3].localeCompare(b.key[3]));
  const keys = [["verdict", id, element], ["remark", id, element], ...citations.map(({ key }) => key)];
  const [changed, suggested] = [lastChanged(keys), keys.some((key) => isSuggested(...key))];
  return { verdict: get("verdict", id, element), remark: get("remark", id, element), citations, changed, suggested };
}

/** @param {ReturnType<typeof findingOf>} finding @param {Api.Cell} [cell] */
export function findingSummary({ verdict, remark, citations, changed, suggested }, cell) {
  const who = !changed || changed.by === me.name ? "You" : (changed.by ?? "Finding");
  const cited = citations.map(({ value }) => value).filter(({ location, passage }) => location || passage);
  /** @param {Api.Values["citation"]} citation */
  const quote = (citation) => {
    const { location, passage, source } = citation;
    const caveat = source ? SOURCES[source].toLowerCase() : isUnchecked(citation, cell) && "unchecked";
    return h("span.quote", h("b", location), caveat && ` (${caveat})`, " ", passage !== cell?.passage?.text && passage);
  };
  return (
    (verdict || remark || cited.length > 0) &&
    h(
      `span.finding.${suggested ? "suggested" : (verdict?.split(" ")[0] ?? "open")}`,
      h("b", `${suggested ? "Suggested" : who}: ${verdict ?? "no verdict"}`),
      cited.map(quote),
      remark && h("i", remark),
      changed?.at && h("small", moment(changed.at)),
    )
  );
}

/** @param {string} id @param {string} element */
export function deleteFinding(id, element) {
  for (const { key } of findingOf(id, element).citations) set(key, null);
  set(["verdict", id, element], null);
  set(["remark", id, element], null);
}

/**
 * Adds a finding to that of another element. A verdict that the other has stays, and this one goes into the comment.
 * @param {string} id @param {string} from @param {string} to
 */
export function moveFinding(id, from, to) {
  const [moved, there] = [findingOf(id, from), findingOf(id, to)];
  const overruled =
    moved.verdict && there.verdict && moved.verdict !== there.verdict && `On an earlier wording: ${moved.verdict}.`;
  set(["verdict", id, to], there.verdict ?? moved.verdict);
  set(["remark", id, to], [there.remark, moved.remark, overruled].filter(Boolean).join("\n"));
  for (const { key, value } of moved.citations) set(["citation", id, to, key[3]], value);
  deleteFinding(id, from);
}
