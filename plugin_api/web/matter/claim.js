// The matter's claim as fixed text, and amending it. The server keeps each wording that an amendment replaces.

import { editElements } from "../chart/elements.js";
import { setFields } from "../search/fields.js";
import { checked, hasClaim, subject, SUBJECT_KINDS, textOf } from "../search/subject.js";
import { claimNumberField, subjectFields } from "../search/subject_fields.js";
import { call } from "../server/api.js";
import { ask, attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { announce, button, notice, stamp } from "../ui/parts.js";
import { eraseEntry, startNewMatter } from "./actions.js";
import { all, same, savedEntry, set } from "./entries.js";
import { matterName } from "./naming.js";

/** @import { Subject } from "../search/subject.js" */
/** @import { EntryOf } from "./entries.js" */

export function fixedClaim() {
  const current = subject();
  const byPatent = current.source === "patent" && hasClaim();
  return [
    h(
      "section.fixed-claim",
      { "aria-label": "The matter's claim" },
      h(
        "div.heading",
        h("b", byPatent ? "Patent" : "Claim"),
        hasClaim() && button("Edit elements", editElements, "link"),
      ),
      hasClaim() ? h("p.prose", { tabindex: 0 }, textOf()) : h("p.hint", "This matter has no claim."),
      h(
        "div.actions",
        button(hasClaim() ? "Amend this claim" : "Add a claim or a date", amend),
        button("New matter", startNewMatter),
      ),
    ),
    h(
      "div.row",
      h(
        "div.field.fixed",
        h("b", "Before"),
        h("p", current.before || (byPatent ? "Its filing date" : "No date"), " ", button("Change", amend, "link")),
      ),
      claimNumberField(current, (text) => set(["claim_number"], text)),
    ),
  ];
}

/** @param {Partial<Subject>} [proposal] What the boxes start with, in place of today's claim. */
async function amend(proposal = {}) {
  const shown = subject();
  const patent = shown.source === "patent" && textOf(shown);
  const bases = SUBJECT_KINDS.map((kind) => savedEntry([kind]).revision);
  // It stays the same matter, so its date goes along when a patent is replaced by a text, or the other way round.
  const waiting = { before: shown.before, claim_number: "" };
  /** @type {Subject} */
  let draft = { ...shown, waiting, ...proposal };
  if (patent && !shown.before)
    waiting.before = await call("text", { id: patent }).then(
      ({ filed }) => filed ?? "",
      () => "",
    );
  /** @param {Partial<Subject>} changes */
  function change(changes) {
    draft = { ...draft, ...changes };
    redraw();
  }
  const hasTyped = () => SUBJECT_KINDS.some((kind) => draft[kind] !== shown[kind]);
  const body = () => [
    h(
      "p.hint",
      "The searches, marks and findings stay in this matter, and so does the earlier wording. ",
      h("b", "For another client or invention, cancel and click New matter."),
    ),
    subjectFields(draft, change, { autofocus: true }),
    patent && draft.source === "claim" && notice(`Searches will no longer leave out ${patent} and its family.`),
  ];
  const [title, save] = [`Amend the claim of “${matterName()}”`, "Save the amendment"];
  while ((await ask(title, body, ["Cancel", save], { wide: true, hasTyped })) === save && hasTyped()) {
    const amended = await attempt("The amendment is not saved yet", () => checked(draft));
    if (!amended) continue;
    SUBJECT_KINDS.forEach((kind, i) => same(amended[kind], shown[kind]) || set([kind], amended[kind], bases[i]));
    if (!textOf(shown)) setFields({ keywords_only: false });
    return announce("The claim is amended");
  }
}

export function earlierWordings() {
  /** @param {EntryOf<"wording">} entry */
  function row({ key, value: { source, text, before } }) {
    const erase = () =>
      eraseEntry(
        key,
        "Erase this wording?",
        "Your split of it goes too. Searches that were run with it stay until you delete them in the history.",
      );
    return h(
      "li",
      { key: key[1] },
      h(
        "div",
        h("details", h("summary.clipped", text || "No claim"), h("p.prose", text)),
        h(
          "small",
          `${before ? `Before ${before}` : source === "patent" ? "Its filing date" : "No date"} · replaced ${stamp(savedEntry(key))}`,
        ),
      ),
      button("Restore", () => amend({ source, [source]: text, before }), "link"),
      button("Erase", erase, "link"),
    );
  }
  const wordings = all("wording").reverse();
  return (
    wordings.length > 0 && h("section.card.wordings", h("h3", "Earlier wordings"), h("ul.rows", wordings.map(row)))
  );
}
