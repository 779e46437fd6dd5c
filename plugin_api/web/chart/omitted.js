// What a disclosure says that is in none of its chart's rows.

import { h } from "../ui/dom.js";
import { button, count } from "../ui/parts.js";

/** @param {string[] | undefined} texts @param {(text: string) => void} putBack */
export function omittedList(texts, putBack) {
  if (!texts?.length) return null;
  /** @param {string} text */
  const row = (text) =>
    h(
      "li",
      { key: text },
      h("div", h("p.prose", text)),
      button("Put back", () => putBack(text), "link"),
    );
  return h(
    "details.notice.plain.omitted",
    { key: "omitted", open: true },
    h("summary", `${count(texts.length, "line")} left out of the rows, but searched`),
    h("ul.rows", texts.map(row)),
  );
}
