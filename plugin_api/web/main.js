import { ask, byId, h } from "./dom.js";
import { showForm, startForm } from "./form.js";
import { drawChart } from "./grid.js";
import { drawRecord } from "./record.js";
import { drawResults } from "./results.js";
import { search } from "./search.js";
import { idsMarked, onChange, redraw, startAfresh, state, update } from "./state.js";
import { drawSuggestions, predictClasses } from "./suggestions.js";

const VIEWS = {
  search() {
    drawResults();
    drawSuggestions();
    if (state.result?.final) predictClasses();
  },
  chart: drawChart,
  record: drawRecord,
};

onChange((replaced) => {
  if (replaced) showForm();
  for (const tab of document.querySelectorAll("[data-view]")) {
    const current = tab.dataset.view === state.view;
    tab.setAttribute("aria-current", current && "page");
    byId(`${tab.dataset.view}-view`).hidden = !current;
  }
  // The button that changed the view may have gone with it.
  if (document.activeElement.closest("main[hidden]")) document.querySelector("[aria-current=page]").focus();
  byId("chart-count").textContent = idsMarked("relevant").length || "";
  byId("record-count").textContent = state.searches.length || "";
  VIEWS[state.view]();
});

for (const tab of document.querySelectorAll("[data-view]")) tab.onclick = () => update({ view: tab.dataset.view });

byId("new-matter").onclick = async () => {
  const warning = h("p", "This erases the claim, marks, chart and record from this browser. Export the chart first if you need it.");
  if (await ask("Start a new matter?", warning, "Erase and start")) startAfresh();
};
byId("form").elements.claim.onchange = predictClasses;

startForm(search);
redraw(true);
