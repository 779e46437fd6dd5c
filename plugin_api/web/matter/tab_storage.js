// What this tab alone keeps, so that a reload loses nothing. It never holds anything of a matter that it has left.

import { address } from "../ui/address.js";

/** @import { Options } from "../search/fields.js" */
/** @import { Subject } from "../search/subject.js" */
/** @import { UnsavedChange } from "./entries.js" */

const PREFIX = "claimrank.tab.";
const key = () => PREFIX + (address.matter ?? "new");

/**
 * `typed` holds the changes to the form, by the name of the search that it showed. `line` is the last hit that
 * had the focus.
 * @type {{unsaved?: UnsavedChange[], typed?: Record<string, Partial<Options>>, draft?: Subject, person?: string,
 *   line?: string}}
 */
export const tabStorage = JSON.parse(sessionStorage.getItem(key()) ?? "{}");
let isKept = true;

/** @param {typeof tabStorage} fields */
export function keepInTab(fields) {
  Object.assign(tabStorage, fields);
  for (const name of Object.keys(sessionStorage)) if (name.startsWith(PREFIX)) sessionStorage.removeItem(name);
  try {
    if (isKept) sessionStorage.setItem(key(), JSON.stringify(tabStorage));
  } catch {
    // The storage is full. The browser still warns before a reload would lose a change.
  }
}

/**
 * While this is off, the browser stores nothing of the matter.
 * @param {boolean} on
 */
export function useTabStorage(on) {
  if (on === isKept) return;
  isKept = on;
  keepInTab({});
}

keepInTab({});
