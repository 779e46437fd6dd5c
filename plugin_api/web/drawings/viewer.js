// A document's drawing sheets, one at a time, to zoom, turn and cite.

import { Problem } from "../server/problems.js";
import { h } from "../ui/dom.js";
import { drawNow, redraw } from "../ui/drawing.js";
import { button, failure, iconButton, select } from "../ui/parts.js";
import { retryPictures, sheetPicture, thumbnail } from "./pictures.js";

/** @import { Keys } from "../ui/keys.js" */

/**
 * `turn` is in degrees, clockwise. `figure` is the one that the user came for.
 * @typedef {{id: string, sheets: Api.Sheet[], number: number, turn: 0 | 90 | 180 | 270, zoom: number, figure?: string}} Viewer
 */

export const FIGURE = /(\bFIG(?:URE)?S?\.?\s?\d+[A-Z]?\b)/i;
const ZOOM_STEP = 1.5;
const MOST_ZOOM = 12;
const THUMBNAILS = 7;

/** "FIG. 3" also leads to 3A, and "FIG. 7B" to 7. @param {Api.Sheet[]} sheets @param {string} figure */
export function sheetOf(sheets, figure) {
  const having = (/** @type {string} */ name) => sheets.find(({ figures }) => figures.includes(name));
  return having(figure) ?? having(`${figure}A`) ?? having(figure.replace(/[A-Z]$/, ""));
}

/** @param {Viewer} viewer @param {string} figure */
export function showFigure(viewer, figure) {
  const sheet = sheetOf(viewer.sheets, figure);
  // A citation names the figure only if the sheet's own label does.
  if (sheet) showSheet(viewer, sheet.number, sheet.figures.includes(figure) ? figure : undefined);
}

/** @param {Viewer} viewer @param {number} number @param {string} [figure] */
function showSheet(viewer, number, figure) {
  if (viewer.sheets[number - 1]) Object.assign(viewer, { number, figure, zoom: 1 });
  redraw();
}

/** @param {Viewer} viewer */
function turn(viewer) {
  Object.assign(viewer, { turn: (viewer.turn + 90) % 360 });
  redraw();
}

/** What is under the pointer, or else in the middle, stays there. @param {Viewer} viewer @param {number} factor @param {MouseEvent} [at] */
function zoom(viewer, factor, at) {
  const [stage, paper] = [".stage", ".paper"].map((part) => document.querySelector(`.drawings ${part}`));
  if (!stage || !paper) return;
  const [frame, before] = [stage.getBoundingClientRect(), paper.getBoundingClientRect()];
  const [x, y] = at ? [at.clientX, at.clientY] : [frame.x + frame.width / 2, frame.y + frame.height / 2];
  viewer.zoom = Math.min(MOST_ZOOM, Math.max(1, viewer.zoom * factor));
  drawNow();
  const after = paper.getBoundingClientRect();
  const grown = after.width / before.width;
  stage.scrollBy(after.x + (x - before.x) * grown - x, after.y + (y - before.y) * grown - y);
}

/** @param {() => Viewer | undefined} current @returns {Keys} */
export function drawingKeys(current) {
  /** @param {(viewer: Viewer) => void} command */
  const key = (command) => () => {
    const viewer = current();
    return viewer ? command(viewer) : false;
  };
  const zoomIn = key((viewer) => zoom(viewer, ZOOM_STEP));
  return {
    arrowright: key((viewer) => showSheet(viewer, viewer.number + 1)),
    arrowleft: key((viewer) => showSheet(viewer, viewer.number - 1)),
    t: key(turn),
    "+": zoomIn,
    "=": zoomIn,
    "-": key((viewer) => zoom(viewer, 1 / ZOOM_STEP)),
  };
}

/** @param {string[]} figures */
const named = (figures) => (figures.length ? `FIG${figures.length > 1 ? "S" : ""}. ${figures.join(", ")}` : "");

