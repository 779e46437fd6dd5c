// The list that the address names. This tab keeps each page that it has shown, and the matter each search's last.

import { learnTitles } from "../classes/titles.js";
import { all, get, revisionOf } from "../matter/entries.js";
import { callMatter, fetchChanges } from "../matter/saving.js";
import { asProblem } from "../server/problems.js";
import { address, go, listOf } from "../ui/address.js";
import { redraw } from "../ui/drawing.js";
import { goOn } from "./running.js";

/** @import { Problem } from "../server/problems.js" */

/** @typedef {{request?: Api.SearchRequest, result?: Api.Result, error?: Problem}} List */

export const NO_LIST = { search: null, sort: null, from: null, document: null };

/**
 * Each is empty while it is fetched.
 * @type {Map<string, List>}
 */
const lists = new Map();

/** @returns {List} */
export function shown() {
  if (!address.matter || !address.search) return {};
  if (!lists.has(listOf(address))) fetchList();
  return lists.get(listOf(address)) ?? {};
}

/** It is known before the list is. */
export const shownRequest = () =>
  lists.get(listOf(address))?.request ?? (address.search ? get("search", address.search)?.request : null);

/**
 * Gives the list's address.
 * @param {Api.SearchRequest} request @param {Api.Result} result
 */
export function keepList(request, result) {
  const { sort = "relevance", offset = 0 } = request;
  const place = { search: result.search, sort: sort === "relevance" ? null : sort, from: `${offset + 1}` };
  lists.set(listOf(place), { request, result });
  learnTitles(result.class_titles);
  return place;
}

/** @param {string} name */
export function forgetLists(name) {
  for (const key of lists.keys()) if (key.startsWith(`${name} `)) lists.delete(key);
}

/** An address with no page means the page that was shown last. Any other that is not kept is searched for again. */
export async function fetchList() {
  const [key, name, from, sort] = [listOf(address), address.search ?? "", address.from, address.sort];
  lists.set(key, {});
  try {
    const [result] = await Promise.all([callMatter("result", { search: name }), fetchChanges()]);
    const request = { ...get("search", name)?.request, ...result.presentation };
    const place = keepList(request, result);
    if (!from || key !== listOf(address)) {
      if (key !== listOf(place)) lists.delete(key);
      if (key === listOf(address)) go(place, { replace: true });
    } else if (key !== listOf(place)) {
      const order = sort === "newest" || sort === "oldest" ? sort : "relevance";
      lists.set(key, { request: { ...request, sort: order, offset: Math.max(0, Number(from) - 1) || 0 } });
      goOn({}, { replace: true, finalOnly: true });
    }
  } catch (error) {
    lists.set(key, { error: asProblem(error) });
  }
  redraw();
}

/** A matter opens at its last search, unless a form was saved in it since. */
export function showLastSearch() {
  const numbers = all("search").flatMap(({ key, value }) => (value.request ? Number(key[1].slice(1)) : []));
  const hasLaterForm = all("page").length && revisionOf(["page"]) > revisionOf(["search"]);
  if (!address.search && numbers.length && !hasLaterForm) go({ search: `S${Math.max(...numbers)}` }, { replace: true });
}
