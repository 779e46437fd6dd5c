// A document's full text, in a drawer over the page.

import { post } from "./api.js";
import { artBadge, button, byId, failure, fill, h, marked } from "./dom.js";
import { state } from "./state.js";
import { strip } from "./strip.js";

const drawer = byId("reader");
drawer.onclick = (event) => event.target === drawer && drawer.close();

/** Opens at `piece`, if one is given. `hit` adds the model's scores; `claim` is the text whose words are marked. */
export async function openReader(id, { hit, piece, claim = state.result?.claim?.text } = {}) {
  const title = h("h2", { id: "reader-title" }, hit?.title || id);
  const body = h("article", { tabindex: 0, "aria-label": "Full text" }, h("p.hint", "Loading the text…"));
  const scores = new Map(hit?.strip);
  const relevant = [...scores].filter(([, p]) => p > 0.5).map(([index]) => index);

  function goTo(index) {
    piece = index;
    for (const node of body.querySelectorAll("[data-piece]")) node.classList.toggle("current", node.dataset.piece === `${index}`);
    body.querySelector(".current")?.scrollIntoView({ block: "start" });
  }
  const next = () => goTo(relevant.find((index) => index > (piece ?? -1)) ?? relevant[0]);

  fill(drawer, h("div",
    h("header",
      h("div.heading", h("div", title, h("p.identity", h("b", id), hit && artBadge(hit))), button("Close", () => drawer.close())),
      scores.size > 0 && h("div.foot", strip(hit, goTo), relevant.length > 0 && button("Next relevant piece", next))),
    body));
  if (!drawer.open) drawer.showModal();
  try {
    const text = await post("text", { id, claim, query: hit && state.result?.query });
    title.textContent = text.title || id;
    fill(body, sections(text, scores));
    body.focus();
    if (piece != null) goTo(piece);
  } catch (error) {
    fill(body, failure(error, () => openReader(id, { hit, piece, claim })));
  }
}

function sections({ abstract, claims, description, matches }, scores) {
  const paragraphs = [];
  for (const { piece, number, text, opens_paragraph } of description) {
    if (opens_paragraph || !paragraphs.length) paragraphs.push(h("p", number && h("span.number", `[${number}] `)));
    const kind = scores.get(piece) > 0.5 ? "span.relevant-piece" : "span";
    paragraphs.at(-1).append(h(kind, { "data-piece": piece }, marked(text, matches)), " ");
  }
  const plain = (texts) => texts.filter(Boolean).map((text) => h("p", marked(text, matches)));
  const parts = Object.entries({ Abstract: plain([abstract]), Description: paragraphs, Claims: plain(claims) });
  const shown = parts.filter(([, nodes]) => nodes.length).map(([name, nodes]) => h("section", h("h3", name), nodes));
  return shown.length ? shown : h("p.hint", "The store has only this document's title. Index its full text to read it here.");
}
