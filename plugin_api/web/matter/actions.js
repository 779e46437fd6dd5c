// What can be done to a whole matter.

import { call } from "../server/api.js";
import { chooseFile, download } from "../server/files.js";
import { Problem } from "../server/problems.js";
import { address, leaveFor, onWayOutRefused } from "../ui/address.js";
import { ask, attempt, confirmed } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { wouldLoseWork } from "../ui/leaving.js";
import { get, savedEntry } from "./entries.js";
import { forget } from "./list.js";
import { callMatter, fetchChanges, save, saveAll } from "./saving.js";
import { useTabStorage } from "./tab_storage.js";

/** @import { Address } from "../ui/address.js" */

let isAsking = false;

export async function mayLeave() {
  await save();
  if (!wouldLoseWork()) return true;
  const [title, loss] = address.matter
    ? ["Leave this matter?", "What you typed last is not saved, and will be lost."]
    : ["Discard the draft?", "The claim in the form is in no matter yet, and will be lost."];
  return (await ask(title, h("p", loss), ["Discard it", "Stay"])) === "Discard it";
}

/**
 * Nothing that is typed, open or running here goes along.
 * @param {Partial<Address>} place
 */
export function leave(place) {
  useTabStorage(false);
  leaveFor(place);
}

/** @param {Partial<Address>} place */
async function askAndLeave(place) {
  if (isAsking) return;
  isAsking = true;
  if (await mayLeave()) leave(place);
  isAsking = false;
}

onWayOutRefused(askAndLeave);

export const startNewMatter = () => askAndLeave({});

/**
 * Makes a matter from the content of a saved one, and opens it. Tells `done` once the server has it.
 * @param {Api.Reply<"matters/save"> | Blob} content
 */
export async function openSaved(content, done = () => {}) {
  if (!(await mayLeave())) return;
  const { matter } = await call("matters/open", content);
  done();
  leave({ matter });
}

export async function openFromFile() {
  const file = await chooseFile(".json");
  if (!file) return;
  await attempt("The file was not opened", async () => {
    const content = await file
      .text()
      .then(JSON.parse)
      .catch(() => null);
    if (content?.constructor !== Object)
      throw new Problem(`${file.name} is not a matter that claimrank saved, or it is cut short.`);
    await openSaved(content);
  });
}

export function saveToFile() {
  return attempt("The matter was not saved to a file", async () => {
    await saveAll();
    await download("matters/save", { matter: address.matter ?? "" });
  });
}

/**
 * Asks, and then erases a search or an earlier wording from the server.
 * @param {Api.Key<"search" | "wording">} key @param {string} question @param {string} effect
 */
export async function eraseEntry(key, question, effect) {
  if (!(await confirmed(question, `${effect} This cannot be undone.`, "Delete for good"))) return;
  await attempt("Nothing was deleted", async () => {
    await save();
    await fetchChanges();
    const changes = [{ key, value: null, base: savedEntry(key).revision }];
    const [{ status, reason }] = (await callMatter("change", { changes })).outcomes;
    await fetchChanges();
    if (status !== "saved") throw new Problem(reason ?? "It has just been changed.", { mayPass: !reason });
  });
}

export async function deleteMatter() {
  const warning =
    "Its claim, searches, marks, findings and notes are erased from the server, for everyone. This cannot be undone.";
  if (!(await confirmed(`Delete ${get("name") ?? "this matter"}?`, warning, "Delete for good"))) return;
  await attempt("The matter was not deleted", async () => {
    await save();
    await callMatter("delete", {});
    leaveForGood();
  });
}

/** Erases what this browser knows of the tab's matter, and starts a new one. */
export function leaveForGood() {
  forget(address.matter);
  leave({});
}
