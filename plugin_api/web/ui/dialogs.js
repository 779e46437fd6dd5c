// Dialogs. Each is drawn again with the page, and gives the focus back when it closes.

import { asProblem } from "../server/problems.js";
import { beforeBack } from "./address.js";
import { h, render } from "./dom.js";
import { focusFirst, homesOf, onRedraw, redraw } from "./drawing.js";
import { askBeforeLeaving } from "./leaving.js";
import { button, failure } from "./parts.js";
import { undoBar } from "./undo.js";

/** @import { Problem } from "../server/problems.js" */
/** @import { Child } from "./dom.js" */

/** @type {Map<HTMLDialogElement, {describe: () => Child, dismiss: () => void}>} */
const open = new Map();
onRedraw(() => open.forEach(({ describe }, dialog) => render(dialog, describe(), undoBar(dialog))));

beforeBack(() => {
  const top = [...open.values()].at(-1);
  top?.dismiss();
  return Boolean(top);
});

/**
 * Shows what `describe` gives. `closed` resolves to the value that the dialog was closed with.
 * While `hasTyped()`, Escape and Back ask before they close it.
 * @param {string} kind @param {string} label @param {() => Child} describe
 */
export function showDialog(kind, label, describe, hasTyped = () => false) {
  const opener = document.activeElement;
  const homes = homesOf(opener);
  const dialog = Object.assign(document.createElement("dialog"), { className: kind, ariaLabel: label });
  render(dialog, describe());
  document.body.append(dialog);
  async function dismiss() {
    if (!hasTyped() || (await confirmed("Discard what you typed?", "It has not been saved.", "Discard")))
      dialog.close();
  }
  dialog.onkeydown = (event) => {
    if (event.key !== "Escape" || !hasTyped()) return;
    event.preventDefault();
    dismiss();
  };
  open.set(dialog, { describe, dismiss });
  dialog.showModal();
  /** @type {Promise<string>} */
  const closed = new Promise((resolve) => {
    dialog.onclose = () => {
      open.delete(dialog);
      dialog.remove();
      if (document.activeElement === document.body)
        focusFirst([opener, ...homes].filter((node) => node !== document.body));
      redraw();
      resolve(dialog.returnValue);
    };
  });
  return { dialog, closed };
}

/**
 * Resolves to the caption of the chosen answer, or to "" for Escape. The last answer is the main one.
 * `body` is a description, or a function that gives one. While `hasTyped()`, only an answer closes it unasked.
 * @param {string} title @param {Child | (() => Child)} body @param {string[]} answers
 * @param {{wide?: boolean, hasTyped?: () => boolean}} [options]
 */
export async function ask(title, body, answers, { wide = false, hasTyped = () => false } = {}) {
  const main = answers.at(-1);
  /** @type {() => Child} */
  const describe = () =>
    h(
      "form",
      { method: "dialog", tabindex: -1 },
      h("h2", title),
      typeof body === "function" ? body() : body,
      h(
        "footer",
        answers.slice(0, -1).map((answer) => button(answer, () => dialog.close(answer))),
        h("button.primary", { value: main }, main),
      ),
    );
  const { dialog, closed } = showDialog(wide ? "wide" : "", title, describe, hasTyped);
  const stopAsking = askBeforeLeaving(hasTyped);
  const answer = await closed;
  stopAsking();
  return answer;
}

/** @param {string} title @param {string} text @param {string} action */
export const confirmed = async (title, text, action) => (await ask(title, h("p", text), ["Cancel", action])) === action;

/** @type {(problem: Problem, tryAgain: () => void) => Child} */
let remedy = () => null;
/** @param {typeof remedy} describe What to offer under a failure, beside trying again. */
export const offerRemedy = (describe) => (remedy = describe);

/**
 * Runs what a button does. If that fails, a dialog says why, wherever the page is scrolled to.
 * @template T
 * @param {string} title @param {() => Promise<T>} work
 * @returns {Promise<T | undefined>}
 */
export async function attempt(title, work) {
  try {
    return await work();
  } catch (error) {
    const problem = asProblem(error);
    const goOn = () => [...open.keys()].find((dialog) => dialog.ariaLabel === title)?.close("Try again");
    const body = () => failure(problem, null, remedy(problem, goOn));
    const answer = await ask(title, body, problem.mayPass ? ["Close", "Try again"] : ["Close"]);
    if (answer === "Try again") return attempt(title, work);
  }
}
