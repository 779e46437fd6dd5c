// Where a searcher goes on from a document: its citations, its family, its like, and its drawings.

import { h } from "../ui/dom.js";
import { button } from "../ui/parts.js";
import { searchFor } from "./running.js";

/**
 * `leave` closes whatever the buttons stand in.
 * @param {Api.Document} document @param {() => unknown} [leave]
 */
export function walks({ id }, leave = () => {}) {
  const number = /^[A-Z0-9]+$/.test(id) ? id : `"${id.replaceAll('"', " ")}"`;
  /** @param {string} label @param {string} title @param {Api.SearchRequest} request */
  function walk(label, title, request) {
    async function start() {
      await leave();
      await searchFor(request);
    }
    return button(label, start, "link", { title });
  }
  return [
    walk("Cites", `The documents that ${id} cites`, { query: `citedby=${number}` }),
    walk("Cited by", `The documents that cite ${id}`, { query: `cites=${number}` }),
    walk("Family", "Every publication of its family, of any date", {
      query: `family=${number}`,
      collapse: false,
      any_date: true,
    }),
    walk("More like this", `The documents nearest to ${id}`, { like: [id] }),
  ];
}

/** @param {Pick<Api.Document, "links">} document */
export function drawingLinks({ links }) {
  /** @param {string} name @param {string} href */
  const link = (name, href) =>
    h("a.outside", { href, target: "_blank", rel: "noreferrer", title: `Drawings at ${name}, in a new tab` }, name);
  return (
    links && h("span.tools.drawings", link("Espacenet", links.espacenet), link("Google Patents", links.google_patents))
  );
}
