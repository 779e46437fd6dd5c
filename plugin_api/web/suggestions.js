// Classes to narrow by. None filters until it is clicked, since much prior art sits in other classes.

import { post } from "./api.js";
import { button, byId, count, fill, h } from "./dom.js";
import { setFields } from "./form.js";
import { search } from "./search.js";
import { redraw, state, update } from "./state.js";

const SHOWN = 3;
let asked = null;

const applied = () => (state.form.classes ?? "").split(/[,;]/).map((code) => code.trim()).filter(Boolean);
const currentClaim = () => (state.form.source === "claim" ? state.form.claim?.trim() : state.result?.claim?.text);

export async function predictClasses() {
  const claim = currentClaim();
  if (!claim || claim === asked || claim === state.predicted?.claim) return;
  asked = claim;
  // A search works without suggestions, and reports any trouble with the server itself.
  const reply = await post("classify", { claim, top: SHOWN }).catch(() => null);
  if (reply && claim === currentClaim()) update({ predicted: { claim, classes: reply.classes } });
}

function toggle(code, scheme) {
  const codes = applied();
  const classes = codes.includes(code) ? codes.filter((other) => other !== code) : [...codes, code];
  setFields({ classes: classes.join(", "), ...(!codes.length && { scheme }) });
  if (state.result) search();
  else redraw();
}

function chips(label, entries) {
  const chip = ({ code, scheme = "cpc", title }) =>
    button(code, () => toggle(code, scheme), "chip", { title, "aria-pressed": applied().includes(code) });
  return entries.length > 0 && h("div", { role: "group", "aria-label": label }, h("small", label), entries.map(chip));
}

export function drawSuggestions() {
  const predicted = state.predicted?.claim === currentClaim() ? (state.predicted?.classes ?? []) : [];
  const common = state.result?.main_groups.slice(0, SHOWN) ?? [];
  fill(
    byId("suggestions"),
    chips("From the claim", predicted.map((c) => ({ ...c, title: `Probability ${c.probability.toFixed(2)}` }))),
    chips("In top hits", common.map((group) => ({ ...group, title: `In ${count(group.hits, "top hit")}` }))),
  );
}
