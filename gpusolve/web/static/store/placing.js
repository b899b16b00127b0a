// The rules of where a piece may lie.

import { liesAs, markOf } from "../common/faces.js";
import { shift, split, transformed } from "../common/grids.js";
import { gridOf, size } from "./puzzle.js";

/** [low, length] of the board along x and y, in lattice points. */
export function extent(puzzle) {
  const points = Object.keys(puzzle.board.cells).map((cell) => split(gridOf(puzzle), cell)[1]);
  return [0, 1].map((axis) => {
    const values = [...new Set(points.map((point) => point[axis]))];
    return [Math.min(...values), Math.max(...values) - Math.min(...values) + 1];
  });
}

/** A function that carries a shape so that its cell `from` lies on `to`, round any edges that are joined. */
export function carrier(puzzle) {
  const grid = gridOf(puzzle);
  const { wrap = "" } = puzzle.board;
  const sides = wrap && extent(puzzle);
  const round = (value, axis) => {
    if (!wrap.includes("xyz"[axis])) return 0;
    const [low, length] = sides[axis];
    return -Math.floor((value - low) / length) * length;
  };
  const wrapped = (cell) => (wrap ? shift(grid, cell, split(grid, cell)[1].map(round)) : cell);
  return (shape, from, to) => {
    const start = split(grid, from)[1];
    const by = split(grid, to)[1].map((value, axis) => value - start[axis]);
    return Object.fromEntries(
      Object.keys(shape).map((cell) => [wrapped(shift(grid, cell, by)), shape[cell]]),
    );
  };
}

/** Whether every cell of a shape is on the board, with marks that agree. */
export function liesOnBoard({ board, fits }, shape) {
  const agree = (mark, under) =>
    fits ? !mark || !under || fits.some(([a, b]) => a === mark && b === under) : mark === under;
  return Object.entries(shape).every(
    ([cell, face]) => cell in board.cells && agree(markOf(face), board.cells[cell]),
  );
}

function* orientations(grid, piece) {
  const count = { mirror: undefined, rotate: grid.rotations }[piece.mobility];
  const transforms = grid.transforms.slice(0, piece.mobility === "translate" ? 1 : count);
  for (const shape of piece.shapes.filter(size))
    for (const each of transforms) yield transformed(grid, shape, each);
}

/** The orientation in which a piece may lie as one that is placed does, or undefined if there is none. */
export function orientationOn(puzzle, piece, { cells, sides }, carry = carrier(puzzle)) {
  const grid = gridOf(puzzle);
  const covers = (shape) =>
    size(shape) === cells.length &&
    cells.every((cell) => cell in shape) &&
    liesOnBoard(puzzle, shape) &&
    (!sides || liesAs(shape, sides));
  if (piece.mobility === "stationary") return piece.shapes.find(covers);
  const first = (list) => list.reduce((a, b) => (comesBefore(b, a) ? b : a));
  // A translation keeps the order of cells, unless it takes some of them round an edge.
  const targets = puzzle.board.wrap ? cells : [first(cells)];
  for (const shape of orientations(grid, piece)) {
    if (!shape || size(shape) !== cells.length) continue;
    const handle = first(Object.keys(shape));
    if (targets.some((target) => covers(carry(shape, handle, target)))) return shape;
  }
}

function comesBefore(a, b) {
  const others = b.split(",");
  return (
    a
      .split(",")
      .map((value, axis) => value - others[axis])
      .find(Boolean) < 0
  );
}
