// One hit: its dates, its scores, its best passage, and where in the description the relevant pieces lie.

import { artBadge, button, h, marked } from "./dom.js";
import { openReader } from "./reader.js";
import { markOf, setMark } from "./state.js";
import { strip } from "./strip.js";

export function hitCard(hit, result) {
  const [passage] = hit.passages;
  const open = (piece) => openReader(hit.id, { hit, piece });
  const key = (name) => ({ "data-key": `${name} ${hit.id}` });
  const toggle = (label, mark) =>
    button(label, () => setMark(hit.id, markOf(hit.id) === mark ? null : mark, hit.family.map(({ id }) => id)), `toggle.${mark}`, {
      ...key(mark),
      "aria-pressed": markOf(hit.id) === mark,
    });
  return h(`li.hit.${markOf(hit.id) ?? "unmarked"}`,
    h("span.rank", hit.rank),
    h("div.body",
      h("h3", button(hit.title || hit.id, () => open(), "link", key("title"))),
      h("p.identity", h("b", hit.id), artBadge(hit), citedBadge(hit.cited), h("span", hit.applicants.join("; "))),
      dates(hit),
      passage &&
        h("blockquote",
          button(passage.location, () => open(passage.piece), "link.location", key("passage")), " ",
          marked(passage.excerpt, passage.matches)),
      notes(hit),
      h("div.foot",
        hit.pieces.scored > 0 && strip(hit, open),
        h("div.marks", toggle("Relevant", "relevant"), toggle("Seen", "seen")))),
    scores(hit, result));
}

function citedBadge(cited) {
  if (!cited) return null;
  const by = ["examiner", "applicant"].includes(cited.by) ? ` by ${cited.by}` : "";
  return h("span.badge", `already cited${by}${cited.category ? ` (${cited.category})` : ""}`);
}

function dates({ published, filed, priority, family }) {
  const item = (name, value) => value && h("div", h("dt", name), h("dd", value));
  const member = ({ id, art }) => (art && art !== "published" ? `${id} (${art})` : id);
  return h("dl.dates",
    item("Published", published ?? "unknown"), item("Filed", filed), item("Priority", priority),
    item("Family", family.map(member).join(", ")));
}

function notes({ art, art_note, published_as, note }) {
  return [(art !== "published" || published_as) && art_note, note].map((text) => text && h("p.note", text));
}

function scores({ score, scores, pieces, note }, { model }) {
  const item = (name, value, title) => h("div", { title }, h("dt", name), h("dd", value));
  if (!pieces.scored) {
    return h("dl.scores.unread", item(note?.startsWith("Not assessed") ? "Not assessed" : "Not read", "–",
      model ? "Placed by its words and abstract" : "Placed by its words"));
  }
  const estimate = pieces.scored < pieces.total;
  return h("dl.scores",
    item("Score", score.toFixed(score < 0.1 ? 3 : 2), "Orders the hits"),
    item("Relevant pieces", `${estimate ? "≈" : ""}${Math.round(scores.label * 100)}%`,
      "The share of pieces labelled relevant (Freunek and Bodmer 2021, equation 1)"),
    item("Best piece", `${estimate ? "≥" : ""}${scores.best.toFixed(2)}`, "The highest score of a single piece"),
    item("Pieces read", `${pieces.scored}/${pieces.total}`));
}
