// Whether leaving the page would lose something that the user has typed.

/** @type {Set<() => unknown>} */
const guards = new Set();

/**
 * The user is asked before leaving, whenever `hasUnsaved()` holds. Gives the function that ends this.
 * @param {() => unknown} hasUnsaved
 */
export function askBeforeLeaving(hasUnsaved) {
  guards.add(hasUnsaved);
  return () => guards.delete(hasUnsaved);
}

export const wouldLoseWork = () => [...guards].some((hasUnsaved) => hasUnsaved());

/** Loads the page anew, unasked. It is emptied first, so nothing more can be typed into it or read from it. */
export function reloadPage() {
  guards.clear();
  document.body.hidden = true;
  document.title = "claimrank";
  location.reload();
}

addEventListener("beforeunload", (event) => wouldLoseWork() && event.preventDefault());
