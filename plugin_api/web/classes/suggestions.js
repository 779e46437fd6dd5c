// Broad classes to narrow by: the main groups of the top hits, and the subclasses predicted from the claim.

import { classCodes, field } from "../search/fields.js";
import { refine } from "../search/running.js";
import { call } from "../server/api.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { failure } from "../ui/parts.js";
import { toggleClass } from "./field.js";
import { classLabel } from "./titles.js";

const SHOWN = 6;

/** {classes} or {error} by the claim's text, or {} while it is asked for. */
const predicted = new Map();

async function predict(claim) {
  predicted.set(claim, {});
  predicted.set(claim, await call("classify", { claim, top: SHOWN }).catch((error) => ({ error })));
  redraw();
}

function choose(code, scheme) {
  toggleClass(code, scheme);
  refine({ cpc: [], ipc: [], [field("scheme")]: classCodes() });
}

function group(label, classes = []) {
  const one = ({ code, scheme = "cpc" }) =>
    h(
      "li",
      { key: code },
      h(
        "button.facet",
        { type: "button", "aria-pressed": classCodes().includes(code), onclick: () => choose(code, scheme) },
        classLabel(code),
      ),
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

export function suggestions({ claim, main_groups }) {
  if (claim && !predicted.has(claim.text)) predict(claim.text);
  const { classes, error } = predicted.get(claim?.text) ?? {};
  return [
    group("In top hits", main_groups),
    group("From the claim", classes),
    error && failure(error, () => predict(claim.text)),
  ];
}
