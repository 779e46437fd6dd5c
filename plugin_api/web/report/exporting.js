// Exports. The server makes each from the saved matter alone.

import { matterChart } from "../chart/building.js";
import { saveAll } from "../matter/saving.js";
import { hasClaim } from "../search/subject.js";
import { download } from "../server/files.js";
import { address } from "../ui/address.js";
import { ask, attempt } from "../ui/dialogs.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";
import { announce, button, count } from "../ui/parts.js";

/** @typedef {Api.Body<"matters/export">["format"]} Format */

/** @type {Format | null} */
let underWay = null;

/** Asks what to do with the findings that have no cell in the chart. Null if there are none. */
async function fateOfUnplaced() {
  const findings = hasClaim() ? (await matterChart()).without_cell : [];
  if (!findings.length) return null;
  const answer = await ask(
    `${count(findings.length, "finding")} with no cell in the chart`,
    [
      h("p", "The element was reworded or split, or its claim or document is not charted. The matter keeps each."),
      h(
        "ul.rows",
        findings.map(([id, element]) => h("li", h("p", h("b", id), " ", element))),
      ),
    ],
    ["Cancel", "Leave them out", "Print them apart"],
  );
  return answer === "Print them apart" ? "print" : answer === "Leave them out" ? "leave-out" : "cancel";
}

/** @param {Format} format */
async function exportAs(format) {
  if (underWay) return;
  underWay = format;
  redraw();
  await attempt("Nothing was exported", async () => {
    await saveAll();
    const unplaced = format === "marks" || format === "searches" ? null : await fateOfUnplaced();
    if (unplaced === "cancel") return;
    await download("matters/export", { matter: address.matter ?? "", format, unplaced });
    announce("The file is in your downloads");
  });
  underWay = null;
  redraw();
}

/** @param {string} label @param {Format} format */
export function exportButton(label, format, kind = "") {
  return button(underWay === format ? "Preparing…" : label, () => exportAs(format), kind, {
    key: format,
    "aria-disabled": Boolean(underWay),
  });
}
