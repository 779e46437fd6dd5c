// Finding classes by the words of their titles, and walking up and down the scheme.

import { classCodes } from "../search/fields.js";
import { call } from "../server/api.js";
import { asProblem, Problem } from "../server/problems.js";
import { ask } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { button, count, failure, textField } from "../ui/parts.js";
import { classLabel } from "./titles.js";

const MOST_FOUND = 40;
const TYPING_PAUSE_MS = 250;

/**
 * The subclass, which says what field it is, and then the nearest groups above.
 * @param {Api.PlacedClass["parents"]} parents
 */
function path(parents) {
  const subclass = parents.filter(({ code }) => code.length <= 4).at(-1);
  const groups = parents.filter(({ code }) => code.length > 4).slice(-2);
  return [subclass && `${subclass.code} ${subclass.title}`, ...groups.map(({ title }) => title)].join(" › ");
}

/**
 * `toggle` puts a code into the form, or takes it out.
 * @param {(code: string) => void} toggle
 */
export async function findClasses(toggle) {
  let words = "";
  let timer = 0;
  /** @type {Api.Body<"classes">} */
  let asked = {};
  /**
   * The classes found, or one class with its parents and children.
   * @type {Api.Reply<"classes"> | {around: Api.PlacedClass} | Problem | null}
   */
  let listing = null;

  /** @param {Api.Body<"classes">} request */
  async function load(request) {
    asked = request;
    const reply = await call("classes", request).catch(asProblem);
    if (asked === request)
      listing = request.codes && !(reply instanceof Problem) ? { around: reply.classes[0] } : reply;
    redraw();
  }
  function lookUp() {
    clearTimeout(timer);
    load(words.trim() ? { query: words, top: MOST_FOUND } : {});
  }
  /** @param {string} text */
  function type(text) {
    words = text;
    clearTimeout(timer);
    timer = setTimeout(lookUp, TYPING_PAUSE_MS);
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    lookUp();
  }

  /** @param {Pick<Api.PlacedClass, "code" | "title"> & Partial<Api.PlacedClass>} shown */
  function row({ code, title, parents = [] }, kind = "", depth = 0) {
    const used = classCodes().includes(code);
    return h(
      `li.class-row${kind}`,
      { key: code, style: { paddingLeft: `${8 + 14 * depth}px` } },
      h(
        "div",
        h("button.link", { type: "button", onclick: () => load({ codes: [code] }) }, classLabel(code, { title })),
        parents.length > 0 && h("small", path(parents)),
      ),
      button("Use", () => toggle(code), "toggle.relevant", { "aria-pressed": used, "aria-label": `Use ${code}` }),
    );
  }
  function list() {
    if (!listing) return h("div.skeleton");
    if (listing instanceof Problem) return failure(listing, () => load(asked));
    if ("around" in listing) {
      const { code, title, parents, children } = listing.around;
      const tree = [
        parents.map((parent, depth) => row(parent, ".above", depth)),
        row({ code, title }, ".current", parents.length),
        children.map((child) => row(child, ".below", parents.length + 1)),
      ];
      return [
        h("div.tools", button(words.trim() ? "‹ Back to the classes found" : "‹ All sections", lookUp, "link")),
        h("ul.rows", { "aria-label": `Around ${code}` }, tree),
        h("small", "A class also matches all that lies below it. Click one to see what that is."),
      ];
    }
    const { classes, total, partial } = listing;
    return [
      partial && classes.length > 0 && h("p.hint", "No class has all these words. These have the most."),
      h(
        "ul.rows",
        { "aria-label": "Classes found" },
        classes.map((found) => row(found)),
      ),
      !classes.length && h("p.hint", "No title has these words. Try fewer, or truncate one, as in cool*."),
      total > classes.length &&
        h("small", `The first ${classes.length} of ${count(total, "class", "classes")}. Add a word to narrow them.`),
    ];
  }

  lookUp();
  await ask(
    "Find classes",
    () => [
      textField("Words of a title, or a code", words, type, {
        autofocus: true,
        placeholder: "battery cooling",
        onkeydown,
      }),
      h("div.class-list", { tabindex: -1 }, list()),
    ],
    ["Done"],
    { wide: true },
  );
}
