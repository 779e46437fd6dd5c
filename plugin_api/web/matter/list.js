// The matters that this browser has made or opened. The server lists none, and no claim is kept here.

import { redraw } from "../ui/drawing.js";

/** @typedef {{name?: string | null, client?: string | null}} Names */
/** @typedef {Names & {matter: string, opened: number}} KnownMatter */

// A key for each matter, so that two tabs never rewrite one list.
const PREFIX = "claimrank.matters.";

/** @param {string | null} matter @param {Names} names */
export function remember(matter, { name, client }) {
  if (!matter) return;
  try {
    localStorage.setItem(PREFIX + matter, JSON.stringify({ name, client, opened: Date.now() }));
  } catch {
    // The storage is full or blocked. The matter's address still opens it.
  }
}

/** @param {string | null} matter */
export function forget(matter) {
  localStorage.removeItem(PREFIX + matter);
  redraw();
}

/**
 * The last used first.
 * @returns {KnownMatter[]}
 */
export function knownMatters() {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => ({ matter: key.slice(PREFIX.length), ...JSON.parse(localStorage[key]) }))
    .sort((a, b) => b.opened - a.opened);
}

addEventListener("storage", redraw);
