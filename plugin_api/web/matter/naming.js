// Making a matter of the draft, and renaming it. Both ask, so no name or claim reaches a matter by mere typing.

import { checked, subject, textOf } from "../search/subject.js";
import { call } from "../server/api.js";
import { loadMe } from "../server/me.js";
import { address, go } from "../ui/address.js";
import { ask, attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { textField } from "../ui/parts.js";
import { get, receiveMatter, savedEntry, set } from "./entries.js";
import { remember } from "./list.js";
import { keepInTab } from "./tab_storage.js";

/** @import { Child } from "../ui/dom.js" */

/** @type {Promise<boolean> | null} */
let beginning = null;

export const matterName = () => get("name") ?? "Unnamed matter";

/**
 * Null if the user cancels.
 * @param {string} title @param {Child} advice @param {string} action
 */
async function askForNames(title, advice, action) {
  const names = { name: get("name") ?? "", client: get("client") ?? "" };
  /** @param {string} label @param {keyof typeof names} kind */
  const box = (label, kind) =>
    textField(label, names[kind], (text) => (names[kind] = text), { autofocus: kind === "name", maxlength: 500 });
  const body = () => [advice, box("Matter name", "name"), box("Client reference", "client")];
  if ((await ask(title, body, ["Cancel", action])) !== action) return null;
  return { name: names.name.trim(), client: names.client.trim() };
}

/** Whether the tab has a matter now. The draft becomes one with its first search or chart. */
export async function ensureMatter() {
  return Boolean(address.matter) || (beginning ??= begin().finally(() => (beginning = null)));
}

async function begin() {
  const draft = await attempt("Check the claim and its date", () => checked(subject()));
  if (!draft) return false;
  const advice = [
    textOf(draft) && h("blockquote.clipped", textOf(draft)),
    h(
      "p.hint",
      "A matter is one job for one client. It keeps the claim and its date, with your searches and findings.",
    ),
  ];
  const names = await askForNames("Name the new matter", advice, "Start the matter");
  if (!names) return false;
  await loadMe(); // The matter will belong to whoever is signed in now.
  const matter = await attempt("No matter was made", () => call("matters", { ...draft, ...names }));
  if (!matter) return false;
  receiveMatter(matter);
  go({ matter: matter.matter }, { replace: true });
  keepInTab({ draft: undefined });
  remember();
  return true;
}

export async function rename() {
  const [name, client] = [savedEntry(["name"]), savedEntry(["client"])];
  const shown = { name: get("name") ?? "", client: get("client") ?? "" };
  const advice = h("p.hint", "The claim and all the work stay. For another job, cancel and click New matter.");
  const names = await askForNames(`Rename “${matterName()}”`, advice, "Rename");
  if (names && names.name !== shown.name) set(["name"], names.name, name.revision);
  if (names && names.client !== shown.client) set(["client"], names.client, client.revision);
}
