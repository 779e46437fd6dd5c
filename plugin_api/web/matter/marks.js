// The user's marks on documents: relevant or seen, and a category.

import { h } from "../ui/dom.js";
import { button } from "../ui/parts.js";
import { all, get, isSuggested, set } from "./entries.js";
import { undoable } from "./undoing.js";

/** @typedef {Api.Values["mark"]["mark"]} Mark */
/** @typedef {Api.Values["category"]} Category */

/** @type {Record<Category, string>} */
export const CATEGORIES = {
  X: "particularly relevant if taken alone",
  Y: "particularly relevant if combined with another document",
  A: "background",
  P: "published between the priority date and the filing date",
  E: "filed earlier, but published later",
};

/** @param {string} id */
export const markOf = (id) => get("mark", id)?.mark;
/** @param {Mark} mark */
export const idsMarked = (mark) =>
  all("mark")
    .filter(({ value }) => value.mark === mark)
    .map(({ key }) => key[1]);

/**
 * A document that is no longer relevant keeps its category and findings, in case it is marked again.
 * The server fills in the title and the relatives, where this view does not know them.
 * @param {Api.Document} document @param {Mark | null} mark
 */
export function setMark({ id, title, family }, mark) {
  const news = mark ? all("new").filter(({ value }) => value.id === id) : [];
  function change() {
    for (const { key } of news) set(key, null);
    set(["mark", id], mark && { mark, family: family?.map((member) => member.id), title });
  }
  if (markOf(id) === "relevant" && mark !== "relevant") undoable(`${id} is taken out. Its findings are kept.`, change);
  else if (!mark || news.length) undoable(`${id} is ${mark ? `marked ${mark}` : "no longer marked"}.`, change);
  else change();
}

/** The mark that an assistant suggested is confirmed, and not removed. @param {Api.Document} document @param {Mark} mark */
export const toggleMark = (document, mark) =>
  setMark(document, markOf(document.id) === mark && !isSuggested("mark", document.id) ? null : mark);

/** @param {string} id */
const categoryOf = (id) => markOf(id) === "relevant" && get("category", id);

/** @param {Api.Document} document @param {Category} category */
export function toggleCategory(document, category) {
  const given = !isSuggested("category", document.id) && categoryOf(document.id);
  if (markOf(document.id) !== "relevant" || isSuggested("mark", document.id)) setMark(document, "relevant");
  const change = () => set(["category", document.id], category === given ? null : category);
  if (given) undoable(`${document.id} is no longer in category ${given}.`, change);
  else change();
}

/** @param {Api.Document} document */
export function categoryButtons(document) {
  const given = categoryOf(document.id);
  /** @param {Category} category */
  const one = (category) =>
    button(category, () => toggleCategory(document, category), "category", {
      title: `${category}: ${CATEGORIES[category]}`,
      "aria-pressed": category === given,
    });
  return h(
    "div.categories",
    { role: "group", "aria-label": `Category of ${document.id}` },
    /** @type {Category[]} */ (Object.keys(CATEGORIES)).map(one),
  );
}

/** @param {Api.Document} document */
export function markButtons(document) {
  const given = markOf(document.id);
  /** @param {string} label @param {Mark} mark */
  const toggle = (label, mark) =>
    button(label, () => toggleMark(document, mark), `toggle.${mark}`, {
      "aria-pressed": mark === given,
      title: `Key: ${label[0]}`,
    });
  return h("div.marks", toggle("Relevant", "relevant"), categoryButtons(document), toggle("Seen", "seen"));
}

/** For a line of the list. @param {Api.Document} document */
export function smallMarkButtons(document) {
  const given = markOf(document.id);
  /** @param {string} sign @param {string} name @param {Mark} mark */
  const toggle = (sign, name, mark) =>
    button(sign, () => toggleMark(document, mark), `icon.${mark}`, {
      key: mark,
      "aria-label": name,
      "aria-pressed": mark === given,
      title: `${name} (${name[0]})`,
    });
  const star = categoryOf(document.id) || (given === "relevant" ? "★" : "☆");
  return h("div.small-marks", toggle("✓", "Seen", "seen"), toggle(star, "Relevant", "relevant"));
}
