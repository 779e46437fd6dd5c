// Who and what the matches come from. A click narrows the search to one value.

import { classLabel } from "../classes/titles.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { count } from "../ui/parts.js";
import { refine } from "./running.js";

const FACETS = { applicant: "Applicant", inventor: "Inventor", cpc: "Class", year: "Year", country: "Office" };

let opened = null;

export function facets(request, result) {
  const names = Object.keys(FACETS).filter((name) => result.facets?.[name]?.length);
  if (!names.length) return null;

  function toggle(name) {
    opened = opened === name ? null : name;
    redraw();
  }
  const tab = (name) =>
    h("button.chip", { type: "button", key: name, "aria-expanded": opened === name, onclick: () => toggle(name) }, FACETS[name]);
  function value({ value, count, query }) {
    const onclick = () => refine({ query: request.query ? `(${request.query}) AND ${query}` : query });
    return h("li", { key: value },
      h("button.facet", { type: "button", onclick }, opened === "cpc" ? classLabel(value) : h("span", value), " ", h("b", count.toLocaleString("en"))));
  }
  const isRanked = request.claim || request.patent || request.like?.length;
  return h("div.facets", { role: "group", "aria-label": "Narrow by", tabindex: -1 },
    h("div.tabs", h("small", "Narrow by"), names.map(tab)),
    names.includes(opened) && h("div.card",
      h("ul", result.facets[opened].map(value)),
      h("small", isRanked ? `Counted over the ${count(result.candidates, "best candidate")}.` : "Counted over all matches.")));
}
