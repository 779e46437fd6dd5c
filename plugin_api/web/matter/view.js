// The Matter view: this matter's particulars and file, and the other matters that this browser knows.

import { address, linkTo } from "../ui/address.js";
import { confirmed } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, moment, textField } from "../ui/parts.js";
import { deleteMatter, openFromFile, saveToFile } from "./actions.js";
import { get, set } from "./entries.js";
import { forget, knownMatters } from "./list.js";

/** @import { EventOn } from "../ui/dom.js" */
/** @import { FieldOptions } from "../ui/parts.js" */
/** @import { KnownMatter } from "./list.js" */

/**
 * A control that saves each keystroke into the entry with this key.
 * @param {string} label @param {Api.Key<"name" | "client" | "searcher" | "notes" | "summary" | "comment">} key
 * @param {FieldOptions} [options]
 */
export const entryField = (label, key, options) => textField(label, get(...key), (text) => set(key, text), options);

export const particulars = () =>
  h(
    "div.particulars",
    entryField("Matter name", ["name"]),
    entryField("Client reference", ["client"]),
    entryField("Searcher", ["searcher"]),
  );

export function matterView() {
  return h(
    "main.sheet.columns",
    { key: "matter", tabindex: -1 },
    h(
      "section.card",
      h("h2", "This matter"),
      particulars(),
      entryField("Private notes", ["notes"], {
        tag: "textarea",
        rows: 8,
        hint: "They are in no report or chart, but they are in the matter's file.",
      }),
      address.matter && [
        textField("Address", linkTo({ matter: address.matter }), () => {}, {
          tag: "input.code",
          readonly: true,
          onfocus: (/** @type {EventOn<HTMLInputElement>} */ { target }) => target.select(),
          hint: "Whoever has this address, and the server's key if it has one, can read and change the matter.",
        }),
        h("div.actions", button("Save to a file", saveToFile), button("Delete this matter", deleteMatter, "danger")),
      ],
    ),
    h(
      "section.card",
      { tabindex: -1 },
      h("h2", "Other matters"),
      matterList() || h("p.hint", "This browser has opened no other matter."),
      h("p.hint", "On the server, ", h("code", "claimrank matters"), " lists every matter with its address."),
      h("div.actions", button("Open from a file", openFromFile)),
    ),
  );
}

/** @param {KnownMatter} known */
async function askToForget({ matter, name }) {
  const effect = "The matter stays on the server, but this browser forgets its address.";
  if (await confirmed(`Take ${name ?? "this matter"} off the list?`, effect, "Take it off")) forget(matter);
}

export function matterList(most = Infinity) {
  const others = knownMatters()
    .filter(({ matter }) => matter !== address.matter)
    .slice(0, most);
  /** @param {KnownMatter} known */
  const row = (known) =>
    h(
      "li",
      { key: known.matter },
      h(
        "div",
        h("a", { href: linkTo(known) }, known.name ?? "Unnamed matter"),
        h("small", [known.client, moment(known.opened)].filter(Boolean).join(" · ")),
      ),
      button("Forget", () => askToForget(known), "link"),
    );
  return others.length > 0 && h("ul.rows", { "aria-label": "Matters" }, others.map(row));
}
