// The rule of labelled edges, for pieces that are placed by hand.

import { behind, labelsOn, opposite } from "../common/faces.js";
import { split } from "../common/grids.js";
import { carrier } from "./placing.js";
import { gridOf } from "./puzzle.js";

/** What is wrong with the labels of a piece among those that are placed, or "". */
export function mismatch(puzzle, { sides = {} }) {
  const { matches, border, board, placed } = puzzle;
  if (!Object.keys(sides).length) return "";
  const shown = Object.assign({}, ...placed.map((each) => each.sides), sides);
  const carry = carrier(puzzle);
  const home = (cell) => Object.keys(carry({ [cell]: "" }, cell, cell))[0];
  const meet = (a, b) =>
    matches ? matches.some(([x, y]) => (x === a && y === b) || (x === b && y === a)) : a === b;
  for (const [cell, own] of Object.entries(sides)) {
    for (const [side, label] of Object.entries(own)) {
      const near = home(behind(cell, side));
      const other = shown[near]?.[opposite(side)];
      if (other && !meet(label, other)) return `${label} may not meet ${other}`;
      if (border && label !== border && !(near in board.cells)) return `the border must be ${border}`;
    }
  }
  return "";
}

/** Whether the labels of all the placed pieces are known to agree. */
export function edgesAgree(puzzle) {
  const labelled = new Set(puzzle.pieces.filter((piece) => labelsOn(piece).length).map(({ name }) => name));
  return puzzle.placed.every((each) => !labelled.has(each.piece) || (each.sides && !mismatch(puzzle, each)));
}

/** The sides of a cell of a shape that can have a label, clockwise. */
export function outerSides(puzzle, shape, cell) {
  const grid = gridOf(puzzle);
  return Object.keys(grid.sides[split(grid, cell)[0]] ?? {}).filter((side) => !(behind(cell, side) in shape));
}
