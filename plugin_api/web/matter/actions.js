// What can be done to a whole matter.

import { call } from "../server/api.js";
import { chooseFile, download } from "../server/files.js";
import { Problem } from "../server/problems.js";
import { address, leaveFor } from "../ui/address.js";
import { attempt, confirmed } from "../ui/dialogs.js";
import { get, unsaved } from "./entries.js";
import { forget, remember } from "./list.js";
import { callMatter, matterId, save, saveAll } from "./saving.js";
import { clearTabStorage } from "./tab_storage.js";

/** @param {string | null} matter */
export async function openMatter(matter) {
  await save();
  leaveFor(matter);
}

export const startNewMatter = () => openMatter(null);

/**
 * Makes a matter from the content of a saved one, and gives its id.
 * @param {Api.Reply<"matters/save"> | Blob} content
 */
export async function createFrom(content) {
  const { matter } = await call("matters/open", content);
  remember(matter, {});
  return matter;
}

export async function openFromFile() {
  const file = await chooseFile(".json");
  if (!file) return;
  await attempt("The file was not opened", async () => {
    const content = await file
      .text()
      .then(JSON.parse)
      .catch(() => {
        throw new Problem(`${file.name} is not a matter that claimrank saved, or it is cut short.`);
      });
    await openMatter(await createFrom(content));
  });
}

export function saveToFile() {
  return attempt("The matter was not saved to a file", async () => {
    await saveAll();
    await download("matters/save", { matter: await matterId() });
  });
}

export async function deleteMatter() {
  const warning =
    "Its claim, searches, marks, findings and notes are erased from the server, for everyone who has its address. " +
    "This cannot be undone.";
  if (!(await confirmed(`Delete ${get("name") ?? "this matter"}?`, warning, "Delete for good"))) return;
  await attempt("The matter was not deleted", async () => {
    await save();
    await callMatter("delete", {});
    leaveForGood();
  });
}

/** Erases what this browser knows of the tab's matter, and starts a new one. */
export function leaveForGood() {
  unsaved.clear();
  clearTabStorage();
  forget(address.matter);
  leaveFor(null);
}
