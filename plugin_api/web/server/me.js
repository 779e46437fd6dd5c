// Who is signed in. What a person types in a tab is theirs, and never passes to whoever signs in there next.

import { keepInTab, tabStorage, useTabStorage } from "../matter/tab_storage.js";
import { redraw } from "../ui/drawing.js";
import { reloadPage } from "../ui/leaving.js";
import { call, isLockedOut, onNewKey } from "./api.js";

/** @type {Api.Reply<"me">} */
export const me = { name: tabStorage.person ?? null, has_people: false, colleagues: [], may_fetch: false };

/** The page then shows nothing of any matter. A shared key does not stand in for the tab's person. */
export const needsSignIn = () => isLockedOut || Boolean(tabStorage.person && !me.name);

/** It never resolves if the person has changed. Other requests report any trouble with the server. */
export async function loadMe() {
  Object.assign(me, await call("me", new Blob(["{}"]), { background: true }).catch(() => null));
  if (me.name && me.name !== (tabStorage.person ?? me.name)) {
    useTabStorage(false);
    reloadPage();
    await new Promise(() => {});
  }
  if (me.name) keepInTab({ person: me.name });
  redraw();
}

onNewKey(loadMe);
// With single sign-on, the person can change in another tab.
addEventListener("focus", loadMe);
