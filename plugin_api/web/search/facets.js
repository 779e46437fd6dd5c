// Who and what the matches come from. A click narrows the search to one value.

import { suggestions } from "../classes/suggestions.js";
import { classLabel } from "../classes/titles.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { button, count } from "../ui/parts.js";
import { languageName } from "./language.js";
import { refine } from "./running.js";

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

/** @type {string | null} */
let opened = null;

/** @param {string} name */
function toggle(name) {
  opened = opened === name ? null : name;
  redraw();
}

/** @param {Api.SearchRequest} request @param {Api.Result} result */
export function facets(request, result) {
  /** @param {string} name */
  const hasValues = (name) =>
    name === "suggested" ? result.claim || result.main_groups.length : result.facets?.[name]?.length;
  const names = Object.keys(FACETS).filter(hasValues);
  /** @param {string} name */
  const tab = (name) => button(FACETS[name], () => toggle(name), "chip", { "aria-expanded": opened === name });
  return (
    names.length > 0 &&
    h(
      "div.facets",
      { role: "group", "aria-label": "Narrow by", tabindex: -1 },
      h("div.tabs", h("small", "Narrow by"), names.map(tab)),
      opened &&
        names.includes(opened) &&
        h("div.card", opened === "suggested" ? suggestions(result) : values(opened, request, result)),
    )
  );
}

/** @param {string} name @param {Api.SearchRequest} request @param {Api.Result} result */
function values(name, request, result) {
  /** @param {NonNullable<Api.Result["facets"]>[string][number]} facet */
  function one(facet) {
    const onclick = () => refine({ query: request.query ? `(${request.query}) AND ${facet.query}` : facet.query });
    const value = name === "language" ? languageName(facet.value) : facet.value;
    const label = name === "cpc" ? classLabel(value) : h("span", { title: value }, value);
    return h(
      "li",
      { key: facet.value },
      h("button.facet", { type: "button", onclick }, label, " ", h("b", facet.count.toLocaleString("en"))),
    );
  }
  const sortsAllMatches = request.query && (request.sort ?? "relevance") !== "relevance";
  const isRanked = (request.claim || request.patent || request.like?.length) && !sortsAllMatches;
  return [
    h("ul", result.facets?.[name].map(one)),
    h(
      "small",
      isRanked ? `Counted over the ${count(result.candidates, "best candidate")}.` : "Counted over all matches.",
    ),
  ];
}
