// Keeping the tab and the server in step: each change goes out at once, and other tabs' changes come in.

import { call } from "../server/api.js";
import { needsSignIn } from "../server/me.js";
import { asProblem, inPageWords, Problem } from "../server/problems.js";
import { address } from "../ui/address.js";
import { redraw } from "../ui/drawing.js";
import { askBeforeLeaving } from "../ui/leaving.js";
import {
  agree,
  changed,
  dropChange,
  onChange,
  readRevision,
  receive,
  receiveMatter,
  same,
  savedEntry,
  unsaved,
} from "./entries.js";
import { remember } from "./list.js";
import { useTabStorage } from "./tab_storage.js";

/** @import { CallOptions } from "../server/api.js" */
/** @import { UnsavedChange } from "./entries.js" */

const TYPING_PAUSE_MS = 200;
const POLL_MS = 3000;
const PATIENCE_MS = 5000;
const MOST_CHANGES = 1000;

/** @type {{error: Problem | null, missing: boolean}} */
export const connection = { error: null, missing: false };

/** The revisions that this tab's own changes were given. */
const ownRevisions = new Set();
/** @type {number | null} */
let timer = null;
let lastSave = Promise.resolve();

/**
 * Calls one of the routes under /v1/matters for this tab's matter.
 * @template {Api.MatterRoute} R
 * @param {R} route @param {Omit<Api.Body<`matters/${R}`>, "matter">} body @param {CallOptions} [options]
 */
export async function callMatter(route, body, options) {
  /** @type {Api.Body<"matters/read">} */
  const about = { matter: address.matter ?? "" };
  const whole = /** @type {Api.Body<`matters/${R}`>} */ ({ ...about, ...body });
  return call(/** @type {const} */ (`matters/${route}`), whole, options);
}

/**
 * Runs an exchange with the server, and notes whether the server can be reached and still has the matter.
 * @param {() => Promise<void>} work
 */
async function exchange(work) {
  const hanging = setTimeout(() => {
    connection.error ??= new Problem("The server is slow to answer.", { mayPass: true });
    redraw();
  }, PATIENCE_MS);
  const error = await work().then(() => null, asProblem);
  clearTimeout(hanging);
  if (error?.message !== connection.error?.message) redraw();
  Object.assign(connection, { error, missing: Boolean(error && (error.status === 404 || connection.missing)) });
  useTabStorage(!connection.missing || needsSignIn());
}

const sendable = () => [...unsaved.values()].filter(({ conflict, refused }) => !conflict && !refused);

async function sendChanges() {
  const batch = sendable().slice(0, MOST_CHANGES);
  /** @type {Required<Api.Change>[]} */
  const changes = batch.map(({ key, value, base, seen, suggested }) => ({ key, value, base, seen, suggested }));
  for (const change of batch)
    if (!change.sent.some((value) => same(value, change.value))) change.sent.push(change.value);
  changed();
  try {
    const { outcomes } = await callMatter("change", { changes }, { background: true });
    outcomes.forEach((outcome, i) => settle(batch[i], changes[i], outcome));
  } catch (error) {
    const { status, message } = asProblem(error);
    if (status !== 413 && status !== 422) throw error;
    for (const change of batch) change.refused = message;
  }
  changed();
}

/** @param {UnsavedChange} change @param {Api.Change} asSent @param {Api.Outcome} outcome */
function settle(change, asSent, outcome) {
  receive(outcome);
  const isLatest = same(change.value, asSent.value) && change.suggested === asSent.suggested;
  const { clash } = outcome;
  if (outcome.status === "saved") ownRevisions.add(outcome.revision);
  if (outcome.status === "saved" && isLatest) dropChange(change);
  else if (outcome.status === "refused") change.refused = isLatest ? inPageWords(outcome.reason ?? "") : null;
  else if (clash && ownRevisions.has(clash.revision)) change.seen = clash.revision;
  else if (outcome.status === "saved" || (!clash && mayReplace(change, outcome.value))) change.base = outcome.revision;
  else Object.assign(change, { conflict: true, clash });
  change.sent = [];
}

/**
 * Whether the value that another change left in the entry can go without asking.
 * @param {UnsavedChange} change @param {unknown} theirs
 */
function mayReplace({ key, value, sent }, theirs) {
  if (key[0] === "page" || agree(key, value, theirs)) return true; // each tab also keeps its own options
  return sent.some((ours) => agree(key, ours, theirs)); // this tab's own, whose reply was lost
}

/** Sends all that can be sent. One save runs at a time, so the changes to an entry arrive in order. */
export function save() {
  async function drain() {
    while (sendable().length) {
      await exchange(sendChanges);
      if (connection.error) return;
    }
  }
  return (lastSave = lastSave.then(drain));
}

/** For what the server makes from the saved matter: it must not lack anything that the user sees. */
export async function saveAll() {
  await save();
  if (!unsaved.size) return;
  throw connection.error ?? new Problem("A change is not saved yet. Settle the notice at the top of the page first.");
}

/**
 * Settles a conflict in favour of this value.
 * @param {UnsavedChange} change @param {unknown} value
 */
export function overrule(change, value) {
  const [base, seen] = [savedEntry(change.key).revision, Math.max(readRevision, change.clash?.revision ?? 0)];
  Object.assign(change, { value, base, seen, conflict: false, clash: null });
  changed();
}

export async function fetchChanges() {
  if (!address.matter) return;
  await exchange(async () => {
    const isFirst = !readRevision;
    receiveMatter(await callMatter("read", { since: readRevision }, { background: true }));
    if (isFirst) remember();
  });
}

export async function catchUp() {
  await fetchChanges();
  await save();
}

export function savingState() {
  if (!unsaved.size) return address.matter && !connection.error ? "Saved" : "";
  return connection.error || !sendable().length ? "Not saved" : "Saving…";
}

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Resolves once the matter has been read. From then on it is kept up to date. */
export async function loadMatter() {
  for (await fetchChanges(); connection.error; await fetchChanges()) await pause(POLL_MS);
  onChange(() => {
    if (timer || connection.error || !sendable().length) return;
    timer = setTimeout(() => {
      timer = null;
      save();
    }, TYPING_PAUSE_MS);
  });
  addEventListener("focus", catchUp);
  document.addEventListener("visibilitychange", catchUp);
  save();
  poll();
}

async function poll() {
  for (;;) {
    await pause(POLL_MS);
    if (!document.hidden || unsaved.size) await catchUp();
  }
}

askBeforeLeaving(() => unsaved.size);
