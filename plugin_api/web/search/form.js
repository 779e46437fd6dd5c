// The search form.

import { editElements } from "../chart/elements.js";
import { classField } from "../classes/field.js";
import { chooseFile, claimIn, numbersIn } from "../server/files.js";
import { attempt, confirmed } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { button, checkbox, segments, select, textField } from "../ui/parts.js";
import { field, hasClaim, MORE_OPTIONS, setFields, switchSource } from "./fields.js";
import { hasDate, usesClaim, usesModel } from "./request.js";
import { search } from "./running.js";
import { showSyntax } from "./syntax.js";

/** @import { Attributes } from "../ui/dom.js" */
/** @import { FieldOptions } from "../ui/parts.js" */
/** @import { Fields, TextName, TickName } from "./fields.js" */

const DEPTHS = {
  "": "Standard: the likeliest passages",
  exact: "Thorough: the hits shown, in full",
  exhaustive: "Exhaustive: every candidate, in full",
  no_rerank: "Quick: no model",
};
const SCORES = {
  "": "Combined score",
  label: "Share of relevant pieces",
  sigmoid: "Mean piece score",
  best: "Best piece",
};
const DATE = { placeholder: "YYYY-MM-DD" };

/** @param {keyof Fields} name @returns {(value: unknown) => void} */
const setter = (name) => (value) => setFields({ [name]: value });
/** @param {string} label @param {TextName} name @param {FieldOptions} options */
const text = (label, name, options) => textField(label, field(name), setter(name), options);
/** @param {string} label @param {TickName} name @param {Attributes} [attributes] */
const tick = (label, name, attributes) => checkbox(label, field(name), setter(name), attributes);
/**
 * @template {"depth" | "score"} Name
 * @param {string} label @param {Name} name @param {Record<Fields[Name], string>} options
 * @param {Attributes} attributes
 */
const menu = (label, name, options, attributes) =>
  h("div.field", h("label", h("span", label), select(options, field(name), setter(name), attributes)));

export function searchForm() {
  const byPatent = field("source") === "patent";
  return h(
    "form.panel",
    { "aria-label": "Search", tabindex: -1, onsubmit, onkeydown },
    h(
      "div.fields",
      segments("Search for", { claim: "Claim text", patent: "Patent number" }, field("source"), switchSource),
      h(
        "div.subject-field",
        byPatent
          ? text("Patent", "patent", {
              placeholder: "US 8,420,883 B2",
              hint: "A patent in the store. Its own family is left out.",
            })
          : text("Claim", "claim", {
              tag: "textarea",
              rows: 7,
              placeholder: "Paste a claim, a claim set or an invention disclosure.",
            }),
        h(
          "div.tools",
          !byPatent && button("Read from a file", claimFromFile, "link"),
          button("Edit elements", editElements, "link", { disabled: !hasClaim() }),
        ),
      ),
      h(
        "div.row",
        text("Before", "before", byPatent ? { placeholder: "Its filing date" } : DATE),
        text("Claim number", "claim_number", {
          placeholder: "First, or all",
          list: "claim-numbers",
          disabled: !hasClaim(),
        }),
        h("datalist", { id: "claim-numbers" }, h("option", { value: "all" }, "Every independent claim")),
      ),
      h(
        "div.with-tool",
        text("Keywords", "query", {
          tag: "textarea.code",
          rows: 1,
          placeholder: "(valve OR vent*) NEAR5 coolant",
          onkeydown: enterSearches,
        }),
        button("Syntax", showSyntax, "link"),
        hasClaim() && tick("Keywords alone, without the claim", "keywords_only"),
      ),
      classField(),
      moreOptions(),
    ),
    h(
      "div.submit",
      h("button.primary", { title: "Ctrl+Enter" }, hasClaim() && !usesClaim() ? "Search by keywords alone" : "Search"),
    ),
  );
}

function moreOptions() {
  const inUse = MORE_OPTIONS.filter(field).length;
  return h(
    "details.options",
    h("summary", "More options ", inUse > 0 && h("span.count", inUse)),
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

/** @param {Event} event */
function onsubmit(event) {
  event.preventDefault();
  search();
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

/** @param {TextName} name @param {string} accept @param {(file: File) => Promise<string>} read */
async function fillFromFile(name, accept, read) {
  const file = await chooseFile(accept);
  const content = file && (await attempt(`${file.name} was not read`, () => read(file)));
  if (!content) return;
  const mayReplace =
    !field(name).trim() ||
    (await confirmed("Replace the text?", `The box will hold what was read from ${file.name}.`, "Replace"));
  if (mayReplace) setFields({ [name]: content });
}

const claimFromFile = () => fillFromFile("claim", ".pdf,.docx,.txt", claimIn);
const withinFromFile = () =>
  fillFromFile("within", ".txt,.csv,.tsv,.xls,.xlsx", async (file) => (await numbersIn(file)).join("\n"));
