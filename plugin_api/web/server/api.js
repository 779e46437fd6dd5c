// Talking to this server. Claims, keywords and a matter's id travel in a POST body, so none reaches an access log.

import { ask } from "../ui/dialogs.js";
import { redraw } from "../ui/drawing.js";
import { failure, textField } from "../ui/parts.js";
import { Problem, refusal } from "./problems.js";

/** @typedef {{signal?: AbortSignal, background?: boolean}} CallOptions */

const KEY = "claimrank.key";
/** @type {Promise<boolean> | null} */
let asking = null;
let declined = false;

/** The server has refused the key, or wants one. */
export let isLockedOut = false;

/** @param {boolean} locked */
function noteLock(locked) {
  if (locked === isLockedOut) return;
  isLockedOut = locked;
  redraw();
}

/** @type {() => Promise<void>} */
let keyGiven = async () => {};
/** @param {typeof keyGiven} listener The calls that wait for a key go on once it has resolved. */
export const onNewKey = (listener) => (keyGiven = listener);

export const hasKey = () => Boolean(sessionStorage.getItem(KEY));
export const forgetKey = () => sessionStorage.removeItem(KEY);

/** Resolves to whether one was given. */
export async function askForKey({ wasWrong = false } = {}) {
  let key = "";
  const hint = "Your own key, or the server's. Ask whoever runs it. The key is kept until you close this tab.";
  const body = () => [
    wasWrong && failure({ message: "The server does not know the key that was given. It may have been replaced." }),
    textField("API key", key, (text) => (key = text), {
      type: "password",
      autofocus: true,
      required: true,
      pattern: "\\s*[!-~]+\\s*",
      hint,
    }),
  ];
  declined = (await ask("Sign in with a key", body, ["Cancel", "Continue"])) !== "Continue";
  if (!declined) sessionStorage.setItem(KEY, key.trim());
  asking = null;
  if (!declined) await keyGiven();
  return !declined;
}

/**
 * @template {Api.Route} R
 * @param {R} route @param {Api.Body<R> | Blob} body @param {CallOptions} [options]
 */
export const send = (route, body, options) =>
  request(route, body instanceof Blob ? body : JSON.stringify(body, wellFormed), options);

/** Only drawings are got so, since their paths name nothing but a publication. @param {string} path */
export const get = (path) => request(path, null, { background: true });

/**
 * A call in the `background` does not ask again for a key that the user would not give.
 * @param {string} path @param {string | Blob | null} body @param {CallOptions} [options]
 * @returns {Promise<Response>}
 */
async function request(path, body, { signal, background = false } = {}) {
  const key = sessionStorage.getItem(KEY);
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  const reply = await fetch(`v1/${path}`, { method: body ? "POST" : "GET", headers, body, signal }).catch(lost);
  if (key === sessionStorage.getItem(KEY) && reply.status < 500) noteLock(reply.status === 401);
  if (reply.ok) return reply;
  if (reply.status === 401) {
    // The server itself names its scheme. A proxy for single sign-on does not.
    if (!reply.headers.has("WWW-Authenticate"))
      throw new Problem("Your sign-in has run out. Reload the page.", { mayPass: true });
    const hasNewKey =
      key !== sessionStorage.getItem(KEY) ||
      (!(background && declined) && (await (asking ??= askForKey({ wasWrong: Boolean(key) }))));
    if (hasNewKey) return request(path, body, { signal, background });
  }
  throw refusal(reply.status, await reply.json().catch(() => ({})));
}

/**
 * Text copied from a PDF can hold half of a surrogate pair, which is no character and which the server refuses.
 * @param {string} _ @param {unknown} value
 */
const wellFormed = (_, value) => (typeof value === "string" ? value.toWellFormed() : value);

/** @param {unknown} [error] @returns {never} */
function lost(error) {
  if (error instanceof DOMException && error.name === "AbortError") throw error;
  throw new Problem("The server does not answer. Check that claimrank serve is running.", { mayPass: true });
}

/**
 * @template {Api.Route} R
 * @param {R} route @param {Api.Body<R> | Blob} body @param {CallOptions} [options]
 * @returns {Promise<Api.Reply<R>>}
 */
export const call = async (route, body, options) => (await send(route, body, options)).json().catch(lost);

/**
 * The results of a search as they arrive, up to the final one.
 * @param {Api.Body<"matters/search/stream">} body @param {AbortSignal} signal
 * @returns {AsyncGenerator<Api.Result>}
 */
export async function* streamSearch(body, signal) {
  const reply = await send("matters/search/stream", body, { signal });
  if (!reply.body) lost();
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(lost);
    if (done) lost();
    const lines = (rest + value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines) {
      /** @type {Api.Result | Api.Refusal} */
      const result = JSON.parse(line);
      if ("detail" in result) throw refusal(503, result);
      yield result;
      if (result.final) return;
    }
  }
}
