// Taking back a click that removed work. The last one is offered in a bar, and Ctrl+Z goes on through the earlier ones.

import { h } from "./dom.js";
import { redraw } from "./drawing.js";
import { topDialog } from "./keys.js";
import { announce, button } from "./parts.js";

/** @typedef {{done: string, takeBack: () => boolean, dialog: Element | null}} Step */

const SHOWN_MS = 30_000;

/** @type {Step[]} */
const steps = [];
let isShown = false;
let trouble = "";
let timer = 0;

/**
 * `takeBack` tells whether all could be taken back.
 * @param {string} done @param {() => boolean} takeBack
 */
export function offerUndo(done, takeBack) {
  steps.push({ done, takeBack, dialog: topDialog() });
  show("");
}

/** @param {string} newTrouble */
function show(newTrouble) {
  [isShown, trouble] = [true, newTrouble];
  clearTimeout(timer);
  timer = setTimeout(hide, SHOWN_MS);
  redraw();
}

/** Under a dialog, only what was done in that dialog is offered. */
function offered() {
  const step = steps.at(-1);
  return step && (!topDialog() || step.dialog === topDialog()) ? step : null;
}

function undo() {
  const step = offered();
  if (!step) return;
  steps.pop();
  show(step.takeBack() ? "" : "Part of it has been changed again since, and stays as it is now.");
  announce(`Undone: ${step.done}`);
}

function hide() {
  [isShown, trouble] = [false, ""];
  redraw();
}

/** @param {Element | null} dialog The one that is being drawn, or null for the page. */
export function undoBar(dialog) {
  const step = offered();
  return (
    isShown &&
    dialog === topDialog() &&
    (step || trouble) &&
    h(
      "div.undo",
      { role: "status" },
      h("span", trouble || step?.done),
      !trouble && button("Undo", undo, "link", { title: "Ctrl+Z" }),
      button("×", hide, "link", { "aria-label": "Hide" }),
    )
  );
}

addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("textarea, input:read-write");
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping) undo();
});
