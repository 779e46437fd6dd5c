// The matter as this tab knows it: the entries that the server has, with the user's unsaved changes laid over them.
// An entry's key is its kind and what it is about, as in ["verdict", document, element].

import { redraw } from "../ui/drawing.js";
import { keepInTab, tabStorage } from "./tab_storage.js";

const idOf = (key) => JSON.stringify(key);
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** {key, value, revision} by kind, and then by key. */
const saved = new Map();

/**
 * {key, value, base, sent, conflict, refused} by key. `base` is the revision that the user saw before the change, and
 * `sent` holds the values that went to the server without a reply.
 */
export const unsaved = new Map((tabStorage.unsaved ?? []).map((change) => [idOf(change.key), change]));

const listeners = [];
export const onChange = (listener) => listeners.push(listener);

export const savedEntry = (key) => saved.get(key[0])?.get(idOf(key)) ?? { key, value: null, revision: 0 };
export const get = (...key) => (unsaved.get(idOf(key)) ?? savedEntry(key)).value;

/** The entries whose keys start with these parts. */
export function all(kind, ...about) {
  const entries = new Map(saved.get(kind));
  for (const [id, change] of unsaved) if (change.key[0] === kind) entries.set(id, change);
  return [...entries.values()].filter(
    ({ key, value }) => value !== null && about.every((part, i) => key[i + 1] === part),
  );
}

/** Null or "" deletes the entry. A draft that took a while gives the `base` revision that it started from. */
export function set(key, value, base = savedEntry(key).revision) {
  value = value === "" ? null : value;
  if (same(value, get(...key))) return;
  const change = unsaved.get(idOf(key)) ?? { key, base, sent: [] };
  unsaved.set(idOf(key), Object.assign(change, { value, refused: null }));
  changed();
}

export function dropChange({ key }) {
  unsaved.delete(idOf(key));
  changed();
}

export function changed() {
  keepInTab({ unsaved: [...unsaved.values()] });
  listeners.forEach((listener) => listener());
  redraw();
}

/** Takes in an entry from the server, unless a later one has come first. */
export function receive({ key, value, revision }) {
  if (revision <= savedEntry(key).revision) return;
  if (!saved.has(key[0])) saved.set(key[0], new Map());
  saved.get(key[0]).set(idOf(key), { key, value, revision });
  redraw();
}

/** A number that grows whenever the server's entries of these kinds change. */
export function revisionOf(kinds) {
  const entries = kinds.flatMap((kind) => [...(saved.get(kind)?.values() ?? [])]);
  return entries.reduce((latest, { revision }) => Math.max(latest, revision), 0);
}
