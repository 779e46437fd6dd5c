// Exports. The server makes each from the saved matter alone.

import { matterId, saveAll } from "../matter/saving.js";
import { claimBelongsHere } from "../search/claim_change.js";
import { download } from "../server/files.js";
import { attempt } from "../ui/dialogs.js";
import { redraw } from "../ui/drawing.js";
import { announce, button } from "../ui/parts.js";

/** @typedef {Api.Body<"matters/export">["format"]} Format */

/** @type {Format | null} */
let underWay = null;

/** @param {Format} format */
async function exportAs(format) {
  if (underWay || !(await claimBelongsHere())) return;
  underWay = format;
  redraw();
  await attempt("Nothing was exported", async () => {
    await saveAll();
    await download("matters/export", { matter: await matterId(), format });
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
