// The small parts that every view is made of.

import { byId, h } from "./dom.js";

export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const moment = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Says it to a screen reader. */
export function announce(text) {
  byId("announcer").textContent = text;
}

export function button(label, onclick, kind = "", attributes = {}) {
  return h(
    `button${kind && "."}${kind}`,
    { type: "button", key: label, onclick: () => onclick(), ...attributes },
    label,
  );
}

/** A labelled control for text. `tag` may carry classes, as in "textarea.prose". */
export function textField(label, value, onInput, { tag = "input", hint, ...attributes } = {}) {
  const oninput = ({ target }) => onInput(target.value);
  const control = h(tag, { value: value ?? "", oninput, autocomplete: "off", "data-gramm": "false", ...attributes });
  return h("div.field", { key: label }, h("label", h("span", label), control), hint && h("small", hint));
}

export function checkbox(label, checked, onChange, attributes = {}) {
  const onchange = ({ target }) => onChange(target.checked);
  return h("label.check", h("input", { type: "checkbox", checked: Boolean(checked), onchange, ...attributes }), label);
}

/** `options` has a caption for each value. */
export function select(options, value, onChange, attributes = {}) {
  const onchange = ({ target }) => onChange(target.value);
  const option = ([value, caption]) => h("option", { value, key: value }, caption);
  return h("select", { value: value ?? "", onchange, ...attributes }, Object.entries(options).map(option));
}

export function segments(label, options, chosen, onChange) {
  const segment = ([value, caption]) =>
    h(
      "label",
      h("input", { type: "radio", name: label, checked: value === chosen, onchange: () => onChange(value) }),
      h("span", caption),
    );
  return h("fieldset.segmented", h("legend.offscreen", label), Object.entries(options).map(segment));
}

export const notice = (text, ...actions) => h("div.notice", h("p", text), actions);
export const remark = (text, ...actions) => h("div.notice.plain", h("p", text), actions);

/** `retry` is offered only where the same request could work the next time. */
export function failure(error, retry, ...actions) {
  return h(
    "div.notice.error",
    { role: "alert", key: "failure" },
    h("p", error.message),
    retry && error.mayPass && button("Try again", retry),
    actions,
  );
}

export const blank = (title, ...advice) => h("div.blank", h("h2", title), advice);

export function viewHeading(title, subtitle, ...actions) {
  return h("div.summary", { tabindex: -1 }, h("div.counts", h("h2", title), subtitle && h("p", subtitle)), actions);
}

export function artBadge({ art, art_note, too_late }) {
  const label = too_late ? "not prior art" : art;
  return label && h(`span.badge.${too_late ? "too-late" : art}`, { title: art_note }, label);
}

export const matchLabel = (match) => match && h(`span.match.${match}`, `${capitalised(match)} match`);

/** The text, with these words marked. */
export function marked(text, words) {
  const wanted = words instanceof Set ? words : new Set(words);
  // Plain and marked stretches take turns.
  const stretches = [""];
  for (const part of text.split(/([\p{L}\p{N}]+)/u)) {
    if (!wanted.has(part)) stretches[stretches.length - 1] += part;
    // Marked words with only a space between them read better as one phrase.
    else if (stretches.length > 1 && stretches.at(-1) === " ")
      stretches.splice(-2, 2, `${stretches.at(-2)} ${part}`, "");
    else stretches.push(part, "");
  }
  return stretches.map((stretch, i) => (i % 2 ? h("mark", stretch) : stretch));
}
