// Classes to narrow by: those predicted from the searched claim, and those of the top hits.

import { classCodes } from "../search/fields.js";
import { shown } from "../search/running.js";
import { call } from "../server/api.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { classLabel } from "./titles.js";

const SHOWN = 3;

/** By the claim's text. */
const predicted = new Map();

async function predict(claim) {
  predicted.set(claim, []);
  // A search works without suggestions, and reports any trouble with the server itself.
  const reply = await call("classify", { claim, top: SHOWN }, { background: true }).catch(() => null);
  predicted.set(claim, reply?.classes ?? []);
  redraw();
}

export function suggestions(onChoose) {
  const { result } = shown();
  const claim = result?.claim?.text;
  if (claim && result.final && !predicted.has(claim)) predict(claim);

  function group(label, entries = []) {
    const one = ({ code, scheme = "cpc" }) =>
      h("button.suggestion", { type: "button", key: code, "aria-pressed": classCodes().includes(code), onclick: () => onChoose(code, scheme) },
        classLabel(code));
    return entries.length > 0 && h("div", { role: "group", key: label, "aria-label": label }, h("small", label), entries.slice(0, SHOWN).map(one));
  }
  return h("div.suggestions", group("In top hits", result?.main_groups), group("From the claim", predicted.get(claim)));
}
