// The form's classes, with their titles.

import { classCodes, field, setFields } from "../search/fields.js";
import { h } from "../ui/dom.js";
import { button, select } from "../ui/parts.js";
import { findClasses } from "./finder.js";
import { classLabel } from "./titles.js";

/** @import { EventOn } from "../ui/dom.js" */

/** @param {string} code */
function toggleClass(code) {
  const codes = classCodes();
  const classes = codes.includes(code) ? codes.filter((other) => other !== code) : [...codes, code];
  setFields({ classes: classes.join(", ") });
}

export function classField() {
  /** @param {EventOn<HTMLInputElement>} event */
  const oninput = ({ target }) => setFields({ classes: target.value });
  return h(
    "div.with-tool",
    { key: "classes" },
    h(
      "div.field",
      h("label", { for: "classes" }, h("span", "Classes")),
      h(
        "div.joined",
        select({ cpc: "CPC", ipc: "IPC" }, field("scheme"), (scheme) => setFields({ scheme }), {
          "aria-label": "Scheme",
        }),
        h("input.code", {
          id: "classes",
          value: field("classes"),
          oninput,
          autocomplete: "off",
          placeholder: "G06T, G06F16/00",
        }),
      ),
    ),
    button("Find classes", () => findClasses(toggleClass), "link"),
    h(
      "p.hint.titled",
      classCodes().map((code) => classLabel(code, { onlyTitled: true })),
    ),
  );
}
