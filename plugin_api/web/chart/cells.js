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
export function cellNotes({ status, reason, notes }) {
  const lines = [reason && capitalised(reason), ...notes].filter(Boolean);
  return lines.map((line) => h(status === "conflicts" ? "span.cell-note.conflicts" : "span.cell-note", line));
}
