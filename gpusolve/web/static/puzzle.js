// The puzzle as the page holds it: the `Document` of gpusolve/web/document.py.

import { facts } from "./server.js";

export const VERSION = 1;

export const gridOf = (puzzle) => facts.grids[puzzle.grid];

/** [fill, ink] of the piece at this position. */
export const colourOf = (kind) => facts.colours[kind % facts.colours.length];

export function blankPuzzle(grid) {
  const board = { name: "1", cells: {}, optional: [], labels: [], opened: [], groups: [] };
  const puzzle = {
    version: VERSION,
    name: "My puzzle",
    description: "",
    grid,
    board,
    pieces: [],
    placed: [],
  };
  return { ...puzzle, gaps: false, max_gaps: null, fits: null, cover: null };
}

export const turnable = (piece) => piece.mobility === "mirror" || piece.mobility === "rotate";

export function blankPiece(puzzle, flips) {
  const names = new Set(puzzle.pieces.map((piece) => piece.name));
  const name = (n) => String.fromCharCode(65 + (n % 26)) + (n < 26 ? "" : Math.floor(n / 26) + 1);
  let free = 0;
  while (names.has(name(free))) free++;
  return { name: name(free), shapes: [{}], low: 1, high: 1, mobility: flips ? "mirror" : "rotate" };
}

export const size = (shape) => Object.keys(shape).length;

export const copiesLeft = (puzzle, piece) =>
  piece.high - puzzle.placed.filter((p) => p.piece === piece.name).length;

export const openedCells = ({ labels, opened }) =>
  new Set(labels.filter(([label]) => opened.includes(label)).map(([, cell]) => cell));

export function liftWhere(puzzle, test) {
  puzzle.placed = puzzle.placed.filter((placed) => !test(placed));
}

/** Forget whatever refers to a cell that the board no longer has. */
export function tidyBoard(puzzle) {
  const { board } = puzzle;
  board.optional = board.optional.filter((cell) => cell in board.cells);
  board.labels = board.labels.filter(([, cell]) => cell in board.cells);
  const labels = new Set(board.labels.map(([label]) => label));
  board.opened = board.opened.filter((label) => labels.has(label));
  board.groups = board.groups
    .map((group) => group.filter((label) => labels.has(label)))
    .filter((group) => group.length);
}

/** The least and the most cells that the pieces cover, and that the board needs covered. */
export function areas(puzzle) {
  const pieces = [0n, 0n];
  for (const piece of puzzle.pieces) {
    const sizes = piece.shapes.map(size).filter(Boolean);
    if (!sizes.length) continue;
    pieces[0] += BigInt(piece.low) * BigInt(Math.min(...sizes));
    pieces[1] += BigInt(piece.high) * BigInt(Math.max(...sizes));
  }
  const opened = openedCells(puzzle.board);
  const cells = size(puzzle.board.cells) - opened.size;
  const spare = puzzle.gaps ? cells : puzzle.board.optional.filter((cell) => !opened.has(cell)).length;
  return { pieces, board: [BigInt(cells - Math.min(spare, puzzle.max_gaps ?? spare)), BigInt(cells)] };
}
