// When the page is drawn, and where the keyboard's focus goes if its element is gone afterwards.

/** @type {(() => void)[]} */
const painters = [];
let waiting = false;

/** @param {() => void} painter */
export const onRedraw = (painter) => painters.push(painter);

/** Draws the page once the running code has made all its changes. */
export function redraw() {
  if (waiting) return;
  waiting = true;
  queueMicrotask(drawNow);
}

export function drawNow() {
  waiting = false;
  const focused = document.activeElement;
  const homes = homesOf(focused);
  painters.forEach((painter) => painter());
  if (focused === document.body || (focused === document.activeElement && canHoldFocus(focused))) return;
  if (document.activeElement === document.body || !canHoldFocus(document.activeElement))
    focusFirst([focused, ...homes]);
}

/**
 * Where the focus may go in place of `element`: the regions around it, nearest first, and then the view.
 * @param {Element | null} element
 * @returns {(Element | null)[]}
 */
export function homesOf(element) {
  const home = element?.parentElement?.closest("[tabindex='-1']");
  return home ? [home, ...homesOf(home)] : [document.querySelector("main")];
}

/** @param {Element | null} element */
const canHoldFocus = (element) =>
  element instanceof HTMLElement && element.isConnected && !element.matches(":disabled") && element.checkVisibility();

/** @param {(Element | null)[]} elements */
export function focusFirst(elements) {
  /** @type {HTMLElement | undefined} */ (elements.find(canHoldFocus))?.focus({ preventScroll: true });
}
