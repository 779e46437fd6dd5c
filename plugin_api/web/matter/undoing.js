// Noting what a click or a dialog changes in the matter, so that it can be taken back.

import { offerUndo } from "../ui/undo.js";
import { agree, get, isSuggested, onSet, same, set } from "./entries.js";

/** @typedef {Map<string, {key: Api.Key, before: unknown, suggested: boolean, after: unknown}>} Edits */

/** @type {Set<Edits>} */
const listening = new Set();

onSet((key, was, after) => {
  for (const edits of listening) {
    const last = edits.get(key.join("\n"));
    // What another tab has written since is what must come back.
    const first = last && same(last.after, was) ? last : { key, before: was, suggested: isSuggested(...key) };
    edits.set(key.join("\n"), { ...first, after });
  }
});

export function recording() {
  /** @type {Edits} */
  const edits = new Map();
  return {
    /** @param {() => void} work */
    during(work) {
      listening.add(edits);
      work();
      listening.delete(edits);
    },
    hasAny: () => edits.size > 0,
    /** Leaves alone what has been changed again since, and tells whether there was none of that. */
    takeBack() {
      const untouched = [...edits.values()].filter(({ key, after }) => agree(key, after, get(...key)));
      for (const { key, before, suggested } of untouched) set(key, before, undefined, suggested);
      return untouched.length === edits.size;
    },
  };
}

/** @param {string} done What the bar says. @param {() => void} work */
export function undoable(done, work) {
  const edits = recording();
  edits.during(work);
  offerUndo(done, edits.takeBack);
}
