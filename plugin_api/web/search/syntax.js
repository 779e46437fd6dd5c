// A reminder of the keyword language.

import { ask } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";

const EXAMPLES = {
  "(valve OR vent) AND coolant NOT air": "Words match as written: sensor does not find sensors",
  '"cold plate"': "A phrase",
  "cool*  colo?r  polymeri#e": "Any letters; one or none; exactly one",
  "valve NEAR5 inlet": "Within five words, in either order. ADJ5 keeps the order",
  "ti=pump  ab=pump  clm=pump  ta=pump": "In the title, abstract, claims, or title and abstract",
  'pa="acme motors"  in=smith': "Applicant; inventor",
  "cpc=H01M10/60  cpc=H01M10/60/exact": "A class with those below it; that class alone",
  "pd<2012  cc=US,EP  kind=B1  lang=de": "Publication date; office; kind code; language",
  "pn=US8420883  family=US8420883": "A publication; its family",
  "cites=US8420883  citedby=US8420883": "The documents that cite it; those that it cites",
  "S1 AND S2 NOT S3": "Earlier searches of this matter",
};

export function showSyntax() {
  /** @param {[string, string]} entry */
  const row = ([example, meaning]) => h("tr", h("td", h("code", example.replaceAll("  ", "\n"))), h("td", meaning));
  return ask("Keyword syntax", h("table.listing.syntax", h("tbody", Object.entries(EXAMPLES).map(row))), ["Close"], {
    wide: true,
  });
}
