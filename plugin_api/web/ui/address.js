// The address of the tab: its matter, view and search. It stands after the #, so it is never sent to a server.

import { drawNow } from "./drawing.js";
import { reloadPage, wouldLoseWork } from "./leaving.js";

/** @typedef {{matter: string | null, view: string, search: string | null}} Address */

function read() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return { matter: fields.get("matter"), view: fields.get("view") ?? "search", search: fields.get("search") };
}

export const address = read();

/** Marks the history entries that this load of the page made. The first ones may be older than its matter. */
const load = Math.random();
/** @type {Map<string, number>} */
const scrolled = new Map();
/** @type {((next: Address) => void)[]} */
const listeners = [];

/** @param {(next: Address) => void} listener */
export const onBackOrForward = (listener) => listeners.push(listener);

/** @param {Partial<Address>} address */
export function linkTo({ matter, view, search }) {
  const fields = new URLSearchParams();
  if (matter) fields.set("matter", matter);
  if (view && view !== "search") fields.set("view", view);
  if (search) fields.set("search", search);
  return `${location.origin}${location.pathname}${fields.size ? `#${fields}` : ""}`;
}

/** @param {Partial<Address>} changes */
function show(changes) {
  const left = address.view;
  scrolled.set(left, scrollY);
  Object.assign(address, changes);
  drawNow();
  if (address.view !== left) scrollTo(0, scrolled.get(address.view) ?? 0);
}

/**
 * What lies over the page has a history entry, so that Back closes it. If it is closed in another way, its entry is
 * "spent": the next step takes that entry's place, and Back passes over it.
 * @type {"open" | "spent" | null}
 */
let overlay = null;

/** @param {boolean} isOpen */
export function noteOverlay(isOpen) {
  if (isOpen && !overlay) history.pushState({ load }, "");
  if (isOpen || overlay) overlay = isOpen ? "open" : "spent";
}

/**
 * Goes to another view or search of this matter.
 * @param {Partial<Address>} changes
 */
export function go(changes, { replace = false } = {}) {
  const link = linkTo({ ...address, ...changes });
  if (link !== location.href) {
    history[replace || overlay ? "replaceState" : "pushState"]({ load }, "", link);
    if (overlay === "spent") overlay = null;
  }
  show(changes);
}

/**
 * Another matter gets a fresh page, so nothing that is typed, open or running here can reach it.
 * @param {Partial<Address>} place
 */
export function leaveFor(place) {
  history.pushState(null, "", linkTo(place));
  reloadPage();
}

/** @type {(place: Address) => void} */
let wayOutRefused = () => {};

/**
 * For when a link or Back leads to another matter while something is unsaved. The address has been put back.
 * @param {typeof wayOutRefused} listener
 */
export const onWayOutRefused = (listener) => (wayOutRefused = listener);

history.scrollRestoration = "manual";
history.replaceState({ load }, "");

addEventListener("popstate", ({ state }) => {
  const next = read();
  if (next.matter !== address.matter && state?.load !== load) {
    if (!wouldLoseWork()) return reloadPage();
    history.pushState({ load }, "", linkTo(address));
    return wayOutRefused(next);
  }
  next.matter = address.matter;
  if (overlay === "spent" && linkTo(next) === linkTo(address)) history.back();
  else history.replaceState({ load }, "", linkTo(next));
  overlay = null;
  listeners.forEach((listener) => listener(next));
  show(next);
});
