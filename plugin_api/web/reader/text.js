// A document's text as the reader sets it, and the passage that the user has selected in it.

import { FIGURE, sheetOf } from "../drawings/viewer.js";
import { h, unlessChanged } from "../ui/dom.js";
import { marked, withoutStars } from "../ui/marking.js";

/** @typedef {(text: string) => import("../ui/dom.js").Child} Setter */

/** All between two spaces, or one character of a script that has none. */
const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]+/gu;

/** The names of those that it has. @param {Api.FullText} text */
export function sectionsOf({ abstract: own, borrowed_abstract, description, claims }) {
  const abstract = own || borrowed_abstract;
  return Object.entries({ Abstract: abstract, Description: description, Claims: claims }).flatMap(([name, part]) =>
    part.length ? name : [],
  );
}

/**
 * `relevant` holds the pieces that the model labelled relevant, and `current` is the one that the user went to.
 * @param {Api.FullText} text @param {number[]} relevant @param {number | null | undefined} current
 * @param {Api.Sheet[] | undefined} sheets @param {(figure: string) => void} onFigure
 */
export function fullText(text, relevant, current, sheets = [], onFigure) {
  /** A figure whose sheet is known becomes a link. A button would stop a selection. @type {Setter} */
  function set(words) {
    if (!sheets.length) return marked(words, text.marks);
    return words.split(FIGURE).map((part, i) => {
      const figure = part.match(/\d.*/)?.[0].toUpperCase() ?? "";
      if (i % 2 === 0 || !sheetOf(sheets, figure)) return marked(part, text.marks);
      /** @param {KeyboardEvent} event */
      const onkeydown = ({ key }) => void (key === "Enter" && onFigure(figure));
      return h(
        "a.figure",
        { role: "link", tabindex: 0, "data-figure": figure, onclick: () => onFigure(figure), onkeydown },
        part,
      );
    });
  }
  return unlessChanged(text, [current, `${relevant}`], () => h("div.text", sections(text, relevant, current, set)));
}

/**
 * A heading is cited by the paragraph under it, whose place begins with the heading's words.
 * @param {Api.Span[]} spans
 */
const isHeading = ([{ text, location }]) => location.startsWith(`${withoutStars(text).replace(/[:.]+$/, "")}, `);

/** @param {Api.FullText} text @param {number[]} relevant @param {number | null | undefined} current @param {Setter} set */
function sections(text, relevant, current, set) {
  const { abstract, abstract_from, claims, description } = text;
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
        unlessChanged(span, [], () => set(isHeading([span]) ? withoutStars(span.text) : span.text)),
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
  const plain = (text, place) => h("p", { "data-place": place }, set(text));
  /** @param {string} text */
  const claim = (text) => plain(text, `Claim ${text.match(/^\s*(\d+)/)?.[1] ?? ""}`.trim());
  // A relative's abstract has no place to be cited by, since it is no evidence of what this publication says.
  const borrowed = [
    h("p.note", `The abstract below is that of ${abstract_from}, a relative. It cannot be cited for this publication.`),
    h("p", set(text.borrowed_abstract)),
  ];
  /** @type {Record<string, import("../ui/dom.js").Child>} */
  const parts = {
    Abstract: [abstract && plain(abstract, "Abstract"), abstract_from && borrowed],
    Description: paragraphs.map(paragraph),
    Claims: claims.map(claim),
  };
  const shown = sectionsOf(text).map((name) => h("section", { "data-section": name }, h("h3", name), parts[name]));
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
