// Where a searcher goes on from a document: its citations, its family, its like, its classes, and other sites.

import { classLabel, searchable } from "../classes/titles.js";
import { h } from "../ui/dom.js";
import { button } from "../ui/parts.js";
import { joinKeywords } from "./narrowing.js";
import { searchedClaim } from "./request.js";
import { searchFor } from "./running.js";

/** @param {Api.SearchRequest | Promise<Api.SearchRequest>} request */
function walk(request) {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  return searchFor(request);
}

/** @param {Api.Document} document */
export function walks({ id }) {
  const number = /^[A-Z0-9]+$/.test(id) ? id : `"${id.replaceAll('"', " ")}"`;
  /** @param {string} relation */
  const query = (relation) => joinKeywords("", [`${relation}=${number}`]);
  /** @param {string} label @param {string} title @param {Api.SearchRequest} request */
  const one = (label, title, request) => button(label, () => walk(request), "link", { title });
  return [
    one("Cites", `The documents that ${id} cites`, { query: query("citedby") }),
    one("Cited by", `The documents that cite ${id}`, { query: query("cites") }),
    one("Family", "Every publication of its family, of any date", {
      query: query("family"),
      collapse: false,
      any_date: true,
    }),
    one("More like this", `The documents nearest to ${id}`, { like: [id] }),
  ];
}

/** A click searches that class, by the matter's claim if it has one. @param {Pick<Api.Hit, "cpc" | "ipc">} document */
export function classWalks(document) {
  const scheme = document.cpc.length ? "cpc" : "ipc";
  /** @param {string} code */
  function one(code) {
    const onclick = () => walk(searchedClaim().then((claim) => ({ ...claim, [scheme]: [searchable(code)] })));
    return h("li", h("button.link", { type: "button", onclick }, classLabel(code)));
  }
  return document[scheme].length > 0 && h("ul.classes", { "aria-label": "Search a class" }, document[scheme].map(one));
}

/** @param {Pick<Api.Document, "links">} document */
export function outsideLinks({ links }) {
  /** @param {string} name @param {string} href */
  const link = (name, href) =>
    h("a.outside", { href, target: "_blank", rel: "noreferrer", title: `Open it at ${name}, in a new tab` }, name);
  return links && [link("Espacenet", links.espacenet), link("Google Patents", links.google_patents)];
}