/** @param {Viewer} viewer @param {(citation: Api.Values["citation"]) => void} onCite */
export function viewer(viewer, onCite) {
  const { id, sheets, number, figure } = viewer;
  const location = named(figure ? [figure] : sheets[number - 1].figures) || `Drawing sheet ${number}`;
  /** @param {Api.Sheet} sheet */
  const caption = (sheet) => [
    sheet.number,
    [`${sheet.number} of ${sheets.length}`, named(sheet.figures)].filter(Boolean).join(" · "),
  ];
  /** @param {Api.Sheet} sheet */
  function small(sheet) {
    const attributes = { "aria-label": `Sheet ${sheet.number}`, "aria-current": sheet.number === number };
    const onclick = () => showSheet(viewer, sheet.number);
    return h("button", { type: "button", key: sheet.number, onclick, ...attributes }, thumbnail(id, sheet.number));
  }
  const first = Math.max(0, Math.min(number - 1 - (THUMBNAILS >> 1), sheets.length - THUMBNAILS));
  return h(
    "aside.drawings",
    { "aria-label": "Drawings", tabindex: -1 },
    h(
      "div.icons",
      iconButton("‹", "Previous sheet", () => showSheet(viewer, number - 1), { hotkey: "←", disabled: number === 1 }),
      select(Object.fromEntries(sheets.map(caption)), `${number}`, (chosen) => showSheet(viewer, Number(chosen)), {
        "aria-label": "Sheet",
      }),
      iconButton("›", "Next sheet", () => showSheet(viewer, number + 1), { hotkey: "→", disabled: !sheets[number] }),
      iconButton("−", "Zoom out", () => zoom(viewer, 1 / ZOOM_STEP), { hotkey: "−", disabled: viewer.zoom === 1 }),
      iconButton("+", "Zoom in", () => zoom(viewer, ZOOM_STEP), { hotkey: "+" }),
      iconButton("↻", "Turn", () => turn(viewer), { hotkey: "T" }),
    ),
    stage(viewer),
    h("div.filmstrip", sheets.slice(first, first + THUMBNAILS).map(small)),
    h(
      "div.heading",
      h("small", "Shown, not searched"),
      button(
        "Cite this sheet",
        () => onCite({ location, passage: "", source: "drawing", sheet: number, turn: viewer.turn }),
        "toggle",
      ),
    ),
  );
}

/** @param {Viewer} viewer */
function stage(viewer) {
  const { id, number, sheets } = viewer;
  const picture = sheetPicture(id, number);
  if (picture instanceof Problem) return h("div.stage", failure(picture, retryPictures));
  if (!picture) return h("div.stage", h("p.hint", "Loading the sheet…"));
  if (sheets[number]) sheetPicture(id, number + 1);
  const isSideways = viewer.turn % 180 > 0;
  const ratio = isSideways ? 1 / picture.ratio : picture.ratio;
  /** @param {PointerEvent & {currentTarget: Element}} event */
  function onpointermove({ buttons, pointerType, movementX, movementY, currentTarget }) {
    if (buttons === 1 && pointerType === "mouse") currentTarget.scrollBy(-movementX, -movementY);
  }
  /** @param {WheelEvent} event */
  function onwheel(event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoom(viewer, ZOOM_STEP ** (-event.deltaY / 100), event);
  }
  /** @param {MouseEvent} event */
  const ondblclick = (event) => zoom(viewer, viewer.zoom > 1 ? 0 : 3, event);
  return h(
    "div.stage",
    { onpointermove, onwheel, ondblclick },
    h(
      "div.paper",
      { style: { aspectRatio: ratio, width: `calc(${viewer.zoom} * min(100cqw, 100cqh * ${ratio}))` } },
      h("img", {
        src: picture.url,
        alt: `Drawing sheet ${number} of ${id}`,
        draggable: "false",
        style: { width: `${isSideways ? 100 / ratio : 100}%`, rotate: `${viewer.turn}deg` },
      }),
    ),
  );
}
