// The controls for a claim or a patent and its date: in the form while it is a draft, and in the dialog that amends it.

import { claimIn, textFromFile } from "../server/files.js";
import { h } from "../ui/dom.js";
import { button, notice, segments, textField } from "../ui/parts.js";
import { textOf } from "./subject.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { FieldOptions } from "../ui/parts.js" */
/** @import { Subject } from "./subject.js" */

/**
 * @param {Subject} subject @param {(changes: Partial<Subject>) => void} change
 * @param {{tools?: Child, autofocus?: boolean}} options
 */
export function subjectFields(subject, change, { tools, autofocus = false }) {
  const { source, before, claim_number, waiting, warnings = [] } = subject;
  /** @param {string} label @param {"claim" | "patent" | "before"} name @param {FieldOptions} options */
  const text = (label, name, options) => textField(label, subject[name], (value) => change({ [name]: value }), options);
  /**
   * A date and a claim number belong to the claim that they were typed for, so they wait until it comes back.
   * @param {Subject["source"]} source
   */
  const switchTo = (source) =>
    change({ source, before: "", claim_number: "", ...waiting, waiting: { before, claim_number } });

  async function claimFromFile() {
    const read = await textFromFile(".pdf,.docx,.txt", claimIn, subject.claim);
    if (read) change({ claim: read.text, warnings: read.warnings });
  }
  return [
    segments("Search for", { claim: "Claim text", patent: "Patent number" }, source, switchTo),
    h(
      "div.subject-field",
      source === "patent"
        ? text("Patent", "patent", {
            autofocus,
            placeholder: "US 8,420,883 B2",
            hint: "Its own family is left out.",
          })
        : [
            text("Claim", "claim", {
              tag: "textarea",
              rows: 7,
              autofocus,
              placeholder: "Paste a claim, a claim set or an invention disclosure.",
            }),
            warnings.length > 0 &&
              notice(
                warnings.join("\n"),
                button("OK", () => change({ warnings: [] })),
              ),
          ],
      h("div.tools", source === "claim" && button("Read from a file", claimFromFile, "link"), tools),
    ),
    h(
      "div.row",
      text("Before", "before", { placeholder: source === "patent" ? "Its filing date" : "YYYY-MM-DD" }),
      claimNumberField(subject, (claim_number) => change({ claim_number })),
    ),
  ];
}

/** @param {Subject} subject @param {(text: string) => void} onInput */
export function claimNumberField(subject, onInput) {
  return [
    textField("Claim number", subject.claim_number, onInput, {
      placeholder: "First",
      list: "claim-numbers",
      disabled: !textOf(subject),
    }),
    h("datalist", { id: "claim-numbers" }, h("option", { value: "all" }, "Every independent claim")),
  ];
}
