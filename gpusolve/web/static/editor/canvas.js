// The large drawing, with its pointer and keys. What it shows and does is up to the mode, which has:
//   scene()           -> { box, layers, tiles(z, visible), guide, endless, extra }. An `endless` scene goes on
//                     past its box. `extra` is an element to show where there are no layers.
//   act(cell, side)   optional: a click, a tap, Space or Enter. `side` is that of a label under the pointer.
//   drag(cell)        optional: the stroke that `act` began has reached another cell
//   ghost(cell)       optional: -> { shape, fill, fits }, to show under the pointer
//   key(name)         optional: -> true if the key was used
//   showing()         optional: -> something that changes when the scene does, though the puzzle does not
//
// The canvas has a size of its own, and its camera moves only when the user moves it or turns to something
// else. So no cell ever slips from under the pointer.

import { $, graphic, speak } from "../common/dom.js";
import { markOf } from "../common/faces.js";
import { listenForGestures } from "../common/gestures.js";
import { bounds, centre, depth, distance, padded } from "../common/grids.js";
import { gridOf } from "../store/puzzle.js";
import { state, subscribe, update } from "../store/store.js";
import { arranged, panned, reaching, showingWhole, uncovered, visible, zoomed } from "./camera.js";
import { ARROWS, nearest, stepped } from "./cursor.js";
import { labelsOf, layerParts, markOn, outline, writing } from "./tiles.js";

const canvas = $("canvas");
const ZOOMS = { "+": 1.4, "=": 1.4, "-": 1 / 1.4 };
const LEAST_SCALE = 9; // to which an endless scene zooms out

let modes;
let shown = null; // { scene, picture, whole, tiles by cell, layers by z as { offset, overlay } }
let cursor = null;
let cursorGrid = null;
let pointing = false; // whether the pointer or the keyboard is at the cursor now
let frame = 0;

const mode = () => modes[state.puzzle.cover ? "solution" : state.mode];
const room = () => [canvas.clientWidth, canvas.clientHeight];
const camera = () => state.camera ?? shown.whole;

function draw() {
  const grid = gridOf(state.puzzle);
  const scene = mode().scene();
  $("guide").textContent = scene.guide ?? "";
  $("flat").hidden = !scene.layers && !scene.extra;
  $("zoom").hidden = !scene.layers;
  canvas.dataset.mode = state.mode;
  shown = null;
  if (!scene.layers || !canvas.clientWidth) return canvas.replaceChildren(scene.extra ?? "");

  const { offsets, box, gap } = arranged(scene.layers.length, scene.box, room());
  const picture = graphic("svg", { class: "tiles", "aria-hidden": true });
  shown = { scene, picture, whole: showingWhole(box, room()), tiles: new Map(), layers: new Map() };
  if (scene.endless) state.camera ??= shown.whole;
  scene.layers.forEach((z, at) => {
    const tiles = scene.tiles(z, uncovered(camera(), room()));
    for (const tile of tiles) if (depth(grid, tile.cell) === z) shown.tiles.set(tile.cell, tile);
    const overlay = graphic("g");
    const under = gap && [(scene.box[0] + scene.box[2]) / 2, scene.box[3] + 0.42 * gap];
    const caption =
      gap &&
      graphic(
        "g",
        { class: "caption" },
        writing(under, `Layer ${z}`, Math.min(0.6 * gap, 13 / shown.whole.scale), undefined, 12),
      );
    picture.append(
      graphic("g", { transform: `translate(${offsets[at]})` }, layerParts(grid, tiles), caption, overlay),
    );
    shown.layers.set(z, { offset: offsets[at], overlay });
  });
  canvas.replaceChildren(picture);
  if (grid !== cursorGrid) [cursor, cursorGrid] = [null, grid];
  if (!shown.tiles.has(cursor)) cursor = nearest(grid, [...shown.tiles.keys()], cursor);
  aim();
  drawOverlay();
}

function aim() {
  const [left, top, right, bottom] = visible(camera(), room());
  shown.picture.setAttribute("viewBox", `${left} ${top} ${right - left} ${bottom - top}`);
}

function moveCamera(to) {
  state.camera = to;
  aim();
  cancelAnimationFrame(frame);
  if (shown.scene.endless) frame = requestAnimationFrame(draw);
}

function zoom(factor, place) {
  if (!shown) return;
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const about = place ? [place[0] - left, place[1] - top] : [width / 2, height / 2];
  const { endless } = shown.scene;
  const next = zoomed(
    camera(),
    factor,
    about,
    endless ? Math.min(LEAST_SCALE, shown.whole.scale) : shown.whole.scale,
  );
  moveCamera(endless || next.scale > shown.whole.scale ? next : null);
}

/** Where the whole scene is in view there is nothing to move, so the page scrolls. */
function pan(by) {
  if (shown && state.camera) moveCamera(panned(state.camera, by));
  else scrollBy(0, -by[1]);
}

function showWhole() {
  state.camera = null;
  draw();
}

function drawOverlay() {
  if (!shown) return;
  const grid = gridOf(state.puzzle);
  const add = (cell, ...parts) => shown.layers.get(depth(grid, cell))?.overlay.append(...parts);
  const ring = (cell, look) =>
    ["halo", "line"].map((part) => outline(grid, cell, { class: `${look} ${part}` }));
  for (const { overlay } of shown.layers.values()) overlay.replaceChildren();
  if (state.mode !== "draw" || state.piece < 0) drawMarked(grid, add, ring);
  if (!cursor) return;
  const ghost = pointing ? mode().ghost?.(cursor) : null;
  for (const [cell, face] of Object.entries(ghost?.shape ?? {})) {
    const look = { class: ghost.fits ? "ghost" : "ghost misfit", fill: ghost.fill };
    add(
      cell,
      outline(grid, cell, look),
      ...labelsOf(grid, cell, face.sides),
      ...markOn(grid, cell, markOf(face)),
    );
  }
  if (mode().act) add(cursor, ...ring(cursor, "cursor"));
}

