// Drawing. A view describes its elements with h(), and render() changes only what differs from the last description,
// so the focus, a selection, a scroll position and a click in progress all survive.
// Strings only ever become text nodes, so nothing from a document can become markup.

/** @typedef {Description | string | number | boolean | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {Record<string, unknown>} Attributes */
/**
 * @template Target
 * @typedef {{target: Target}} EventOn
 */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {unknown[]} children */
const present = (children) => /** @type {Child[]} */ (children.flat(Infinity).filter((child) => child || child === 0));

/** @param {Attributes | Child} first @returns {first is Attributes} */
const isAttributes = (first) => first?.constructor === Object;

/**
 * h("p.note", {title: "…", onclick}, "text", child). The attributes are optional, and false or null children are left out.
 * The attribute `key` tells an element from siblings of its kind that come, go or move.
 * @param {string} selector @param {Attributes | Child} [first] @param {Child[]} rest
 */
export function h(selector, first, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const { key = classes[0], ...attributes } = isAttributes(first) ? first : {};
  if (classes.length) attributes.class = classes.join(" ");
  return new Description(tag, key, attributes, present(isAttributes(first) ? rest : [first, rest]));
}

class Description {
  /** @param {string} tag @param {unknown} key @param {Attributes} attributes @param {Child[]} children */
  constructor(tag, key, attributes, children) {
    this.tag = tag;
    this.key = key;
    this.attributes = attributes;
    this.children = children;
  }
}

/** @type {WeakMap<Node, Description>} */
const descriptions = new WeakMap();
/** @param {Child} child */
const identity = (child) => (child instanceof Description ? `${child.tag} ${child.key}` : "text");

/** @param {Element} parent @param {Child[]} children */
export function render(parent, ...children) {
  const spare = Map.groupBy(parent.childNodes, (node) => identity(descriptions.get(node)));
  const nodes = present(children).map((child) => patch(spare.get(identity(child))?.shift(), child));
  for (const unused of spare.values()) unused.forEach((node) => node.remove());
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {ChildNode | undefined} existing @param {Child} description */
function patch(existing, description) {
  if (!(description instanceof Description)) {
    const text = existing ?? document.createTextNode("");
    if (text.nodeValue !== `${description}`) text.nodeValue = `${description}`;
    return text;
  }
  const node = existing instanceof HTMLElement ? existing : document.createElement(description.tag);
  const last = descriptions.get(node);
  if (last === description) return node;
  descriptions.set(node, description);
  render(node, description.children);
  for (const name of Object.keys({ ...last?.attributes, ...description.attributes })) {
    setAttribute(node, name, description.attributes[name], last?.attributes[name]);
  }
  return node;
}

/** @param {HTMLElement} node @param {string} name @param {unknown} value @param {unknown} last */
function setAttribute(node, name, value, last) {
  if (name === "value" || name === "checked") {
    // The user changes these too, so they are compared with the control itself.
    if (value !== undefined && Reflect.get(node, name) !== value) Reflect.set(node, name, value);
  } else if (value === last) return;
  else if (name.startsWith("on")) Reflect.set(node, name, value ?? null);
  else if (name === "style") Object.assign(node.style, value);
  else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
  else node.setAttribute(name, `${value}`);
}

/** @type {WeakMap<object, {inputs: unknown[], description: Child}>} */
const remembered = new WeakMap();

/**
 * The last description made for `owner`, for as long as `inputs` stay the same. It keeps long lists quick.
 * @param {object} owner @param {unknown[]} inputs @param {() => Child} describe
 */
export function unlessChanged(owner, inputs, describe) {
  const last = remembered.get(owner);
  if (last?.inputs.length === inputs.length && last.inputs.every((input, i) => input === inputs[i]))
    return last.description;
  const description = describe();
  remembered.set(owner, { inputs, description });
  return description;
}
