// The titles of classes, asked for as they are first shown.

import { call } from "../server/api.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";

const CODE = /^[A-HY](\d\d([A-Z](\d{1,4}(\/\d{2,6})?)?)?)?$/;
const CODE_IN_TEXT = /\b[A-HY]\d\d[A-Z](\d{1,4}\/\d{2,6})?\b/g;
const SHORT_TITLE = 48;
const MOST_AT_ONCE = 1000;

/** @type {Map<string, string | null>} */
const titles = new Map();
/** @type {Set<string>} */
const wanted = new Set();
let hasScheme = false;

/** How often titles have arrived, for views that are kept between drawings. */
export let titlesFetched = 0;

export async function loadSections() {
  hasScheme = await call("classes", {}).then(
    () => true,
    () => false,
  );
}

/** Without the scheme, what lies below a subgroup is unknown, so its main group stands for it. @param {string} code */
export const searchable = (code) => (hasScheme ? code : code.replace(/\/\d+$/, "/00"));

/** @param {Api.Result["class_titles"]} known */
export function learnTitles(known) {
  for (const [code, title] of Object.entries(known)) titles.set(code, title);
}

async function fetchWanted() {
  const codes = [...wanted].slice(0, MOST_AT_ONCE);
  wanted.clear();
  for (const code of codes) titles.set(code, null);
  // A class is of use without its title, and other requests report any trouble with the server.
  const reply = await call("classes", { codes }, { background: true }).catch(() => null);
  for (const { code, title } of reply?.classes ?? []) titles.set(code, title);
  titlesFetched += 1;
  redraw();
}

/** @param {string} typed */
function titleOf(typed) {
  const code = typed.toUpperCase().replace(/\s|\/(EXACT|LOW)$/g, "");
  if (hasScheme && !titles.has(code) && CODE.test(code)) {
    if (!wanted.size) setTimeout(fetchWanted);
    wanted.add(code);
  }
  return titles.get(code);
}

/** @param {string} code */
export function classLabel(code, { title = titleOf(code), onlyTitled = false } = {}) {
  return (title || !onlyTitled) && h("span.class", { title }, h("code", code), title && [" ", h("span", title)]);
}

/**
 * A sentence, with the start of its title after each class that it names.
 * @param {string} sentence
 */
export function withTitles(sentence) {
  return sentence.replace(CODE_IN_TEXT, (code) => {
    const title = titleOf(code);
    if (!title) return code;
    return `${code} (${title.length > SHORT_TITLE ? `${title.slice(0, SHORT_TITLE).replace(/\W*\w*$/, "")}…` : title})`;
  });
}
