// The Matter view: this matter's particulars, members and file, and the user's other matters.

import { me } from "../server/me.js";
import { address } from "../ui/address.js";
import { h } from "../ui/dom.js";
import { button, textField } from "../ui/parts.js";
import { deleteMatter, openFromFile, saveToFile } from "./actions.js";
import { earlierWordings } from "./claim.js";
import { get, set } from "./entries.js";
import { matterFinder } from "./list.js";
import { isOwner, membersCard } from "./members.js";
import { matterName, rename } from "./naming.js";

/** @import { FieldOptions } from "../ui/parts.js" */

/**
 * A control that saves each keystroke into the entry with this key.
 * @param {string} label @param {Api.Key<"searcher" | "notes" | "summary" | "comment">} key
 * @param {FieldOptions} [options]
 */
export const entryField = (label, key, options) => textField(label, get(...key), (text) => set(key, text), options);

export const nameAndClient = () =>
  h(
    "div.heading.particulars",
    h("div", h("h2", matterName()), h("p.hint", get("client") ? `Client: ${get("client")}` : "No client reference")),
    button("Rename", rename),
  );

function thisMatter() {
  return [
    h(
      "section.card",
      nameAndClient(),
      entryField("Private notes", ["notes"], {
        tag: "textarea",
        rows: 8,
        hint: "They are in no report or chart, but they are in the matter's file.",
      }),
      h(
        "div.actions",
        button("Save to a file", saveToFile),
        isOwner() && button("Delete this matter", deleteMatter, "danger"),
      ),
    ),
    membersCard(),
    earlierWordings(),
  ];
}

export function matterView() {
  return h(
    "main.sheet.columns",
    { key: "matter", tabindex: -1 },
    address.matter && h("div", thisMatter()),
    h(
      "section.card",
      { tabindex: -1 },
      h("h2", me.name ? "My matters" : "Matters that this browser has opened"),
      matterFinder(),
      !me.name && h("p.hint", "On the server, ", h("code", "claimrank matters"), " lists every matter."),
      h("div.actions", button("Open from a file", openFromFile)),
    ),
  );
}
