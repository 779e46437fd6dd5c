// A search's conditions as chips, each with an × that takes it out. The form and the list both show them.

import { withTitles } from "../classes/titles.js";
import { h } from "../ui/dom.js";
import { button, count } from "../ui/parts.js";
import { conditionInWords } from "./narrowing.js";

/** @import { Child } from "../ui/dom.js" */
/** @import { Options } from "./fields.js" */

/** @typedef {{label: string, without: Partial<Options>, parsed?: string}} Condition */

export const DEPTHS = {
  "": "Standard: the likeliest passages",
  exact: "Thorough: the hits shown, in full",
  exhaustive: "Exhaustive: every candidate, in full",
  no_rerank: "Quick: no model",
};
export const SCORES = {
  "": "Combined score",
  label: "Share of relevant passages",
  sigmoid: "Mean passage score",
  best: "Best passage",
};

/** @param {string[]} ids */
const named = (ids) => (ids.length > 2 ? count(ids.length, "document") : ids.join(" and "));

/** @param {unknown} applies @param {string} label @param {Partial<Options>} without @returns {Condition[]} */
const condition = (applies, label, without) => (applies ? [{ label, without }] : []);

/** Those that have no box in plain sight. @param {Options} options */
export function hiddenConditions(options) {
  const { narrowed, like, exclude, own_date, any_date, added_since, within, depth, score } = options;
  return [
    ...narrowed.flatMap((one) =>
      condition(true, conditionInWords(one), {
        narrowed: narrowed.filter((other) => other !== one),
        // They came with the walk to the family.
        ...(one.startsWith("family=") && { any_date: false, all_members: false }),
      }),
    ),
    ...condition(like.length, `Like ${named(like)}`, { like: [] }),
    ...condition(exclude.length, `Without ${named(exclude)}`, { exclude: [] }),
    ...condition(any_date, "Any date", { any_date: false }),
    ...condition(own_date && !any_date, `Before ${own_date}`, { own_date: "" }),
    ...condition(options.published_only, "Published art only", { published_only: false }),
    ...condition(options.all_members, "Every member of a family", { all_members: false }),
    ...condition(added_since, `Added since ${added_since}`, { added_since: "" }),
    ...condition(within.trim(), "Within a list of numbers", { within: "" }),
    ...condition(depth, DEPTHS[depth], { depth: "" }),
    ...condition(score, `By ${SCORES[score].toLowerCase()}`, { score: "" }),
  ];
}

/** @param {Options} options @param {string | null} parsed The keywords as the server read them. @returns {Condition[]} */
export function allConditions(options, parsed) {
  const { query, scheme, classes } = options;
  const inClasses = withTitles(`${scheme.toUpperCase()} ${classes.split(/ *[,;] */).join(" or ")}`);
  return [
    ...(query ? [{ label: query, without: { query: "" }, parsed: `Read as: ${parsed}` }] : []),
    ...condition(classes, inClasses, { classes: "" }),
    ...hiddenConditions(options),
  ];
}

/** @param {Pick<Condition, "label" | "parsed">} condition @param {(() => unknown) | false} [remove] @returns {Child} */
export function chip({ label, parsed }, remove) {
  return h(
    "span.condition",
    { key: label, title: parsed ?? label },
    h(parsed ? "code" : "span", label),
    remove && button("×", remove, "link", { "aria-label": `Remove: ${label}`, title: "Take this out" }),
  );
}
