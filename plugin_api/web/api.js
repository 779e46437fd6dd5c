// Talking to this server. Everything travels in a POST body, so no claim reaches a URL or an access log.

import { ask, h } from "./dom.js";

const KEY = "claimrank.key";
let asking = null;

async function askForKey() {
  const input = h("input", { type: "password", required: true, autocomplete: "off", pattern: "\\s*[!-~]+\\s*" });
  const hint = h("small", "Ask whoever runs it. The key is kept until you close this tab.");
  const given = await ask("This server needs a key", h("label.field", h("span", "API key"), input, hint), "Continue");
  if (given) sessionStorage.setItem(KEY, input.value.trim());
  asking = null;
  return given;
}

async function send(route, body, signal) {
  const key = sessionStorage.getItem(KEY);
  const headers = { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) };
  const reply = await fetch(`v1/${route}`, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(lost);
  if (reply.status === 401 && (await (asking ??= askForKey()))) return send(route, body, signal);
  if (reply.ok) return reply;
  const problem = await reply.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered ${reply.status}. Try again in a moment.`);
}

function lost(error) {
  if (error?.name === "AbortError") throw error;
  throw new Error("The server does not answer. Check that claimrank serve is running; your work is kept here.");
}

export const post = async (route, body, signal) => (await send(route, body, signal)).json();

export async function* searchStream(request, signal) {
  const reply = await send("search/stream", request, signal);
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { value, done } = await reader.read().catch(lost);
    if (done) lost();
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const result of lines.map((line) => JSON.parse(line))) {
      if (result.detail) throw new Error(result.detail);
      yield result;
      if (result.final) return;
    }
  }
}

export async function download(route, body, name) {
  const href = URL.createObjectURL(await (await send(route, body)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function numbersIn(blob) {
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(blob));
  return post("numbers", { file: reader.result.split(",")[1] ?? "" });
}
