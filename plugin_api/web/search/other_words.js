// Other wordings of a keyword that the store uses. A tick adds one to the keywords with OR, and nothing else does.

import { idsMarked } from "../matter/marks.js";
import { call } from "../server/api.js";
import { asProblem, Problem } from "../server/problems.js";
import { ask } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { button, checkbox, count, failure, notice, textField } from "../ui/parts.js";
import { field, setFields } from "./fields.js";
import { MOST_LIKED, search } from "./running.js";

/** @import { Keyword } from "./keywords.js" */

/** @param {Keyword} keyword */
export async function offerOtherWords({ word, start, end, isAlternative }) {
  const typed = field("query");
  const relevant = idsMarked("relevant").slice(-MOST_LIKED);
  /** @type {Set<string>} */
  const ticked = new Set();
  let [phrase, fromMarked] = [word.replaceAll('"', ""), false];
  /** @type {Api.Reply<"terms"> | Problem | null} */
  let found = null;
  let asking = new AbortController();

  async function lookUp() {
    asking.abort();
    const { signal } = (asking = new AbortController());
    found = null;
    redraw();
    const reply = await call("terms", { phrase, like: fromMarked ? relevant : [] }, { signal }).catch(asProblem);
    if (!signal.aborted) found = reply;
    redraw();
  }
  /** @param {string} query @param {boolean} on */
  function tick(query, on) {
    ticked[on ? "add" : "delete"](query);
    const either = [word, ...ticked].join(" OR ");
    setFields({
      query: typed.slice(0, start) + (ticked.size && !isAlternative ? `(${either})` : either) + typed.slice(end),
    });
  }
  /** @param {Api.Reply<"terms">["terms"][number]} term */
  const row = ({ term, query, count: records }) =>
    h(
      "li",
      { key: query },
      checkbox(term, ticked.has(query), (on) => tick(query, on)),
      h("small", { title: `In ${count(records, "document")} of the store` }, records.toLocaleString("en")),
    );
  function list() {
    if (!found) return h("div.skeleton");
    if (found instanceof Problem) return failure(found, lookUp);
    return [
      found.warnings.map((warning) => notice(warning)),
      found.terms.length
        ? h("ul.wordings-found", found.terms.map(row))
        : h("p.hint", "No other wording was found. Try a longer or a shorter phrase."),
    ];
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    lookUp();
  }
  const body = () => [
    h(
      "div.look-up",
      textField("Word or phrase", phrase, (text) => (phrase = text), { onkeydown }),
      button("Look up", lookUp),
    ),
    relevant.length > 0 &&
      checkbox(`Draw on the ${count(relevant.length, "document")} marked relevant`, fromMarked, (on) => {
        fromMarked = on;
        lookUp();
      }),
    h("div.offered", { tabindex: -1 }, list()),
    h("p.hint", "Tick those that mean the same to you. The number is how many of the store's documents have each."),
    h("p.terms", h("code", field("query"))),
  ];
  lookUp();
  const answer = await ask(`Other words for ${word}`, body, ["Cancel", "Done", "Search"], { wide: true });
  asking.abort();
  if (answer === "Cancel") setFields({ query: typed });
  if (answer === "Search") await search();
}
