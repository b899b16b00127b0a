// The mode in which the board and the pieces are drawn.

import { boardTiles, remark } from "./board.js";
import { stroking } from "./canvas.js";
import { $, notify, press } from "./dom.js";
import { block, bounds, cellsWithin, scattered, shift, union } from "./grids.js";
import { colourOf, gridOf, liftWhere, tidyBoard } from "./puzzle.js";
import { edit, state, subscribe, update } from "./store.js";
import { inLayer, shapeTiles } from "./tiles.js";

const MOST_CELLS = 20_000;

let paper = { of: "", box: null }; // the part of the grid on show; it only grows, so that cells stay put
let brush = null; // { adds, continues } of the stroke in hand

const target = (puzzle) =>
  state.piece < 0 ? puzzle.board.cells : puzzle.pieces[state.piece].shapes[state.shape];

const pen = () => (state.pen === "optional" && state.piece >= 0 ? "cell" : state.pen);

const markLetter = () => $("mark").value.trim() || "o";

function paperFor(grid, cells) {
  const of = [state.loads, state.piece, state.shape].join();
  const drawn = bounds(grid, cells);
  const margin = grid.step * 1.01;
  const around = drawn.map((value, side) => value + (side < 2 ? -margin : margin));
  if (paper.of !== of) {
    const [width, height] = state.piece < 0 ? [8, 6] : [5, 4];
    paper = { of, box: union(around, [drawn[0], drawn[1], drawn[0] + width, drawn[1] + height]) };
  } else if (!stroking() && cells.length) paper.box = union(paper.box, around);
  return paper.box;
}

function view() {
  const { puzzle, piece, layer } = state;
  const grid = gridOf(puzzle);
  const shape = target(puzzle);
  const box = paperFor(grid, Object.keys(shape));
  if (scattered(box) || (box[2] - box[0]) * (box[3] - box[1]) > MOST_CELLS) {
    return remark("This shape is too large or too spread out to draw here.");
  }
  const blanks = cellsWithin(grid, box, layer).filter((cell) => !(cell in shape));
  const overAnother = (cell) => grid.solid && shift(grid, cell, [0, 0, -1]) in shape;
  const drawn = piece < 0 ? boardTiles(puzzle, []) : shapeTiles(shape, colourOf(piece));
  const tiles = [
    ...blanks.map((cell) => ({ cell, look: overAnother(cell) ? "below" : "blank" })),
    ...inLayer(grid, drawn, layer),
  ];
  const what = piece < 0 ? "the board" : `piece ${puzzle.pieces[piece].name}`;
  const guide = `Click or drag to draw ${what}, and again to erase. Keys: arrows, Space, Shift with arrows.`;
  return {
    layers: [{ z: layer, tiles }],
    box: bounds(
      grid,
      tiles.map((tile) => tile.cell),
    ),
    guide,
  };
}

function painted(cell) {
  const shape = target(state.puzzle);
  if (pen() === "mark") return shape[cell] === markLetter();
  return pen() === "optional" ? state.puzzle.board.optional.includes(cell) : cell in shape;
}

/** Change the shape being drawn, and take off the board any piece that the change could put in the wrong. */
function reshape(change, { cell, continues } = {}) {
  const apply = (puzzle) => {
    change(target(puzzle), puzzle.board);
    tidyBoard(puzzle);
    const name = puzzle.pieces[state.piece]?.name;
    liftWhere(puzzle, (placed) =>
      state.piece < 0 ? !cell || placed.cells.includes(cell) : placed.piece === name,
    );
  };
  edit(apply, { continues });
}

function drag(cell) {
  brush ??= { adds: true };
  if (painted(cell) === brush.adds) return;
  const { adds } = brush;
  const paint = (shape, board) => {
    if (pen() === "mark") shape[cell] = adds ? markLetter() : "";
    else if (adds) shape[cell] ??= "";
    else if (pen() === "cell") delete shape[cell];
    if (pen() === "optional")
      board.optional = adds ? [...board.optional, cell] : board.optional.filter((c) => c !== cell);
  };
  reshape(paint, { cell, continues: brush.last === state.puzzle });
  brush.last = state.puzzle;
}

function act(cell) {
  brush = { adds: !painted(cell) };
  drag(cell);
}

function key(name) {
  const by = { PageUp: 1, PageDown: -1 }[name];
  if (by && gridOf(state.puzzle).solid) update({ layer: state.layer + by });
  return Boolean(by);
}

function replaceShape(cells) {
  paper.of = "";
  reshape((shape) => {
    for (const cell of Object.keys(shape)) delete shape[cell];
    for (const cell of cells) shape[cell] = "";
  });
}

function fillBoard(event) {
  event.preventDefault();
  const grid = gridOf(state.puzzle);
  const [x, y, z] = ["x", "y", "z"].map((axis) =>
    axis === "z" && !grid.solid ? 1 : event.target.elements[axis].valueAsNumber,
  );
  if (x * y * z * grid.outlines.length > MOST_CELLS)
    return notify("A board may have at most 20,000 cells.", "bad");
  state.layer = 0;
  replaceShape(block(grid, x, y, z));
}

$("size").onsubmit = fillBoard;
$("clear").onclick = () => replaceShape([]);
$("layer-up").onclick = () => key("PageUp");
$("layer-down").onclick = () => key("PageDown");
for (const button of $("pens").children) button.onclick = () => update({ pen: button.dataset.pen });

subscribe(() => {
  const drawing = state.mode === "draw" && !state.puzzle.cover;
  $("draw-tools").hidden = !drawing;
  $("size").hidden = !drawing || state.piece >= 0;
  $("layers").hidden = $("depth-field").hidden = !gridOf(state.puzzle).solid;
  $("layer").textContent = `Layer ${state.layer}`;
  $("mark-field").hidden = pen() !== "mark";
  $("pens").lastElementChild.hidden = state.piece >= 0;
  press($("pens"), "pen", pen());
});

export const draw = { view, act, drag, key };
