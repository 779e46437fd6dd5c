// A document's text as the reader sets it, and the passage that the user has selected in it.

import { classLabel } from "../classes/titles.js";
import { h, unlessChanged } from "../ui/dom.js";
import { marked } from "../ui/parts.js";

/** All between two spaces, or one character of a script that has none. */
const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]+/gu;

/**
 * `relevant` holds the pieces that the model labelled relevant, and `current` is the one that the user went to.
 * @param {Api.FullText} text @param {number[]} relevant @param {number | null} [current]
 */
export function fullText(text, relevant, current) {
  const classes = text.cpc.length ? text.cpc : text.ipc;
  return [
    unlessChanged(text, [current], () => sections(text, relevant, current)),
    classes.length > 0 &&
      h(
        "section.classes-of",
        h("h3", "Classes"),
        h(
          "ul.classes",
          classes.map((code) => h("li", classLabel(code))),
        ),
      ),
  ];
}

/**
 * A heading is cited by the paragraph under it, whose place begins with the heading's words.
 * @param {Api.Span[]} spans
 */
const isHeading = ([{ text, location }]) => location.startsWith(`${text.replace(/[:.]+$/, "")}, `);

/** @param {Api.FullText} text @param {number[]} relevant @param {number | null} [current] */
function sections({ abstract, claims, description, matches }, relevant, current) {
  const words = new Set(matches);
  /** @type {Api.Span[][]} */
  const paragraphs = [];
  for (const span of description) {
    if (span.opens_paragraph || !paragraphs.length) paragraphs.push([]);
    paragraphs.at(-1)?.push(span);
  }
  /** @param {Api.Span} span */
  function part(span) {
    const kinds = `${relevant.includes(span.piece) ? ".relevant-piece" : ""}${span.piece === current ? ".current" : ""}`;
    return [
      h(
        `span.piece${kinds}`,
        { "data-piece": span.piece },
        unlessChanged(span, [], () => marked(span.text, words)),
      ),
      " ",
    ];
  }
  /** @param {Api.Span[]} spans */
  function paragraph(spans) {
    const [{ number, location }] = spans;
    // Where no number is printed, the margin has the count or the page that a citation gives.
    const margin = number
      ? `[${number}]`
      : location
          .match(/(paragraph|page) \d+$/)?.[0]
          .replace("paragraph", "¶")
          .replace("page", "p.");
    return isHeading(spans)
      ? h("h4", { "data-place": location }, spans.map(part))
      : h("p", { "data-number": margin, "data-place": location }, spans.map(part));
  }
  /** @param {string} text @param {string} place */
  const plain = (text, place) => h("p", { "data-place": place }, marked(text, words));
  /** @param {string} text */
  const claim = (text) => plain(text, `Claim ${text.match(/^\s*(\d+)/)?.[1] ?? ""}`.trim());
  const parts = {
    Abstract: abstract ? [plain(abstract, "Abstract")] : [],
    Description: paragraphs.map(paragraph),
    Claims: claims.map(claim),
  };
  const shown = Object.entries(parts)
    .filter(([, nodes]) => nodes.length)
    .map(([name, nodes]) => h("section", h("h3", name), nodes));
  return shown.length
    ? shown
    : [h("p.hint", "The store has only this document's title. Index its full text to read it here.")];
}

/**
 * Null if nothing of the text is selected.
 * @param {Element | null} [article]
 * @returns {Api.Values["citation"] | null}
 */
export function selectedPassage(article) {
  const selection = getSelection();
  if (!selection || selection.isCollapsed || !article) return null;
  const range = selection.getRangeAt(0);
  const touched = [...article.querySelectorAll("[data-place]")].filter((paragraph) => range.intersectsNode(paragraph));
  const parts = touched
    .map((paragraph) => ({ place: paragraph.getAttribute("data-place"), text: within(range, paragraph) }))
    .filter(({ text }) => text);
  if (!parts.length) return null;
  return {
    location: [...new Set([parts[0].place, parts.at(-1)?.place])].join("–"),
    passage: parts.map(({ text }) => text).join("\n"),
  };
}

/**
 * In whole words, since a quotation cannot start or end inside one.
 * @param {Range} range @param {Element} paragraph
 */
function within(range, paragraph) {
  const text = paragraph.textContent ?? "";
  /** @param {Node} node @param {number} offset */
  function place(node, offset) {
    const before = new Range();
    before.setStart(paragraph, 0);
    before.setEnd(node, offset);
    return before.toString().length;
  }
  const start = paragraph.contains(range.startContainer) ? place(range.startContainer, range.startOffset) : 0;
  const end = paragraph.contains(range.endContainer) ? place(range.endContainer, range.endOffset) : text.length;
  const touched = [...text.matchAll(WORD)].filter(({ 0: word, index }) => index < end && index + word.length > start);
  const last = touched.at(-1);
  return last && start < end ? text.slice(touched[0].index, last.index + last[0].length) : "";
}
