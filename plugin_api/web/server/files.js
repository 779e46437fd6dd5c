// Files that the user gives to the server, and gets from it.

import { call, send } from "./api.js";

/** Resolves to the chosen file, or to undefined. */
export function chooseFile(accept) {
  const input = Object.assign(document.createElement("input"), { type: "file", accept });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(input.files[0]);
    input.click();
  });
}

export function saveAs(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves the reply under the name that the server gives it. */
export async function download(route, body) {
  const reply = await send(route, body);
  const disposition = reply.headers.get("Content-Disposition");
  const encoded = disposition.match(/filename\*=utf-8''([^;]+)/i)?.[1];
  saveAs(await reply.blob(), encoded ? decodeURIComponent(encoded) : disposition.match(/filename="([^"]+)"/)[1]);
}

async function base64(blob) {
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(blob));
  return reader.result.split(",")[1] ?? "";
}

export const numbersIn = async (blob) => call("numbers", { file: await base64(blob) });
export const claimIn = async (file) => (await call("claim-text", { file: await base64(file), name: file.name })).text;
