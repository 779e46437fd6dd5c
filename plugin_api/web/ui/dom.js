// Drawing. A view describes its elements with h(), and render() changes only what differs from the last description,
// so the focus, a selection, a scroll position and a click in progress all survive.
// Strings only ever become text nodes, so nothing from a document can become markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/**
 * h("p.note", {title: "…", onclick}, "text", child). The attributes are optional, and false or null children are left out.
 * The attribute `key` tells an element from siblings of its kind that come, go or move.
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const { key = classes[0], ...attributes } = children[0]?.constructor === Object ? children.shift() : {};
  if (classes.length) attributes.class = classes.join(" ");
  return new Description(tag, key, attributes, present(children));
}

class Description {
  constructor(tag, key, attributes, children) {
    Object.assign(this, { tag, key, attributes, children });
  }
}

const descriptions = new WeakMap();
const identity = (description) => (description?.tag ? `${description.tag} ${description.key}` : "text");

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

function patch(node, description) {
  if (!description.tag) {
    node ??= document.createTextNode("");
    if (node.data !== `${description}`) node.data = description;
    return node;
  }
  node ??= document.createElement(description.tag);
  const last = descriptions.get(node);
  if (last === description) return node;
  descriptions.set(node, description);
  render(node, description.children);
  for (const name of Object.keys({ ...last?.attributes, ...description.attributes })) {
    setAttribute(node, name, description.attributes[name], last?.attributes[name]);
  }
  return node;
}

function setAttribute(node, name, value, last) {
  if (name === "value" || name === "checked") {
    // The user changes these too, so they are compared with the control itself.
    if (value !== undefined && node[name] !== value) node[name] = value;
  } else if (value === last) return;
  else if (name.startsWith("on")) node[name] = value ?? null;
  else if (name === "style") Object.assign(node.style, value);
  else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
  else node.setAttribute(name, value);
}

const remembered = new WeakMap();

/** The last description made for `owner`, for as long as `inputs` stay the same. It keeps long lists quick. */
export function unlessChanged(owner, inputs, describe) {
  const last = remembered.get(owner);
  if (last?.inputs.length === inputs.length && last.inputs.every((input, i) => input === inputs[i]))
    return last.description;
  remembered.set(owner, { inputs, description: describe() });
  return remembered.get(owner).description;
}
