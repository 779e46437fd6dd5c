// What the machine says of one element in one document.

import { h } from "../ui/dom.js";
import { capitalised } from "../ui/parts.js";

/** @type {Api.Cell["status"][]} */
export const STATUSES = ["found", "possible", "conflicts", "not found", "not assessed"];

/** @param {Api.Cell["status"]} status */
export const statusKind = (status) => status.replace(" ", "-");

/** @param {Api.Cell} cell */
export function statusLabel({ status, passage }) {
  return h(
    "span.statuses",
    h(`span.status.${statusKind(status)}`, capitalised(status)),
    passage?.background && h("span.badge", { title: "This passage describes earlier work" }, "background"),
  );
}

/**
 * The server words these: both values of a range, the alternative that is met, why nothing was assessed.
 * @param {Api.Cell} cell
 */
export function cellNotes({ status, reason, notes, lacks }) {
  const lines = [reason && capitalised(reason), ...notes].filter(Boolean);
  const words = lacks.flatMap((word, i) => [i ? ", " : "", h("mark.lacking", word)]);
  return [
    ...lines.map((line) => h(status === "conflicts" ? "span.cell-note.conflicts" : "span.cell-note", line)),
    lacks.length > 0 && h("span.cell-note", "Not in this passage: ", words),
  ];
}

/**
 * The element's text, with the words marked that the cell's passage lacks.
 * @param {string} text @param {Api.Cell} cell
 */
export function withLacking(text, { lacks }) {
  if (!lacks.length) return text;
  const escaped = lacks.map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  const longestFirst = escaped.sort((one, other) => other.length - one.length).join("|");
  return text
    .split(new RegExp(`(?<![\\p{L}\\p{N}])(${longestFirst})(?![\\p{L}\\p{N}])`, "iu"))
    .map((part, i) => (i % 2 ? h("mark.lacking", { title: "Not in the passage" }, part) : part));
}
