// The box for keywords: a fault is shown where it stands, and each word can be clicked for other wordings.

import { byId, h } from "../ui/dom.js";
import { drawNow } from "../ui/drawing.js";
import { button, capitalised, textField } from "../ui/parts.js";
import { field, setFields } from "./fields.js";
import { offerOtherWords } from "./other_words.js";
import { latest } from "./running.js";

/** @typedef {{word: string, start: number, end: number, isAlternative: boolean}} Keyword */

const MOST_SHOWN = 24;
const TOKEN = /([\w,.]+\s*[=<>]+\s*)?("[^"]*"|[()]|[^\s()"]+)/g;
const TEXT_FIELD = /^((ti|ab|clm|desc|tac?|title|abstract|claims|description|text),?)+\s*=\s*$/i;
/** As in `ti all "battery pump"`. */
const RELATION = /^(all|any|within)$/i;
const OPERATOR = /^(and|or|not|andnot|(near|adj)\/?\d*|s\d+|prox\/.*|\.\w.*\.|[&|]+)$/i;

/** The words and phrases that are searched in the text. Where it is in doubt, one is left out. @param {string} query */
function keywordsIn(query) {
  const tokens = [...query.matchAll(TOKEN)];
  const inText = [true];
  /** @param {RegExpExecArray | undefined} token */
  const isOr = (token) => token?.[0].toUpperCase() === "OR";
  /** @param {RegExpExecArray | undefined} token */
  const endsAlternative = (token) => !token || isOr(token) || /[()]$/.test(token[0]);
  return tokens.flatMap(({ 0: whole, 1: prefix, 2: word, index }, i) => {
    const isText = prefix ? TEXT_FIELD.test(prefix) : inText.at(-1) !== false;
    if (word === "(") inText.push(isText);
    if (word === ")") inText.pop();
    if (
      !isText ||
      word.startsWith("-") ||
      tokens.slice(Math.max(i - 1, 0), i + 2).some(([near]) => RELATION.test(near)) ||
      OPERATOR.test(word) ||
      !/^("[^"]*\p{L}[^"]*"|[\p{L}\p{N}*?#$-]*\p{L}[\p{L}\p{N}*?#$-]*)$/u.test(word)
    )
      return [];
    const sides = [tokens[i - 1], tokens[i + 1]];
    const isAlternative = !prefix && sides.some(isOr) && sides.every(endsAlternative);
    return { word, start: index + whole.length - word.length, end: index + whole.length, isAlternative };
  });
}

/** What the server found wrong with the keywords, for as long as the box holds them. */
export function keywordFault() {
  const { form, error } = latest ?? {};
  const found = error?.message.match(/^Keywords, character (\d+) \(.*?▶.*?\): (.*)$/s);
  if (!form || !found || form.query !== field("query")) return null;
  // The server counts whole characters, in the keywords as they were sent.
  const characters = [...form.query.trim()];
  const place = Math.max(0, Number(found[1]) - (form.narrowed.length ? 2 : 1));
  const before = characters.slice(0, place).join("");
  const [, fault = "", after = ""] = /^([()"]|[^\s()]*)(.*)$/s.exec(characters.slice(place).join("")) ?? [];
  function select() {
    drawNow();
    const [box, start] = [byId("keywords"), (form?.query.search(/\S/) ?? 0) + before.length];
    box?.focus();
    if (box instanceof HTMLTextAreaElement) box.setSelectionRange(start, start);
  }
  return { before, fault, after, cause: capitalised(found[2]), select };
}

/** @param {(event: KeyboardEvent) => void} onkeydown */
export function keywordsField(onkeydown) {
  const [query, fault] = [field("query"), keywordFault()];
  const keywords = keywordsIn(query).slice(0, MOST_SHOWN);
  /** @param {Keyword} keyword */
  const one = (keyword) =>
    button(keyword.word, () => offerOtherWords(keyword), "chip", { "aria-label": `Other words for ${keyword.word}` });
  return [
    textField("Keywords", query, (text) => setFields({ query: text }), {
      tag: "textarea.code",
      id: "keywords",
      rows: 1,
      placeholder: "(valve OR vent*) NEAR5 coolant",
      "aria-invalid": Boolean(fault),
      onkeydown,
    }),
    fault
      ? h(
          "div.notice.error.fault",
          { role: "alert" },
          h("code", fault.before, h("mark", fault.fault || " "), fault.after),
          h("p", fault.cause),
        )
      : keywords.length > 0 && h("div.keywords", h("small", "Other words for"), keywords.map(one)),
  ];
}
