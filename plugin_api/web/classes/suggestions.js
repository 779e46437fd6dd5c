// Broad classes to narrow by: the main groups of the top hits, and the subclasses predicted from the claim.

import { call } from "../server/api.js";
import { asProblem, Problem } from "../server/problems.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { failure } from "../ui/parts.js";
import { classLabel } from "./titles.js";

/** @typedef {Pick<Api.Result["main_groups"][number], "code" | "scheme">} Suggestion */
/** @typedef {(condition: string) => void} Choose */

const SHOWN = 6;

/**
 * By the claim's text, and empty while it is asked for.
 * @type {Map<string, Suggestion[] | Problem>}
 */
const predicted = new Map();

/** @param {string} claim */
async function predict(claim) {
  predicted.set(claim, []);
  try {
    const { classes, scheme } = await call("classify", { claim, top: SHOWN });
    predicted.set(
      claim,
      classes.map(({ code }) => ({ code, scheme: scheme === "ipc" ? "ipc" : "cpc" })),
    );
  } catch (error) {
    predicted.set(claim, asProblem(error));
  }
  redraw();
}

/** @param {string} label @param {Suggestion[]} classes @param {Choose} choose */
function group(label, classes, choose) {
  /** @param {Suggestion} suggestion */
  const one = ({ code, scheme }) =>
    h(
      "li",
      { key: code },
      h("button.facet", { type: "button", onclick: () => choose(`${scheme}=${code}`) }, classLabel(code)),
    );
  return (
    classes.length > 0 &&
    h(
      "div",
      { role: "group", key: label, "aria-label": label },
      h("small", label),
      h("ul", classes.slice(0, SHOWN).map(one)),
    )
  );
}

/** @param {Api.Result} result @param {Choose} choose */
export function suggestions({ claim, main_groups }, choose) {
  return [group("In top hits", main_groups, choose), claim && fromClaim(claim.text, choose)];
}

/** @param {string} claim @param {Choose} choose */
function fromClaim(claim, choose) {
  if (!predicted.has(claim)) predict(claim);
  const classes = predicted.get(claim) ?? [];
  return classes instanceof Problem ? failure(classes, () => predict(claim)) : group("From the claim", classes, choose);
}
