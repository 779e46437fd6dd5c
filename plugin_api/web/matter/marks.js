// The user's marks on documents: relevant or seen, and X, Y or A.

import { h } from "../ui/dom.js";
import { button } from "../ui/parts.js";
import { all, get, set } from "./entries.js";

export const CATEGORIES = {
  X: "particularly relevant if taken alone",
  Y: "particularly relevant if combined with another document",
  A: "background",
};

export const markOf = (id) => get("mark", id)?.mark;
export const idsMarked = (mark) =>
  all("mark")
    .filter(({ value }) => value.mark === mark)
    .map(({ key }) => key[1]);

/** A document that is no longer relevant keeps its category and findings, in case it is marked again. */
export function setMark({ id, title, family }, mark) {
  const earlier = get("mark", id);
  const relatives = family?.map((member) => member.id) ?? earlier?.family ?? [];
  set(["mark", id], mark && { mark, family: relatives, title: title ?? earlier?.title ?? "" });
}

export function categoryButtons(document) {
  const given = markOf(document.id) === "relevant" && get("category", document.id);
  function toggle(category) {
    set(["category", document.id], category === given ? null : category);
    if (markOf(document.id) !== "relevant") setMark(document, "relevant");
  }
  const one = ([category, meaning]) =>
    button(category, () => toggle(category), "category", {
      title: `${category}: ${meaning}`,
      "aria-pressed": category === given,
    });
  return h(
    "div.categories",
    { role: "group", "aria-label": `Category of ${document.id}` },
    Object.entries(CATEGORIES).map(one),
  );
}

export function markButtons(document) {
  const given = markOf(document.id);
  const toggle = (label, mark) =>
    button(label, () => setMark(document, mark === given ? null : mark), `toggle.${mark}`, {
      "aria-pressed": mark === given,
    });
  return h("div.marks", toggle("Relevant", "relevant"), categoryButtons(document), toggle("Seen", "seen"));
}
