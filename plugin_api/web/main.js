// Starting the page, and the frame around its views.

import { chartView, openChart } from "./chart/view.js";
import { loadSections } from "./classes/titles.js";
import { historyView } from "./history/view.js";
import { newHits } from "./history/watch.js";
import { startNewMatter } from "./matter/actions.js";
import { all, get } from "./matter/entries.js";
import { idsMarked } from "./matter/marks.js";
import { signedIn, signInView } from "./matter/members.js";
import { matterName } from "./matter/naming.js";
import { moveOffer } from "./matter/old_storage.js";
import { connection, loadMatter, savingState } from "./matter/saving.js";
import { missingMatter, savingTroubles } from "./matter/troubles.js";
import { matterView } from "./matter/view.js";
import { readerPane } from "./reader/reader.js";
import { reportView } from "./report/view.js";
import { searchForm } from "./search/form.js";
import { results } from "./search/results.js";
import { showLastSearch } from "./search/shown.js";
import { loadMe, needsSignIn } from "./server/me.js";
import { address, go } from "./ui/address.js";
import "./ui/clicks.js";
import { byId, h, render } from "./ui/dom.js";
import { onRedraw, redraw } from "./ui/drawing.js";
import { announce, button } from "./ui/parts.js";
import { undoBar } from "./ui/undo.js";

/** @import { Child } from "./ui/dom.js" */

/** @type {Record<string, () => Child>} */
const VIEWS = {
  search: () => h("main.search-view", { tabindex: -1 }, searchForm(), results(), readerPane()),
  history: historyView,
  chart: chartView,
  report: reportView,
  matter: matterView,
};

let ready = false;
const isOpen = () => !connection.missing && !needsSignIn();
const currentView = () => (Object.hasOwn(VIEWS, address.view) ? address.view : "search");

/** @param {string} view @param {string} label @param {Child} [badges] */
function tab(view, label, badges, onclick = () => go({ view })) {
  return h(
    "button",
    { type: "button", key: view, "aria-current": view === currentView() && "page", onclick },
    label,
    badges,
  );
}

function masthead() {
  /** @param {number} number */
  const badge = (number) => number > 0 && h("span.count", number);
  const unread = newHits().length;
  return h(
    "header.masthead",
    h("h1", h("img", { src: "web/icon.svg", alt: "", width: 26, height: 26 }), "claimrank"),
    isOpen() &&
      h(
        "nav",
        { "aria-label": "Views" },
        tab("search", "Search"),
        tab("history", "History ", [
          badge(all("search").length),
          " ",
          unread > 0 && h("span.count.new", `${unread} new`),
        ]),
        tab("chart", "Chart ", badge(idsMarked("relevant").length), openChart),
        tab("report", "Report"),
        tab("matter", "Matter"),
      ),
    h(
      "p.matter-name",
      h("b", ready && isOpen() && (address.matter ? matterName() : "Draft")),
      h("small", { id: "saving" }, savingState()),
    ),
    button("New matter", startNewMatter),
    !needsSignIn() && signedIn(),
  );
}

function view() {
  if (needsSignIn()) return signInView();
  if (connection.missing) return missingMatter();
  return ready ? VIEWS[currentView()]() : h("main.sheet", { key: "opening" }, h("div.skeleton"));
}

onRedraw(() => {
  document.title = [isOpen() && get("name"), "claimrank"].filter(Boolean).join(" · ");
  render(
    byId("page"),
    masthead(),
    h("div.banners", isOpen() && savingTroubles(), moveOffer()),
    view(),
    isOpen() && undoBar(null),
  );
  if (!isOpen()) announce("");
  document.body.classList.toggle("locked", needsSignIn());
});

redraw();
// A server that needs a key asks for it now, and not in the middle of the user's typing.
await loadMe();
await Promise.all([loadMatter(), loadSections()]);
showLastSearch();
ready = true;
redraw();
