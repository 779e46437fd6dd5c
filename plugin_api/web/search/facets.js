// Who and what the matches come from. A click narrows the search to one value.

import { suggestions } from "../classes/suggestions.js";
import { classLabel } from "../classes/titles.js";
import { callMatter } from "../matter/saving.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { button, select } from "../ui/parts.js";
import { languageName } from "./language.js";
import { narrow } from "./running.js";

/** @import { Child } from "../ui/dom.js" */

/** @typedef {NonNullable<Api.Result["facets"]>[string]} Values */

/** @type {Record<string, string>} */
const FACETS = {
  applicant: "Applicant",
  inventor: "Inventor",
  year: "Year",
  country: "Office",
  language: "Language",
  cpc: "Class",
  suggested: "Broader classes",
};

let opened = "";
/**
 * What a click on each value would give. A facet's own count differs: a claim's is over its candidates alone,
 * and a name also finds the longer names that hold it.
 * @type {Map<string, number[]>}
 */
const counted = new Map();

/** @param {string} name */
function open(name) {
  opened = name;
  redraw();
}

/** @param {string} condition */
function choose(condition) {
  opened = "";
  narrow(condition);
}

/** @param {Api.SearchRequest} request @param {Api.Result} result @param {Child} tools They share its line. */
export function facets(request, result, tools) {
  /** @param {string} name */
  const hasValues = (name) =>
    name === "suggested" ? result.claim || result.main_groups.length : result.facets?.[name]?.length;
  const names = Object.keys(FACETS).filter(hasValues);
  const chosen = names.includes(opened) ? opened : "";
  /** @param {string} name */
  const tab = (name) =>
    button(FACETS[name], () => open(chosen === name ? "" : name), "chip", { "aria-expanded": chosen === name });
  /** @type {Record<string, string>} */
  const menu = { "": "Narrow by…", ...Object.fromEntries(names.map((name) => [name, FACETS[name]])) };
  return h(
    "div.facets",
    { tabindex: -1 },
    // A narrow list has room only for the menu.
    names.length > 0 && [
      h("div.tabs", { role: "group", "aria-label": "Narrow by" }, h("small", "Narrow by"), names.map(tab)),
      select(menu, chosen, open, { "aria-label": "Narrow by" }),
    ],
    tools,
    chosen && h("div.card", chosen === "suggested" ? suggestions(result, choose) : values(chosen, request, result)),
  );
}

/** @param {string} search @param {Values} values */
function countsOf(search, values) {
  const keywords = values.map(({ query }) => query);
  const key = JSON.stringify([search, keywords]);
  if (!counted.has(key)) {
    counted.set(key, []);
    // The values are of use without their counts, and a click on one reports any trouble.
    callMatter("count", { search, keywords })
      .then((counts) => counted.set(key, counts))
      .then(redraw, () => {});
  }
  return counted.get(key) ?? [];
}

/** @param {string} name @param {Api.SearchRequest} request @param {Api.Result} result */
function values(name, request, result) {
  const values = result.facets?.[name] ?? [];
  const counts = result.final ? countsOf(result.search, values) : [];
  /** @param {Values[number]} facet @param {number} i */
  function one(facet, i) {
    const value = name === "language" ? languageName(facet.value) : facet.value;
    const label = name === "cpc" ? classLabel(value) : h("span", { title: value }, value);
    const onclick = () => choose(facet.query);
    return h(
      "li",
      { key: facet.value },
      h("button.facet", { type: "button", onclick }, label, " ", h("b", counts[i]?.toLocaleString("en"))),
    );
  }
  const isRanked = request.claim || request.patent || request.like?.length;
  return [
    h("ul", values.map(one)),
    h("small", isRanked && "The commonest among the best hits come first. ", "A click gives that many documents."),
  ];
}
