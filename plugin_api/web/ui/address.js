// The address of the tab, from which the form, the list and the reader all follow.
// It stands after the #, so it is never sent to a server.

import { drawNow } from "./drawing.js";
import { reloadPage, wouldLoseWork } from "./leaving.js";

/**
 * `from` is the rank of the list's first hit, and `document` is the one that is read beside it.
 * @typedef {Record<"matter" | "search" | "sort" | "from" | "document", string | null> & {view: string}} Address
 */

const NAMES = /** @type {const} */ (["matter", "view", "search", "sort", "from", "document"]);

/** @returns {Address} */
function read() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const given = /** @type {Address} */ (Object.fromEntries(NAMES.map((name) => [name, fields.get(name)])));
  return { ...given, view: given.view ?? "search" };
}

export const address = read();

/** Marks the history entries that this load of the page made. The first ones may be older than its matter. */
const load = Math.random();
/** The place of the current entry in the tab's history. */
let step = Number(history.state?.step ?? 0);
/** @type {Map<string, {page: number, list: number}>} */
const scrolled = new Map();
/** @type {((next: Address) => void)[]} */
const listeners = [];

/** @param {(next: Address) => void} listener */
export const onBackOrForward = (listener) => listeners.push(listener);

/** @param {Partial<Address>} address */
export function linkTo(address) {
  const fields = new URLSearchParams();
  for (const name of NAMES) {
    const value = address[name];
    if (value && !(name === "view" && value === "search")) fields.set(name, value);
  }
  return `${location.origin}${location.pathname}${fields.size ? `#${fields}` : ""}`;
}

/** Names one page of one search. @param {Pick<Address, "search" | "sort" | "from">} address */
export const listOf = ({ search, sort, from }) => `${search} ${sort} ${from}`;

const place = () => (address.view === "search" ? listOf(address) : address.view);
const list = () => document.getElementById("results");

/** Each view and each list comes back scrolled as it was left. @param {Partial<Address>} changes */
function show(changes) {
  const left = place();
  scrolled.set(left, { page: scrollY, list: list()?.scrollTop ?? 0 });
  Object.assign(address, changes);
  drawNow();
  if (place() === left) return;
  const before = scrolled.get(place());
  scrollTo(0, before?.page ?? 0);
  list()?.scrollTo(0, before?.list ?? 0);
}

/**
 * Goes to another view, search or document of this matter.
 * @param {Partial<Address>} changes
 */
export function go(changes, { replace = false } = {}) {
  const link = linkTo({ ...address, ...changes });
  if (replace) history.replaceState({ load, step }, "", link);
  else if (link !== location.href) history.pushState({ load, step: ++step }, "", link);
  show(changes);
}

/**
 * Another matter gets a fresh page, so nothing that is typed, open or running here can reach it.
 * @param {Partial<Address>} place
 */
export function leaveFor(place) {
  history.pushState({ step: step + 1 }, "", linkTo(place));
  reloadPage();
}

/** @type {(place: Address) => void} */
let wayOutRefused = () => {};

/**
 * For when a link or Back leads to another matter while something is unsaved. The address has been put back.
 * @param {typeof wayOutRefused} listener
 */
export const onWayOutRefused = (listener) => (wayOutRefused = listener);

/** @type {() => boolean} */
let closesDialog = () => false;
let isReturning = false;

/** @param {typeof closesDialog} close Back calls it first. If it had a dialog to close, the view stays. */
export const beforeBack = (close) => (closesDialog = close);

history.scrollRestoration = "manual";
history.replaceState({ load, step }, "");

addEventListener("popstate", ({ state }) => {
  const next = read();
  const reached = Number(state?.step ?? step + 1);
  if (isReturning) return void (isReturning = false);
  if (state && reached !== step && closesDialog()) {
    isReturning = true;
    return history.go(step - reached);
  }
  step = reached;
  if (next.matter !== address.matter && state?.load !== load) {
    if (!wouldLoseWork()) return reloadPage();
    history.pushState({ load, step: ++step }, "", linkTo(address));
    return wayOutRefused(next);
  }
  next.matter = address.matter;
  history.replaceState({ load, step }, "", linkTo(next));
  listeners.forEach((listener) => listener(next));
  show(next);
});
