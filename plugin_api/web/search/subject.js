// The claim or the patent, with its date. Until a matter has it, it is a draft that only this tab knows.

import { get } from "../matter/entries.js";
import { keepInTab, tabStorage } from "../matter/tab_storage.js";
import { call } from "../server/api.js";
import { Problem } from "../server/problems.js";
import { address } from "../ui/address.js";
import { redraw } from "../ui/drawing.js";
import { askBeforeLeaving } from "../ui/leaving.js";

/** @typedef {{claim_number: string, before: string}} OfOneSource */
/** @typedef {OfOneSource & {source: Api.Values["source"], claim: string, patent: string}} SavedSubject */
/**
 * `waiting` was typed for the other source, and `warnings` came with the file that the claim was read from.
 * @typedef {SavedSubject & {waiting?: OfOneSource, warnings?: string[]}} Subject
 */

const EMPTY_STORE = 409;

/** @type {(keyof SavedSubject)[]} */
export const SUBJECT_KINDS = ["source", "claim", "patent", "claim_number", "before"];

/** @returns {Subject} */
export function subject() {
  if (!address.matter && tabStorage.draft) return tabStorage.draft;
  const [claim, patent] = [get("claim") ?? "", get("patent") ?? ""];
  const source = get("source") ?? (patent && !claim ? "patent" : "claim");
  return { source, claim, patent, claim_number: get("claim_number") ?? "", before: get("before") ?? "" };
}

/** @param {Partial<Subject>} changes */
export function changeDraft(changes) {
  keepInTab({ draft: { ...subject(), ...changes } });
  redraw();
}

/** The claim's text or the patent's number, whichever is in use. */
export const textOf = (of = subject()) => of[of.source].trim();
export const hasClaim = () => Boolean(textOf());

/**
 * The fields of a request that say which claim is meant.
 * @returns {Pick<Api.SearchRequest, "claim" | "patent" | "claim_number">}
 */
export function claimFields(of = subject()) {
  if (!textOf(of)) return {};
  const number = of.claim_number.trim().toLowerCase();
  if (!/^(all|[1-9]\d*|)$/.test(number))
    throw new Problem("Claim number: give one number, or “all” for every independent claim.");
  return { [of.source]: textOf(of), ...(number && { claim_number: number === "all" ? number : Number(number) }) };
}

/**
 * What a matter keeps of it, once the server has found no fault. What was typed for the other source is dropped.
 * @param {Subject} of @returns {Promise<SavedSubject>}
 */
export async function checked(of) {
  const fields = claimFields(of);
  const { before, patent } = await call("search/check", { ...fields, before: of.before.trim() || null }).catch(
    (error) => {
      if (error.status === EMPTY_STORE) error.fetchable = fields.patent;
      throw error;
    },
  );
  const claim_number = `${fields.claim_number ?? ""}`;
  return {
    source: of.source,
    claim: fields.claim ?? "",
    patent: patent ?? "",
    claim_number,
    before: before ?? "",
  };
}

askBeforeLeaving(() => !address.matter && subject().claim.trim());
