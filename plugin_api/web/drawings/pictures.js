// Getting drawing sheets. They need the key, which an image's address cannot carry, so each is fetched and kept.

import { get } from "../server/api.js";
import { asProblem, Problem } from "../server/problems.js";
import { h } from "../ui/dom.js";
import { redraw } from "../ui/drawing.js";

/** @typedef {{url: string, ratio: number}} Picture */

const MOST_KEPT = 200;
/** A browser has six connections to a server, and the searches need theirs. */
const THUMBNAILS_AT_ONCE = 2;

/** By their paths, the last used last. Null while one is on its way. @type {Map<string, Picture | Problem | null>} */
const pictures = new Map();
/** @type {string[]} */
const waiting = [];
let underWay = 0;

/** How often pictures have arrived, for views that are kept between drawings. */
export let picturesLoaded = 0;

/** @param {string} id */
const pathOf = (id) => `patents/${encodeURIComponent(id)}/drawings`;

/** The text is of use without them, and its request reports any trouble. @param {string} id @returns {Promise<Api.Sheet[]>} */
export const sheetsOf = (id) =>
  get(pathOf(id)).then(
    async (reply) => (await reply.json()).sheets,
    () => [],
  );

/** @param {string} path */
async function load(path) {
  try {
    const url = URL.createObjectURL(await (await get(path)).blob());
    const image = Object.assign(new Image(), { src: url });
    await image.decode();
    pictures.set(path, { url, ratio: image.naturalWidth / image.naturalHeight });
  } catch (error) {
    pictures.set(path, asProblem(error));
  }
  for (const old of [...pictures.keys()].slice(0, -MOST_KEPT)) forget(old);
  picturesLoaded += 1;
  redraw();
}

/** @param {string} path */
function forget(path) {
  const picture = pictures.get(path);
  if (picture && "url" in picture) URL.revokeObjectURL(picture.url);
  pictures.delete(path);
}

async function loadWaiting() {
  underWay += 1;
  for (let path; (path = waiting.shift());) await load(path);
  underWay -= 1;
}

/** @param {string} path @param {(path: string) => void} ask */
function kept(path, ask) {
  const picture = pictures.get(path);
  pictures.delete(path);
  pictures.set(path, picture ?? null);
  if (picture === undefined) ask(path);
  return picture;
}

/** @param {string} id @param {number} number */
export const sheetPicture = (id, number) => kept(`${pathOf(id)}/${number}`, load);

export function retryPictures() {
  for (const [path, picture] of pictures) if (picture instanceof Problem) forget(path);
  picturesLoaded += 1;
  redraw();
}

/** @param {string} id @param {number} number */
export function thumbnail(id, number) {
  const picture = kept(`${pathOf(id)}/${number}?size=thumbnail`, (path) => {
    waiting.push(path);
    if (underWay < THUMBNAILS_AT_ONCE) loadWaiting();
  });
  return picture && "url" in picture && h("img", { src: picture.url, alt: `Drawing sheet ${number}` });
}
