// Files that the user gives to the server, and gets from it.

import { attempt, confirmed } from "../ui/dialogs.js";
import { call, send } from "./api.js";

/**
 * Resolves to the chosen file, or to undefined.
 * @param {string} accept
 * @returns {Promise<File | undefined>}
 */
export function chooseFile(accept) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(input.files?.[0]);
    input.click();
  });
}

/** @param {Blob} blob @param {string} name */
export function saveAs(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Saves the reply under the name that the server gives it.
 * @template {Api.Route} R
 * @param {R} route @param {Api.Body<R>} body
 */
export async function download(route, body) {
  const reply = await send(route, body);
  const disposition = reply.headers.get("Content-Disposition") ?? "";
  const encoded = disposition.match(/filename\*=utf-8''([^;]+)/i)?.[1];
  const plain = disposition.match(/filename="([^"]+)"/)?.[1] ?? "";
  saveAs(await reply.blob(), encoded ? decodeURIComponent(encoded) : plain);
}

/** @param {Blob} blob */
async function base64(blob) {
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(blob));
  return `${reader.result}`.split(",")[1] ?? "";
}

/** @param {Blob} blob */
export const numbersIn = async (blob) => call("numbers", { file: await base64(blob) });
/** @param {File} file */
export const claimIn = async (file) => call("claim-text", { file: await base64(file), name: file.name });

/**
 * Lets the user choose a file to fill a box with. Resolves to what `read` gives, unless the box is to stay as it is.
 * @template Content
 * @param {string} accept @param {(file: File) => Promise<Content>} read @param {string} typed
 */
export async function textFromFile(accept, read, typed) {
  const file = await chooseFile(accept);
  const content = file && (await attempt(`${file.name} was not read`, () => read(file)));
  if (!content || !typed.trim()) return content;
  const effect = `The box will hold what was read from ${file.name}.`;
  return (await confirmed("Replace the text?", effect, "Replace")) ? content : undefined;
}
