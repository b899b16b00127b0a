// The mode in which the board and the pieces are drawn.

import { $, number, press } from "../common/dom.js";
import { faceWith, markOf, sidesOf } from "../common/faces.js";
import {
  block,
  bounds,
  cellsWithin,
  depth,
  depths,
  inside,
  padded,
  scattered,
  union,
} from "../common/grids.js";
import { notify } from "../common/notice.js";
import { facts } from "../common/server.js";
import { gridOf, plainBoard, size } from "../store/puzzle.js";
import { edit, state, subscribe, update } from "../store/store.js";
import { CONTAINERS, hasWalls, touching, wallTiles } from "../store/walls.js";
import { boardTiles, remark } from "./board.js";
import { dropInnerLabels, paintable, paintSide } from "./labels.js";
import { fillOf } from "./looks.js";
import { inLayer, shapeTiles } from "./tiles.js";

const MOST_BLANKS = 12_000; // in view at once; more would be too small to hit, and slow to draw
const EDGE_GUIDE =
  "Click a side of a cell to give it the label, and again to take it off. Keys: arrows, and Space for the next side.";

let brush = { adds: true }; // of the latest stroke, whose edits are one series

const target = (puzzle) =>
  state.piece < 0 ? puzzle.board.cells : puzzle.pieces[state.piece].shapes[state.shape];

const offered = (name) =>
  ({
    edge: state.piece >= 0 && gridOf(state.puzzle).sides.length > 0,
    optional: state.piece < 0,
    opening: state.piece < 0 && hasWalls(state.puzzle),
  })[name] ?? true;

const pen = () => (offered(state.pen) ? state.pen : "cell");

const markLetter = () => $("mark-field").value.trim() || "o";

function scene() {
  const { puzzle, piece, layer } = state;
  const grid = gridOf(puzzle);
  if (!grid.layered) return remark("Cells of this grid cannot be drawn here. They come from a file.");
  const shape = target(puzzle);
  const drawn = bounds(grid, Object.keys(shape));
  if (scattered(drawn)) return remark("This shape is too spread out to draw here.");
  const [width, height] = piece < 0 ? [8, 6] : [5, 4];
  const own =
    piece < 0 ? [...wallTiles(puzzle), ...boardTiles(puzzle, [])] : shapeTiles(shape, fillOf(puzzle, piece));
  if (pen() === "edge")
    for (const tile of own)
      Object.assign(tile, { sides: paintable(puzzle, shape, tile.cell), painted: true });
  const tiles = (z, view) => {
    const near = own.filter(({ cell }) => inside(bounds(grid, [cell]), padded(view, 8)));
    const many = ((view[2] - view[0]) * (view[3] - view[1]) * grid.outlines.length) / grid.step ** 2;
    const taken = new Set(near.map(({ cell }) => cell));
    const blanks = many > MOST_BLANKS ? [] : cellsWithin(grid, view, z).filter((cell) => !taken.has(cell));
    return [
      ...blanks.map((cell) => ({ cell, look: "blank" })),
      ...inLayer(grid, near, z - 1)
        .filter(({ cell }) => cell in shape)
        .map(({ cell }) => ({ cell, look: "below" })),
      ...inLayer(grid, near, z),
    ];
  };
  const what = piece < 0 ? "the board" : `piece ${puzzle.pieces[piece].name}`;
  const guide = matchMedia("(pointer: coarse)").matches
    ? `Tap to draw ${what}, and again to erase. Hold, then drag, for a stroke. Pinch for more room.`
    : `Click or drag to draw ${what}, and again to erase. Scroll or zoom out for more room. Keys: arrows, Space.`;
  const box = union(padded(drawn, grid.step * 1.01), [
    drawn[0],
    drawn[1],
    drawn[0] + width,
    drawn[1] + height,
  ]);
  const walls = `Click the cells of the walls that are missing.${grid.solid ? " The lid is the layer above the board." : ""}`;
  return {
    box,
    layers: [layer],
    tiles,
    guide: { opening: walls, edge: EDGE_GUIDE }[pen()] ?? guide,
    endless: true,
  };
}

function painted(cell) {
  const shape = target(state.puzzle);
  if (pen() === "mark") return markOf(shape[cell]) === markLetter();
  if (pen() === "opening") return state.puzzle.board.opening.includes(cell);
  return pen() === "optional" ? state.puzzle.board.optional.includes(cell) : cell in shape;
}

const tooMany = () => notify(`A shape may have at most ${number(facts.mostCells)} cells.`, "bad");

