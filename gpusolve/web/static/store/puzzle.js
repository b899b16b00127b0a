// The puzzle as the page holds it: the `Document` of gpusolve/web/document.py.

import { facts } from "../common/server.js";

export const VERSION = 1;
const UNNAMED = "My puzzle";

export const gridOf = (puzzle) => facts.grids[puzzle.grid];

export const plainBoard = (cells = {}) => ({
  name: "1",
  cells,
  optional: [],
  labels: [],
  opened: [],
  groups: [],
});

export const blankPuzzle = (grid) => ({
  version: VERSION,
  name: UNNAMED,
  description: "",
  grid,
  board: plainBoard(),
  pieces: [],
  placed: [],
  gaps: false,
  max_gaps: null,
  fits: null,
  cover: null,
});

export const size = (shape) => Object.keys(shape).length;

export const isBlank = ({ name, description, board, pieces, cover }) =>
  name === UNNAMED && !description && !size(board.cells) && !pieces.length && !cover;

/** A puzzle opens for drawing until it has a board and its pieces. */
export const modeFor = ({ board, pieces, cover }) =>
  cover || (size(board.cells) && pieces.length && pieces.every(drawn)) ? "play" : "draw";

/** An exact cover may be large, and is only ever replaced whole, so copies share it. */
export const copyOf = ({ cover, ...rest }) => ({ ...structuredClone(rest), cover });

export const equal = (a, b) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** Whether two puzzles have the same solutions for certain: they differ at most in name and description. */
export const sameRules = (a, b) =>
  [
    "grid",
    "gaps",
    "max_gaps",
    "rules",
    "placed",
    "pieces",
    "board",
    "fits",
    "matches",
    "border",
    "cover",
  ].every((key) => equal(a[key], b[key]));

export const turnable = (piece) => piece.mobility === "mirror" || piece.mobility === "rotate";

/** Whether a new piece may flip: as the others may, or with no others as the switch says. */
export function flipping({ puzzle, flips }) {
  const mirrored = puzzle.pieces.filter(turnable).map((piece) => piece.mobility === "mirror");
  if (!mirrored.length) return flips;
  return gridOf(puzzle).solid ? mirrored.every(Boolean) : mirrored.some(Boolean);
}

export const drawn = (piece) => piece.shapes.some(size);

export const undrawnNames = ({ pieces }) =>
  pieces.filter((piece) => !drawn(piece)).map((piece) => piece.name);

/** Whether a piece's amount has no upper bound. */
export const endless = (piece) => piece.high >= facts.anyCopies;

export function blankPiece(puzzle, flips) {
  const names = new Set(puzzle.pieces.map((piece) => piece.name));
  const name = (n) => String.fromCharCode(65 + (n % 26)) + (n < 26 ? "" : Math.floor(n / 26) + 1);
  let free = 0;
  while (names.has(name(free))) free++;
  return { name: name(free), shapes: [{}], low: 1, high: 1, mobility: flips ? "mirror" : "rotate" };
}

export const copiesLeft = (puzzle, piece) =>
  piece.high - puzzle.placed.filter((placed) => placed.piece === piece.name).length;

export const labelAt = ({ labels }, cell) => labels.find(([, at]) => at === cell)?.[0];

export const openedCells = ({ labels, opened }) =>
  new Set(labels.filter(([label]) => opened.includes(label)).map(([, cell]) => cell));

/** The least and the most cells that the pieces cover, and that the board needs covered. */
export function areas(puzzle) {
  const pieces = [0n, 0n];
  for (const piece of puzzle.pieces.filter(drawn)) {
    const sizes = piece.shapes.map(size).filter(Boolean);
    pieces[0] += BigInt(piece.low) * BigInt(Math.min(...sizes));
    pieces[1] += BigInt(piece.high) * BigInt(Math.max(...sizes));
  }
  const { board } = puzzle;
  const opened = openedCells(board);
  const toOpen = board.groups.filter((group) => !group.some((label) => board.opened.includes(label))).length;
  const cells = size(board.cells) - opened.size - toOpen;
  const spare = puzzle.gaps ? cells : board.optional.filter((cell) => !opened.has(cell)).length;
  return { pieces, board: [BigInt(cells - Math.min(spare, puzzle.max_gaps ?? spare)), BigInt(cells)] };
}

/** How many cells the placed pieces leave empty, if they are a solution; else null. */
export function gapsIfSolved(puzzle) {
  const { board, placed, pieces } = puzzle;
  if (!placed.length || pieces.some((piece) => piece.high - copiesLeft(puzzle, piece) < piece.low))
    return null;
  const taken = new Set([...openedCells(board), ...placed.flatMap(({ cells }) => cells)]);
  const empty = Object.keys(board.cells).filter((cell) => !taken.has(cell));
  const optional = new Set(board.optional);
  const allowed = puzzle.gaps || empty.every((cell) => optional.has(cell));
  return allowed && empty.length <= (puzzle.max_gaps ?? empty.length) ? empty.length : null;
}
