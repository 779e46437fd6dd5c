// What this tab alone keeps about its matter, so that a reload loses nothing.

import { address } from "../ui/address.js";

/** @import { Fields } from "../search/fields.js" */
/** @import { UnsavedChange } from "./entries.js" */

/** @param {string | null} matter */
const keyOf = (matter) => `claimrank.tab.${matter ?? "new"}`;

let key = keyOf(address.matter);
/** @type {{unsaved?: UnsavedChange[], options?: Partial<Fields>}} */
export const tabStorage = JSON.parse(sessionStorage.getItem(key) ?? "{}");

/** @param {typeof tabStorage} fields */
export function keepInTab(fields) {
  Object.assign(tabStorage, fields);
  sessionStorage.removeItem(key);
  key = keyOf(address.matter);
  try {
    sessionStorage.setItem(key, JSON.stringify(tabStorage));
  } catch {
    // The storage is full. The browser still warns before a reload would lose a change.
  }
}

export const clearTabStorage = () => sessionStorage.removeItem(key);
