// Who is signed in.

import { redraw } from "../ui/drawing.js";
import { call } from "./api.js";

/** @type {Api.Reply<"me">} */
export const me = { name: null, has_people: false, colleagues: [] };

/** Other requests report any trouble with the server. */
export async function loadMe() {
  Object.assign(me, await call("me", new Blob(["{}"]), { background: true }).catch(() => null));
  redraw();
}
