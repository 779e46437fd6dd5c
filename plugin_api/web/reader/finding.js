// Going from match to match in the text: of what is typed into the find box, of one concept, or of all.

import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { colourOf } from "../ui/marking.js";
import { announce, iconButton } from "../ui/parts.js";
import { isInSight, scrollTextTo, setParagraph } from "./place.js";
import { article, focusText } from "./reading.js";

/** @import { EventOn } from "../ui/dom.js" */
/** @import { Reading } from "./reading.js" */

const MOST_FOUND = 5000;

/** It stays in the box from one document to the next. */
let typed = "";
/** @type {number | null} */
let concept = null;
/** @type {Range[] | null} */
let matches = null;
let reached = -1;

export function forgetMatches() {
  [concept, matches, reached] = [null, null, -1];
  CSS.highlights.clear();
}

/** @param {Reading} reading */
export function countConcepts(reading) {
  reading.counts = reading.text?.concepts.map((_, index) => marksOf(index).length);
  if (typed) currentMatches();
  redraw();
}

/** @param {number | null} concept */
function marksOf(concept) {
  return [
    ...(article()?.querySelectorAll(concept === null ? "mark[data-concept]" : `mark[data-concept="${concept}"]`) ?? []),
  ].filter((mark) => mark.closest(".text"));
}

/** A match may run across marks and lines. Case does not count, and * is any letters. */
function typedMatches() {
  const text = article()?.querySelector(".text");
  if (!text) return [];
  const pattern = new RegExp(
    typed
      .trim()
      .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
      .replace(/(?<=\p{L})\\\*/gu, "\\p{L}*")
      .replace(/\s+/g, "\\s+"),
    "giu",
  );
  const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
  let passed = 0;
  /** Offsets must come in order. @param {number} offset @returns {[Node, number]} */
  function place(offset) {
    const length = () => walker.currentNode.nodeValue?.length ?? 0;
    while (passed + length() <= offset) {
      const before = length();
      if (!walker.nextNode()) break;
      passed += before;
    }
    return [walker.currentNode, offset - passed];
  }
  return [...(text.textContent ?? "").matchAll(pattern)].slice(0, MOST_FOUND).map(({ 0: found, index }) => {
    const range = new Range();
    range.setStart(...place(index));
    range.setEnd(...place(index + found.length));
    return range;
  });
}

function currentMatches() {
  if (matches) return matches;
  const isTyped = concept === null && Boolean(typed.trim());
  /** @param {Element} mark */
  function around(mark) {
    const range = new Range();
    range.selectNodeContents(mark);
    return range;
  }
  matches = isTyped ? typedMatches() : marksOf(concept).map(around);
  if (isTyped) CSS.highlights.set("found", new Highlight(...matches));
  return matches;
}

/** From where the user has scrolled to, if the last match is out of sight. @param {Reading} reading @param {number} step */
export function stepThroughMatches(reading, step) {
  const all = currentMatches();
  redraw();
  if (!all.length) return announce("No match");
  const top = article()?.getBoundingClientRect().top ?? 0;
  const firstBelow = all.findIndex((match) => match.getBoundingClientRect().top >= top);
  const next = all[reached] && isInSight(all[reached]) ? reached + step : Math.max(firstBelow, 0) + Math.min(step, 0);
  reached = (all.length + next) % all.length;
  CSS.highlights.set("reached", new Highlight(all[reached]));
  scrollTextTo(all[reached], 0.35);
  setParagraph(reading, all[reached].startContainer.parentElement?.closest("p[data-place]"));
  announce(`Match ${reached + 1} of ${all.length}: ${all[reached]}`);
}

/** @param {Reading} reading */
export function findBox(reading) {
  /** @param {EventOn<HTMLInputElement>} event */
  function oninput({ target }) {
    typed = target.value;
    forgetMatches();
    if (typed.trim()) stepThroughMatches(reading, 1);
    else redraw();
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "Enter") stepThroughMatches(reading, event.shiftKey ? -1 : 1);
    else if (event.key === "Escape") focusText();
    else return;
    event.preventDefault();
  }
  /** @param {EventOn<HTMLInputElement>} event */
  const selectAll = ({ target }) => target.select();
  const total = matches?.length === MOST_FOUND ? `${MOST_FOUND}+` : matches?.length;
  return h(
    "div.find",
    { role: "search" },
    h("input", {
      id: "find",
      value: typed,
      onfocus: selectAll,
      oninput,
      onkeydown,
      placeholder: "Find",
      "aria-label": "Find in the text",
      autocomplete: "off",
    }),
    h("small", matches && (total ? (reached < 0 ? total : `${reached + 1} of ${total}`) : "None")),
    iconButton("‹", "Previous match", () => stepThroughMatches(reading, -1), { hotkey: "Shift+N" }),
    iconButton("›", "Next match", () => stepThroughMatches(reading, 1), { hotkey: "N" }),
  );
}

/** Each concept in its colour, with how often the text has it. @param {Reading} reading */
export function legend(reading) {
  /** @param {string} label @param {number} index */
  function one(label, index) {
    function onclick() {
      if (concept !== index) forgetMatches();
      concept = index;
      stepThroughMatches(reading, 1);
    }
    const count = reading.counts?.[index];
    return h(
      `button.concept.${colourOf(index)}`,
      {
        type: "button",
        key: index,
        onclick,
        title: label,
        disabled: count === 0,
        "aria-pressed": concept === index,
        "data-repeats": true,
      },
      h("span", label),
      " ",
      h("b", count),
    );
  }
  return h("div.legend", { role: "group", "aria-label": "Concepts" }, reading.text?.concepts.map(one));
}
