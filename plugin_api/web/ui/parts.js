// The small parts that every view is made of.

import { byId, h } from "./dom.js";

/** @import { Attributes, Child, EventOn } from "./dom.js" */

/** @param {number} n @param {string} one */
export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** @param {string | number} time */
export const moment = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
/**
 * When something was changed, and by whom if that is known.
 * @param {{at?: string | null, by?: string | null}} change
 */
export const stamp = ({ at, by }) => [at && moment(at), by && `by ${by}`].filter(Boolean).join(" ");

/**
 * Says it to a screen reader.
 * @param {string} text
 */
export function announce(text) {
  byId("announcer").textContent = text;
}

/** @param {string} label @param {() => unknown} onclick @param {Attributes} [attributes] */
export function button(label, onclick, kind = "", attributes = {}) {
  return h(
    `button${kind && "."}${kind}`,
    { type: "button", key: label, onclick: () => onclick(), ...attributes },
    label,
  );
}

/** @typedef {Attributes & {tag?: string, hint?: Child}} FieldOptions */

/**
 * A labelled control for text. `tag` may carry classes, as in "textarea.prose".
 * @param {string} label @param {string | null} value @param {(text: string) => void} onInput
 * @param {FieldOptions} [options]
 */
export function textField(label, value, onInput, { tag = "input", hint, ...attributes } = {}) {
  /** @param {EventOn<HTMLInputElement>} event */
  const oninput = ({ target }) => onInput(target.value);
  const control = h(tag, { value: value ?? "", oninput, autocomplete: "off", "data-gramm": "false", ...attributes });
  return h("div.field", { key: label }, h("label", h("span", label), control), hint && h("small", hint));
}

/**
 * @param {string} label @param {unknown} checked @param {(on: boolean) => void} onChange
 * @param {Attributes} [attributes]
 */
export function checkbox(label, checked, onChange, attributes = {}) {
  /** @param {EventOn<HTMLInputElement>} event */
  const onchange = ({ target }) => onChange(target.checked);
  return h("label.check", h("input", { type: "checkbox", checked: Boolean(checked), onchange, ...attributes }), label);
}

/**
 * `options` has a caption for each value.
 * @template {string} Value
 * @param {Record<Value, string>} options @param {NoInfer<Value>} value
 * @param {(value: NoInfer<Value>) => void} onChange @param {Attributes} [attributes]
 */
export function select(options, value, onChange, attributes = {}) {
  /** @param {EventOn<HTMLSelectElement>} event */
  const onchange = ({ target }) => onChange(/** @type {Value} */ (target.value));
  /** @param {[string, string]} entry */
  const option = ([value, caption]) => h("option", { value, key: value }, caption);
  return h("select", { value: value ?? "", onchange, ...attributes }, Object.entries(options).map(option));
}

/**
 * @template {string} Value
 * @param {string} label @param {Record<Value, string>} options @param {NoInfer<Value>} chosen
 * @param {(value: NoInfer<Value>) => void} onChange
 */
export function segments(label, options, chosen, onChange) {
  /** @param {[string, string]} entry */
  const segment = ([value, caption]) =>
    h(
      "label",
      h("input", {
        type: "radio",
        name: label,
        checked: value === chosen,
        onchange: () => onChange(/** @type {Value} */ (value)),
      }),
      h("span", caption),
    );
  return h("fieldset.segmented", h("legend.offscreen", label), Object.entries(options).map(segment));
}

/** @param {Child} text @param {Child[]} actions */
export const notice = (text, ...actions) => h("div.notice", h("p", text), actions);
/** @param {Child} text */
export const remark = (text) => h("div.notice.plain", h("p", text));

/**
 * `retry` is offered only where the same request could work the next time.
 * @param {{message: string, mayPass?: boolean}} error @param {(() => unknown) | null} [retry] @param {Child[]} actions
 */
export function failure(error, retry, ...actions) {
  return h(
    "div.notice.error",
    { role: "alert", key: "failure" },
    h("p", error.message),
    retry && error.mayPass && button("Try again", retry),
    actions,
  );
}

/** @param {string} title @param {Child[]} advice */
export const blank = (title, ...advice) => h("div.blank", h("h2", title), advice);

/** @param {Child} title @param {Child} subtitle @param {Child[]} actions */
export function viewHeading(title, subtitle, ...actions) {
  return h("div.summary", { tabindex: -1 }, h("div.counts", h("h2", title), subtitle && h("p", subtitle)), actions);
}

/** @param {Pick<Api.Document, "art" | "art_note" | "too_late">} document */
export function artBadge({ art, art_note, too_late }) {
  const label = too_late ? "not prior art" : art;
  return label && h(`span.badge.${too_late ? "too-late" : art}`, { title: art_note }, label);
}

/** @param {string | null} match */
export const matchLabel = (match) => match && h(`span.match.${match}`, capitalised(match), h("span", " match"));

/**
 * A button that shows a sign. Its name is told on hovering, with the key that does the same.
 * @param {string} sign @param {string} name @param {() => unknown} onclick @param {Attributes & {hotkey?: string}} [more]
 */
export function iconButton(sign, name, onclick, { hotkey, ...attributes } = {}) {
  const title = hotkey ? `${name} (${hotkey})` : name;
  return button(sign, onclick, "icon", { key: name, "aria-label": name, title, "data-repeats": true, ...attributes });
}