/** A cell that an answer names shows its coordinates, and the piece that lies on it is ringed with it. */
function drawMarked(grid, add, ring) {
  const named = state.marked.filter((cell) => shown.tiles.has(cell));
  const owners = new Set(named.map((cell) => shown.tiles.get(cell)).map((tile) => tile.piece && tile.owner));
  for (const { cell, piece, owner } of owners.size ? shown.tiles.values() : [])
    if (named.includes(cell) || (piece && owners.has(owner))) add(cell, ...ring(cell, "marked"));
  for (const cell of named) {
    const [x, y] = centre(grid, cell);
    add(cell, graphic("g", { class: "coordinates" }, writing([x, y + 0.28], cell, 0.28, "#1c2430", 5)));
  }
}

function describe() {
  const { look, piece, mark, sides = {}, text } = shown.tiles.get(cursor);
  const labels = Object.values(sides).filter(Boolean).join(", ");
  const words = {
    blank: "no cell",
    cell: "empty cell",
    opened: "open cell",
    glass: "wall",
    opening: "opening",
    piece: piece ?? "cell",
  };
  const [kind, optional] = look.split(" ");
  speak(
    [cursor, words[kind], optional, mark && `mark ${mark}`, labels && `edges ${labels}`, text !== "?" && text]
      .filter(Boolean)
      .join("; "),
  );
}

/** Keep the cursor in view, with a cell beyond it where the scene has no end. */
function followCursor() {
  if (!state.camera) return;
  const grid = gridOf(state.puzzle);
  const { offset } = shown.layers.get(depth(grid, cursor));
  const box = bounds(grid, [cursor]).map((value, side) => value + offset[side % 2]);
  state.camera = reaching(state.camera, padded(box, shown.scene.endless ? 2.1 * grid.step : 0.2), room());
  draw();
}

function moveCursor(name) {
  const grid = gridOf(state.puzzle);
  followCursor(); // it may be at the edge of the view, with no cell drawn beyond it
  const cells = [...shown.tiles.keys()];
  if (name in ARROWS) cursor = stepped(grid, cells, cursor, ARROWS[name]);
  else {
    const layers = [...shown.layers.keys()];
    const z = layers[layers.indexOf(depth(grid, cursor)) + (name === "PageUp" ? 1 : -1)];
    cursor =
      nearest(
        grid,
        cells.filter((cell) => depth(grid, cell) === z),
        cursor,
      ) ?? cursor;
  }
  followCursor();
}

/** A key that no control has a use for, wherever the focus is. Returns whether it was used. */
export function pressKey({ key, shiftKey, target }) {
  if (mode().key?.(key)) return true;
  if (key in ZOOMS && shown) zoom(ZOOMS[key]);
  if (key === "0" && shown) showWhole();
  if (!shown || !cursor || !mode().act) return false;
  if (key in ARROWS || key === "PageUp" || key === "PageDown") {
    moveCursor(key);
    if (shiftKey && key in ARROWS) mode().drag?.(cursor);
  } else if ((key === " " || key === "Enter") && [canvas, document.body].includes(target)) mode().act(cursor);
  else return false;
  focusCanvas(true);
  if (shown) describe();
  return true;
}

/** The cursor shows while the keyboard is in use. */
export function focusCanvas(byKeyboard) {
  canvas.focus({ preventScroll: !byKeyboard });
  canvas.classList.toggle("keyboard", byKeyboard);
  pointing = byKeyboard;
  drawOverlay();
}

const cellAt = (place) => document.elementFromPoint(...place)?.dataset?.cell;

function tap(place) {
  const cell = cellAt(place);
  if (!cell) return;
  cursor = cell;
  mode().act?.(cell, document.elementFromPoint(...place).dataset.side);
}

function stroke(start) {
  if (!mode().drag || !cellAt(start)) return null;
  canvas.focus({ preventScroll: true });
  tap(start);
  let last = start;
  return (here) => {
    const steps = Math.ceil(distance(last, here) / 4); // a quick hand skips cells between two events
    const along = (_, k) => cellAt(last.map((value, i) => value + ((here[i] - value) * (k + 1)) / steps));
    for (const cell of new Set(Array.from({ length: steps }, along))) if (cell) mode().drag?.(cell);
    last = here;
  };
}

function hover({ clientX, clientY, pointerType, buttons }) {
  const cell = pointerType === "mouse" && !buttons && cellAt([clientX, clientY]);
  if (cell === cursor && pointing) return;
  [cursor, pointing] = [cell || cursor, Boolean(cell)];
  drawOverlay();
}

export function startCanvas(byName) {
  modes = byName;
  listenForGestures(canvas, { tap, stroke, zoom, drag: pan, wheel: pan }, () => Boolean(shown));
  canvas.addEventListener("pointermove", hover);
  canvas.addEventListener("pointerleave", hover);
  canvas.addEventListener("pointerdown", () => canvas.classList.remove("keyboard"));
  canvas.addEventListener("keyup", ({ key }) => key === "Tab" && focusCanvas(true));
  $("zoom-in").onclick = () => zoom(ZOOMS["+"]);
  $("zoom-out").onclick = () => zoom(ZOOMS["-"]);
  $("zoom-whole").onclick = showWhole;
  const parts = ["puzzle", "slot", "mode", "piece", "shape", "layer", "camera", "pen"];
  subscribe(draw, () => [...parts.map((part) => state[part]), state.held?.kind, mode().showing?.()]);
  subscribe(drawOverlay, () => [state.held, state.marked]);
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(canvas);
  update();
}
