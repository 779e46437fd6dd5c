// A button obeys only the first click of a double-click. The second would press whatever has come under the pointer:
// the next row's button, or one in the dialog that has just opened. A button with `data-repeats` takes every click.

/** @type {Element | null} */
let pressed = null;

/** @param {MouseEvent} event */
function guard(event) {
  const control = event.target instanceof Element ? event.target.closest("button, a") : null;
  if (event.detail < 2) pressed = control;
  else if (pressed && !(control === pressed && pressed.hasAttribute("data-repeats"))) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

addEventListener("mousedown", guard, { capture: true });
addEventListener("click", guard, { capture: true });
