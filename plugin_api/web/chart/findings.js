// The user's own findings on an element in a document: a verdict, citations and a comment.
// They are saved under the element's text, so no rebuilding of the chart can lose them.

import { all, get, set } from "../matter/entries.js";
import { h } from "../ui/dom.js";

/** @type {Record<Api.Values["verdict"] | "", string>} */
export const VERDICTS = {
  "": "No verdict",
  disclosed: "Disclosed",
  "partly disclosed": "Partly",
  "not disclosed": "Not disclosed",
};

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
  return { verdict: get("verdict", id, element), remark: get("remark", id, element), citations };
}

/** @param {ReturnType<typeof findingOf>} finding @param {string} [suggested] */
export function findingSummary({ verdict, remark, citations }, suggested) {
  const cited = citations.map(({ value }) => value).filter(({ location, passage }) => location || passage);
  /** @param {Api.Values["citation"]} citation */
  const citation = ({ location, passage }) => h("span.quote", h("b", location), " ", passage !== suggested && passage);
  return (
    (verdict || remark || cited.length > 0) &&
    h(
      `span.finding.${verdict?.split(" ")[0] ?? "open"}`,
      h("b", `You: ${verdict ?? "no verdict"}`),
      cited.map(citation),
      remark && h("i", remark),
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
