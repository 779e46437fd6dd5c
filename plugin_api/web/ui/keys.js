// Commands of a single key. They never fire while the user types.

/** @typedef {Record<string, (event: KeyboardEvent) => unknown>} Keys */

/**
 * A key is named in lower case. A command that gives false leaves the key to the browser.
 * @param {() => unknown} isActive @param {Keys} keys
 */
export function onKeys(isActive, keys) {
  addEventListener("keydown", (event) => {
    const key = `${event.key}`.toLowerCase();
    const isTyping = event.target instanceof Element && event.target.matches("textarea, select, input:read-write");
    const isChord = event.metaKey || ((event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph"));
    if (isChord || event.defaultPrevented || (isTyping && key !== "escape") || !Object.hasOwn(keys, key)) return;
    if (isActive() && keys[key](event) !== false) event.preventDefault();
  });
}

export const topDialog = () => [...document.querySelectorAll("dialog[open]")].at(-1) ?? null;
