// Building the page. Strings only ever become text nodes, so nothing from a document can become markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** h("p.note", {title: "…", onclick}, "text", child). The attributes are optional. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(node.style, value);
    else if (name.startsWith("on") || name === "value") node[name] = value;
    else if (name.startsWith("aria-")) node.setAttribute(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

/** The key lets the button keep the keyboard's focus when its part of the page is drawn again. */
export function button(label, onclick, kind = "", attributes = {}) {
  return h(`button${kind && "."}${kind}`, { type: "button", "data-key": label, onclick, ...attributes }, label);
}

/** Replaces the children, moving only those that changed: a click in progress survives on the others. */
export function fill(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const wanted = present(children);
  for (const old of [...parent.childNodes]) if (!wanted.includes(old)) old.remove();
  wanted.forEach((child, i) => parent.childNodes[i] === child || parent.insertBefore(child, parent.childNodes[i]));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function marked(text, words) {
  const wanted = new Set(words);
  const parts = [""];
  for (const part of text.split(/([\p{L}\p{N}]+)/u)) {
    // Marked words with only a space between them read better as one phrase.
    const joins = parts.at(-1) === " " && parts.length > 1;
    if (!wanted.has(part)) parts[parts.length - 1] += part;
    else if (joins) parts.at(-2).append(parts.splice(-1, 1, "")[0] + part);
    else parts.push(h("mark", part), "");
  }
  return parts;
}

export const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

export function announce(text) {
  byId("announcer").textContent = text;
}

export function failure(error, retry) {
  return h("div.notice.error", { role: "alert" }, h("p", error.message), retry && button("Try again", retry));
}

export function blank(title, ...advice) {
  return h("div.blank", h("h2", title), advice);
}

export function artBadge({ art, art_note, too_late }) {
  const label = too_late ? "not prior art" : art;
  return label && h(`span.badge.${too_late ? "too-late" : art}`, { title: art_note }, label);
}

/** Shows a modal form; resolves to true if its main button closed it. */
export function ask(title, body, confirm, { cancel = "Cancel", wide = false } = {}) {
  const dialog = byId("dialog");
  const buttons = h("footer", cancel && button(cancel, () => dialog.close()), h("button.primary", { value: "yes" }, confirm));
  dialog.classList.toggle("wide", wide);
  dialog.returnValue = "";
  dialog.replaceChildren(h("form", { method: "dialog" }, h("h2", { id: "dialog-title" }, title), body, buttons));
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}
