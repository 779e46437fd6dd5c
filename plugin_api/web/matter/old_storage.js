// The matter that an earlier release kept in this browser. It is erased only once it is safe elsewhere.

import { saveAs } from "../server/files.js";
import { attempt, confirmed } from "../ui/dialogs.js";
import { redraw } from "../ui/drawing.js";
import { button, notice } from "../ui/parts.js";
import { openSaved } from "./actions.js";

const KEY = "claimrank.matter";

const content = () => new Blob([localStorage.getItem(KEY) ?? ""], { type: "application/json" });

function erase() {
  localStorage.removeItem(KEY);
  redraw();
}

const moveToServer = () => attempt("The matter was not moved", () => openSaved(content(), erase));

async function moveToFile() {
  saveAs(content(), "matter-from-browser.json");
  // A page cannot see whether a download was kept.
  const check = "Check that matter-from-browser.json is in your downloads. “Open from a file”, under Matter, opens it.";
  if (await confirmed("Erase it from this browser?", check, "I have the file: erase")) erase();
}

export function moveOffer() {
  return (
    Object.hasOwn(localStorage, KEY) &&
    notice(
      "This browser still holds a matter from an earlier claimrank, unencrypted. Matters now live on the server.",
      button("Move it to the server", moveToServer, "primary"),
      button("Move it to a file", moveToFile),
    )
  );
}