function cutWall(cell, adds) {
  if (!touching(Object.keys(state.puzzle.board.cells)).has(cell)) return;
  const cut = ({ board }) => {
    board.opening = adds ? [...board.opening, cell] : board.opening.filter((each) => each !== cell);
  };
  edit(cut, { series: brush });
}

function setWalls({ target: { checked } }) {
  const change = ({ board }) => {
    if (checked) board.opening = [];
    else delete board.opening;
  };
  const { puzzle } = state;
  const top = depths(gridOf(puzzle), Object.keys(puzzle.board.cells)).at(-1) ?? 0;
  const layer = gridOf(puzzle).solid ? top + 1 : 0;
  edit(change, checked ? { mode: "draw", piece: -1, pen: "opening", layer, camera: null } : {});
}

function drag(cell) {
  const { adds } = brush;
  if (pen() === "edge" || painted(cell) === adds) return;
  if (pen() === "opening") return cutWall(cell, adds);
  if (!(cell in target(state.puzzle)) && size(target(state.puzzle)) >= facts.mostCells) return tooMany();
  const paint = (puzzle) => {
    const [shape, { board }] = [target(puzzle), puzzle];
    if (pen() === "mark") shape[cell] = faceWith(adds ? markLetter() : "", sidesOf(shape[cell]));
    else if (adds) shape[cell] ??= "";
    else if (pen() === "cell") delete shape[cell];
    dropInnerLabels(shape);
    if (pen() === "optional")
      board.optional = adds ? [...board.optional, cell] : board.optional.filter((each) => each !== cell);
  };
  edit(paint, { series: brush });
}

function label(cell, side) {
  const text = $("label-field").value.trim();
  if (!(cell in target(state.puzzle))) notify("Draw the cell first, with the Cell pen.");
  else if (!text) notify("Type a label first, such as a or red.");
  else edit((puzzle) => paintSide(puzzle, target(puzzle), cell, side, text));
}

function act(cell, side) {
  if (pen() === "edge") return label(cell, side);
  brush = { adds: !painted(cell) };
  drag(cell);
}

function key(name) {
  const by = { PageUp: 1, PageDown: -1 }[name];
  if (by && gridOf(state.puzzle).solid) update({ layer: state.layer + by });
  return Boolean(by);
}

function clearLayer() {
  edit((puzzle) => {
    const shape = target(puzzle);
    for (const cell of Object.keys(shape))
      if (depth(gridOf(puzzle), cell) === state.layer) delete shape[cell];
  });
}

function fillBoard(event) {
  event.preventDefault();
  const grid = gridOf(state.puzzle);
  const [x, y, z] = ["x", "y", "z"].map((axis) =>
    axis === "z" && !grid.solid ? 1 : event.target.elements[axis].valueAsNumber,
  );
  if ((x * y * z * grid.outlines.length) / (grid.even ? 2 : 1) > facts.mostCells) return tooMany();
  const board = plainBoard(Object.fromEntries(block(grid, x, y, z).map((cell) => [cell, ""])));
  if (size(board.cells) > facts.mostCells) return tooMany();
  edit((puzzle) => Object.assign(puzzle, { board }), { layer: 0, camera: null });
  scrollTo(0, 0);
}

$("size").onsubmit = fillBoard;
$("walls").onchange = setWalls;
$("clear").onclick = clearLayer;
$("layer-up").onclick = () => key("PageUp");
$("layer-down").onclick = () => key("PageDown");
for (const button of $("pens").children) button.onclick = () => update({ pen: button.dataset.pen });

subscribe(() => {
  const { solid, layered } = gridOf(state.puzzle);
  const drawing = state.mode === "draw" && !state.puzzle.cover && layered;
  $("draw-tools").hidden = !drawing;
  $("size").hidden = !drawing || state.piece >= 0;
  $("layers").hidden = !drawing || !solid;
  $("depth-field").hidden = !solid;
  $("clear").textContent = solid ? "Clear layer" : "Clear";
  $("layer").textContent = `Layer ${state.layer}`;
  $("mark-field").hidden = pen() !== "mark";
  $("label-field").hidden = pen() !== "edge";
  for (const button of $("pens").children) button.hidden = !offered(button.dataset.pen);
  const container = CONTAINERS[state.puzzle.grid];
  $("walls-field").hidden = !container || Boolean(state.puzzle.board.wrap);
  $("walls-text").textContent = `In a ${container} with an opening`;
  $("walls").checked = hasWalls(state.puzzle);
  press($("pens"), "pen", pen());
});

export const draw = { scene, act, drag, key };
