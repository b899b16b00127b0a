// The large drawing, with its pointer and keyboard. What it shows and does is up to the mode, which has:
//   view()            -> { layers: [{ z, tiles }], box, guide, extra }; `extra` is an element shown first
//   act(cell)         a click, a tap, Space or Enter
//   drag(cell)        optional: the stroke that `act` began has reached another cell
//   ghost(cell)       optional: -> { shape, fill, fits }, to show under the pointer
//   key(name)         optional: -> true if the key was used

import { $, element, graphic, speak } from "./dom.js";
import { centre, depth, distance, least, split } from "./grids.js";
import { gridOf } from "./puzzle.js";
import { state, subscribe, update } from "./store.js";
import { drawLayer, markOn, outline } from "./tiles.js";

const canvas = $("canvas");
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

let modes;
let tiles = new Map(); // by cell
let overlays = new Map(); // by layer
let cursor = null;
let pointing = false; // whether the pointer or the keyboard is at the cursor now
let stroke = null; // where the pointer last was, while its button is down

export const stroking = () => stroke !== null;

const mode = () => modes[state.puzzle.cover ? "solution" : state.mode];

function draw() {
  const grid = gridOf(state.puzzle);
  const { layers = [], box, guide = "", extra } = mode().view();
  const room = Math.min(180, (canvas.clientWidth - 60) / 2); // for one of several layers
  const scale = layers.length > 1 ? Math.min(44, Math.max(18, room / (box[2] - box[0]))) : 76;
  tiles = new Map(layers.flatMap((layer) => layer.tiles.map((tile) => [tile.cell, tile])));
  overlays = new Map(layers.map(({ z }) => [z, graphic("g")]));
  const figures = layers.map((layer) => {
    const picture = drawLayer(grid, layer.tiles, box, scale);
    picture.append(overlays.get(layer.z));
    return element(
      "figure",
      {},
      picture,
      layers.length > 1 && element("figcaption", { class: "quiet" }, `Layer ${layer.z}`),
    );
  });
  canvas.className = state.mode;
  canvas.replaceChildren(...[extra, ...figures].filter(Boolean));
  $("guide").textContent = guide;
  if (!tiles.has(cursor)) cursor = nearest(grid, [...tiles.keys()]);
  drawOverlay();
}

function nearest(grid, cells) {
  if (!cells.length) return null;
  const known =
    cursor?.split(",").length === cells[0].split(",").length && split(grid, cursor)[0] in grid.outlines;
  const from = known ? centre(grid, cursor) : [0.4, 0.4];
  return least(cells, (cell) => distance(centre(grid, cell), from));
}

function drawOverlay() {
  const grid = gridOf(state.puzzle);
  for (const overlay of overlays.values()) overlay.replaceChildren();
  if (!cursor) return;
  const ghost = pointing ? mode().ghost?.(cursor) : null;
  for (const [cell, mark] of Object.entries(ghost?.shape ?? {})) {
    const look = { class: ghost.fits ? "ghost" : "ghost misfit", fill: ghost.fill };
    overlays.get(depth(grid, cell))?.append(outline(grid, cell, look), ...markOn(grid, cell, mark));
  }
  overlays.get(depth(grid, cursor)).append(outline(grid, cursor, { class: "cursor" }));
}

function describe() {
  const { look, piece, mark, text } = tiles.get(cursor) ?? {};
  const words = {
    blank: "no cell",
    below: "no cell",
    cell: "empty cell",
    opened: "open cell",
    piece: piece ?? "cell",
  };
  speak([cursor, words[look], mark && `mark ${mark}`, text].filter(Boolean).join("; "));
}

/** Left and right go through a row's tiles in turn, so that every tile of every grid can be reached. */
function step([dx, dy]) {
  const grid = gridOf(state.puzzle);
  const [tile, [, y]] = split(grid, cursor);
  const place = (cell) => centre(grid, cell).reduce((across, down) => across + down / 1000);
  const row = (cell) => split(grid, cell)[1][1];
  const ahead = [...tiles.keys()].filter(
    (cell) =>
      depth(grid, cell) === depth(grid, cursor) &&
      (dy ? (row(cell) - y) * dy > 0 : row(cell) === y && (place(cell) - place(cursor)) * dx > 0),
  );
  const cost = (cell) =>
    1000 * Math.abs(row(cell) - y) +
    Math.abs(place(cell) - place(cursor)) +
    (dy && split(grid, cell)[0] !== tile ? 0.01 : 0);
  if (ahead.length) cursor = least(ahead, cost);
}

function changeLayer(by) {
  const grid = gridOf(state.puzzle);
  const layers = [...overlays.keys()];
  const z = layers[layers.indexOf(depth(grid, cursor)) + by];
  cursor =
    nearest(
      grid,
      [...tiles.keys()].filter((cell) => depth(grid, cell) === z),
    ) ?? cursor;
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  pointing = true;
  if (mode().key?.(event.key)) event.preventDefault();
  else if (!cursor) return;
  else if (event.key in ARROWS) {
    step(ARROWS[event.key]);
    if (event.shiftKey) mode().drag?.(cursor);
  } else if (event.key === " " || event.key === "Enter") mode().act?.(cursor);
  else if (event.key === "PageUp" || event.key === "PageDown") changeLayer(event.key === "PageUp" ? 1 : -1);
  else return;
  event.preventDefault();
  drawOverlay();
  describe();
}

const cellAt = (x, y) => document.elementFromPoint(x, y)?.dataset?.cell;

function onDown(event) {
  const cell = cellAt(event.clientX, event.clientY);
  if (event.button || !event.isPrimary || !cell || !mode().drag) return;
  if (document.activeElement !== canvas) document.activeElement.blur(); // commits what is being typed
  canvas.setPointerCapture(event.pointerId); // the tiles are replaced as they are painted
  stroke = [event.clientX, event.clientY];
  mode().act((cursor = cell));
}

function onMove(event) {
  const here = [event.clientX, event.clientY];
  if (stroke && event.isPrimary) {
    // A quick hand skips cells between two events.
    const steps = Math.ceil(distance(stroke, here) / 4);
    const along = (k) => cellAt(...stroke.map((value, i) => value + ((here[i] - value) * (k + 1)) / steps));
    for (const cell of new Set(Array.from({ length: steps }, (_, k) => along(k))))
      if (cell) mode().drag((cursor = cell));
    stroke = here;
  } else if (event.pointerType === "mouse") {
    const cell = cellAt(...here);
    if (cell === cursor && pointing) return;
    [cursor, pointing] = [cell ?? cursor, Boolean(cell)];
    drawOverlay();
  }
}

function onUp() {
  if (!stroke) return;
  stroke = null;
  update();
}

function onClick(event) {
  const cell = cellAt(event.clientX, event.clientY);
  if (cell && !mode().drag) mode().act?.((cursor = cell));
}

export function startCanvas(byName) {
  modes = byName;
  canvas.addEventListener("keydown", onKey);
  canvas.addEventListener("pointerdown", onDown);
  canvas.addEventListener("pointermove", onMove);
  canvas.addEventListener("pointerup", onUp);
  canvas.addEventListener("pointercancel", onUp);
  canvas.addEventListener("click", onClick);
  for (const name of ["pointerleave", "focus", "blur"]) {
    canvas.addEventListener(name, () => {
      pointing = canvas.matches(":focus-visible");
      drawOverlay();
    });
  }
  subscribe(draw);
}
