// The search form.

import { editElements } from "../chart/elements.js";
import { classField } from "../classes/field.js";
import { fixedClaim } from "../matter/claim.js";
import { same } from "../matter/entries.js";
import { numbersIn, textFromFile } from "../server/files.js";
import { address } from "../ui/address.js";
import { h } from "../ui/dom.js";
import { button, checkbox, select, textField } from "../ui/parts.js";
import { chip, DEPTHS, hiddenConditions, SCORES } from "./conditions.js";
import { allFields, emptyForm, field, setFields } from "./fields.js";
import { keywordsField } from "./keywords.js";
import { hasDate, usesClaim, usesModel } from "./request.js";
import { search } from "./running.js";
import { changeDraft, hasClaim, subject } from "./subject.js";
import { subjectFields } from "./subject_fields.js";
import { showSyntax } from "./syntax.js";

/** @import { Attributes } from "../ui/dom.js" */
/** @import { FieldOptions } from "../ui/parts.js" */
/** @import { Options, TextName, TickName } from "./fields.js" */

const DATE = { placeholder: "YYYY-MM-DD" };

/** @param {keyof Options} name @returns {(value: unknown) => void} */
const setter = (name) => (value) => setFields({ [name]: value });
/** @param {string} label @param {TextName} name @param {FieldOptions} options */
const text = (label, name, options) => textField(label, field(name), setter(name), options);
/** @param {string} label @param {TickName} name @param {Attributes} [attributes] */
const tick = (label, name, attributes) => checkbox(label, field(name), setter(name), attributes);
/**
 * @template {"depth" | "score"} Name
 * @param {string} label @param {Name} name @param {Record<Options[Name], string>} options
 * @param {Attributes} attributes
 */
const menu = (label, name, options, attributes) =>
  h("div.field", h("label", h("span", label), select(options, field(name), setter(name), attributes)));

export function searchForm() {
  const elements = button("Edit elements", editElements, "link", { disabled: !hasClaim() });
  return h(
    "form.panel",
    { "aria-label": "Search", tabindex: -1, onsubmit, onkeydown },
    h(
      "div.fields",
      address.matter ? fixedClaim() : subjectFields(subject(), changeDraft, { tools: elements }),
      h(
        "div.with-tool",
        keywordsField(enterSearches),
        button("Syntax", showSyntax, "link"),
        hasClaim() && tick("Keywords alone, without the claim", "keywords_only"),
      ),
      classField(),
      h(
        "p.terms",
        { role: "group", "aria-label": "Further conditions", tabindex: -1 },
        hiddenConditions(allFields()).map((one) => chip(one, () => setFields(one.without))),
      ),
      moreOptions(),
    ),
    h(
      "div.submit",
      h("button.primary", { title: "Ctrl+Enter" }, hasClaim() && !usesClaim() ? "Search without the claim" : "Search"),
      !same(allFields(), emptyForm()) &&
        button("Clear", () => setFields(emptyForm()), "", { title: "Empties the keywords, classes and options" }),
    ),
  );
}

function moreOptions() {
  return h(
    "details.options",
    h("summary", "More options"),
    address.matter && [
      tick(subject().source === "patent" ? "Any date, and the patent's own family too" : "Any date", "any_date"),
      text("Another date, for this search", "own_date", { ...DATE, disabled: Boolean(field("any_date")) }),
    ],
    tick("Published art only", "published_only", { disabled: !hasDate() }),
    tick("Show every member of a family", "all_members"),
    menu("Reading", "depth", DEPTHS, { disabled: !usesClaim() }),
    menu("Relevance by", "score", SCORES, { disabled: !usesModel() }),
    text("Added to the store since", "added_since", DATE),
    h(
      "div.with-tool",
      text("Within these numbers", "within", {
        tag: "textarea.code",
        rows: 3,
        placeholder: "One a line, or with commas",
      }),
      button("Read from an export", withinFromFile, "link"),
    ),
  );
}

/**
 * The keys go to the list, except after Enter in a box: whoever goes on typing there must not mark documents.
 * @param {Event} event
 */
function onsubmit(event) {
  event.preventDefault();
  search({}, { focus: !document.activeElement?.matches("input, textarea") });
}

/** @param {KeyboardEvent} event */
function onkeydown(event) {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.defaultPrevented) onsubmit(event);
}

/**
 * The keywords have a box that grows with them, but Enter searches, as it does in a box of one line.
 * @param {KeyboardEvent} event
 */
function enterSearches(event) {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) onsubmit(event);
}

async function withinFromFile() {
  const numbers = await textFromFile(".txt,.csv,.tsv,.xls,.xlsx", numbersIn, field("within"));
  if (numbers) setFields({ within: numbers.join("\n") });
}
