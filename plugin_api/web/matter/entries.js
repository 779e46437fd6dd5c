// The matter as this tab knows it: the entries that the server has, with the user's unsaved changes laid over them.
// An entry's key is its kind and what it is about, as in ["verdict", document, element].

import { redraw } from "../ui/drawing.js";
import { keepInTab, tabStorage } from "./tab_storage.js";

/**
 * `base` and `seen` are the revisions of the entry and of the matter that the user saw before the change. `sent` holds
 * the values that went to the server without a reply. `refused` is the server's reason, and `clash` the other entry
 * that the change conflicts with.
 * @typedef {Required<Api.Change> & {sent: unknown[], conflict?: boolean, clash?: Api.Entry | null,
 *   refused?: string | null}} UnsavedChange
 */
/**
 * @template {Api.Kind} K
 * @typedef {{key: Api.Key<K>, value: Api.Values[K]}} EntryOf
 */

/** @param {string[]} key */
const idOf = (key) => JSON.stringify(key);
/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * Whether two values of an entry say the same. The server completes a mark and a split.
 * @param {string[]} key @param {unknown} a @param {unknown} b
 */
export function agree([kind], a, b) {
  const part = kind === "mark" ? "mark" : kind === "split" && "elements";
  return part ? same(Object(a)[part], Object(b)[part]) : same(a, b);
}

/** The tab has every change to the matter up to this one. */
export let readRevision = 0;

/**
 * By kind, and then by key.
 * @type {Map<string, Map<string, Api.Entry>>}
 */
const saved = new Map();

/** By key. */
export const unsaved = new Map((tabStorage.unsaved ?? []).map((change) => [idOf(change.key), change]));

/** @type {(() => void)[]} */
const listeners = [];
/** @param {() => void} listener */
export const onChange = (listener) => listeners.push(listener);

/** @typedef {(key: Api.Key, before: unknown, after: unknown) => void} Observer */
/** @type {Record<"set" | "received", Observer[]>} */
const observers = { set: [], received: [] };
/** @param {Observer} observer Hears of each change that this tab makes. */
export const onSet = (observer) => observers.set.push(observer);
/** @param {Observer} observer Hears of each entry that comes from the server. */
export const onReceive = (observer) => observers.received.push(observer);

/** @param {string[]} key @returns {Api.Entry} */
export const savedEntry = (key) =>
  saved.get(key[0])?.get(idOf(key)) ?? { key, value: null, revision: 0, by: null, at: null, suggested: false };

/**
 * The one among these entries that the server got last. Null while this tab's own change to one is on its way.
 * @param {string[][]} keys
 */
export function lastChanged(keys) {
  if (keys.some((key) => unsaved.has(idOf(key)))) return null;
  return keys.map(savedEntry).reduce((last, entry) => (entry.revision > last.revision ? entry : last));
}

/**
 * @template {Api.Kind} K
 * @param {Api.Key<K>} key
 */
export const get = (...key) => /** @type {Api.Values[K] | null} */ ((unsaved.get(idOf(key)) ?? savedEntry(key)).value);

/**
 * Whether an assistant wrote the entry, and no person has confirmed or changed it.
 * @param {string[]} key
 */
export const isSuggested = (...key) => Boolean((unsaved.get(idOf(key)) ?? savedEntry(key)).suggested);

/** Those that wait for a person, in the order in which they were made. */
export const suggestedEntries = () =>
  [...saved.values()]
    .flatMap((ofKind) => [...ofKind.values()].filter(({ key, suggested }) => suggested && isSuggested(...key)))
    .sort((a, b) => a.revision - b.revision);

/**
 * Why the server did not take this tab's change to the entry.
 * @param {string[]} key
 */
export const refusalOf = (key) => unsaved.get(idOf(key))?.refused;

/**
 * The entries whose keys start with these parts.
 * @template {Api.Kind} K
 * @param {K} kind @param {string[]} about
 */
export function all(kind, ...about) {
  /** @type {Map<string, Pick<Api.Entry, "key" | "value">>} */
  const entries = new Map(saved.get(kind));
  for (const [id, change] of unsaved) if (change.key[0] === kind) entries.set(id, change);
  const found = [...entries.values()].filter(
    ({ key, value }) => value !== null && about.every((part, i) => key[i + 1] === part),
  );
  return /** @type {EntryOf<K>[]} */ (found);
}

/**
 * Null or "" deletes the entry. A draft that took a while gives the `base` revision that it started from.
 * Setting a suggestion to the value that it has confirms it. With `suggested`, it becomes one again.
 * @template {Api.Kind} K
 * @param {Api.Key<K>} key @param {NoInfer<Api.Values[K]> | "" | null} value
 */
export function set(key, value, base = savedEntry(key).revision, suggested = false) {
  value = value === "" ? null : value;
  if (same(value, get(...key)) && isSuggested(...key) === suggested) return;
  observers.set.forEach((observer) => observer(key, get(...key), value));
  const change = unsaved.get(idOf(key)) ?? { key, base, seen: readRevision, sent: [] };
  unsaved.set(idOf(key), Object.assign(change, { value, suggested, refused: null }));
  changed();
}

/** @param {UnsavedChange} change */
export function dropChange({ key }) {
  unsaved.delete(idOf(key));
  changed();
}

/** @param {UnsavedChange} change One that was dropped. */
export function restoreChange(change) {
  unsaved.set(idOf(change.key), change);
  changed();
}

let isChanged = false;

/** One click may make thousands of changes, so they are kept and announced once, when it has made them all. */
export function changed() {
  if (isChanged) return;
  isChanged = true;
  queueMicrotask(() => {
    isChanged = false;
    keepInTab({ unsaved: [...unsaved.values()] });
    listeners.forEach((listener) => listener());
  });
  redraw();
}

/**
 * Takes in an entry from the server, unless a later one has come first.
 * @param {Api.Entry} entry
 */
export function receive({ key, value, revision, by, at, suggested }) {
  const earlier = savedEntry(key);
  if (revision <= earlier.revision) return;
  if (!saved.has(key[0])) saved.set(key[0], new Map());
  saved.get(key[0])?.set(idOf(key), { key, value, revision, by, at, suggested });
  observers.received.forEach((observer) => observer(/** @type {Api.Key} */ (key), earlier.value, value));
  redraw();
}

/**
 * Takes in the whole of a matter, or all that has changed since `readRevision`.
 * @param {Api.Reply<"matters/read">} matter
 */
export function receiveMatter({ entries, revision }) {
  entries.forEach(receive);
  readRevision = Math.max(readRevision, revision);
}

/**
 * A number that grows whenever the server's entries of these kinds change.
 * @param {Api.Kind[]} kinds
 */
export function revisionOf(kinds) {
  const entries = kinds.flatMap((kind) => [...(saved.get(kind)?.values() ?? [])]);
  return entries.reduce((latest, { revision }) => Math.max(latest, revision), 0);
}
