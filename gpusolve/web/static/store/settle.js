// After any edit, whatever it was, make the rest of the puzzle true again.

import { listed } from "../common/dom.js";
import { carrier, extent, orientationOn } from "./placing.js";
import { drawn, equal, gridOf, openedCells, sameRules, size } from "./puzzle.js";
import { touching } from "./walls.js";

// What the generators write in a description. A level is that of the pieces. The other claims count solutions.
const LEVEL =
  /^An interlocking puzzle of level \d+, with \d+ pieces and .* empty cells?\.\n(It needs a turn: .*\n)?|^Chosen from .*: .*, the easiest of level \d+\.$/g;
const ONE_ASSEMBLY = /(?<=^Generated from .*), to have one distinct assembly/gm;
const ONE_SOLUTION = /(?<=^Generated from .*), to have one distinct solution/gm;
const DIFFICULTY =
  /\n?^(Board \d+\. )?Difficulty([\d, ]+\([a-z ]+\): a search of|: large, with a search of) .*$/gm;

/** Change `puzzle`, which was edited from `before`. Returns sentences on what the user would not expect. */
export function settle(puzzle, before) {
  const sameBoard = equal(puzzle.board, before.board);
  return [...(sameBoard ? [] : tidyBoard(puzzle, before.board)), ...liftMisfits(puzzle, before, sameBoard)];
}

/** The puzzle without what a player changes, or what makes no difference to its solutions. */
const designOf = (puzzle) => ({
  ...puzzle,
  placed: [],
  pieces: puzzle.pieces.filter(drawn).map(({ name, colour, ...rules }) => rules),
});

/**
 * Take out of the description what gpusolve wrote there and the edit has made untrue. The user's words stay.
 * Placing and lifting pieces is play, unless a piece is lifted that the puzzle came with: one of the `clues`.
 */
export function dropClaims(puzzle, before, { stock, clues }) {
  const [now, then] = [puzzle, before].map(designOf);
  const redrawn = !equal(now.board.cells, then.board.cells) || !equal(now.pieces, then.pieces);
  if (redrawn && stock?.description && puzzle.description === stock.description)
    puzzle.description = `Based on ${stock.name}, from the catalogue.`;
  const placed = new Set(puzzle.placed.map(({ cells }) => String(cells)));
  const untrue = [];
  if (!sameRules(now, then)) untrue.push(LEVEL, ONE_ASSEMBLY, ONE_SOLUTION, DIFFICULTY);
  else if (!clues.every(({ cells }) => placed.has(String(cells)))) untrue.push(ONE_SOLUTION, DIFFICULTY);
  for (const claim of untrue) puzzle.description = puzzle.description.replace(claim, "");
}

/**
 * The pieces were `old` when this board was last on show, and may have been renamed on another since. A piece
 * is known again by its name and shapes, or by its shapes, or by its name, or as one that can lie in its place.
 */
export function followRenames(puzzle, old) {
  const named = (piece, was) => piece.name === was.name;
  const shaped = (piece, was) => equal(piece.shapes, was.shapes);
  const fitting = (piece, was) =>
    puzzle.placed.some((each) => each.piece === was.name && orientationOn(puzzle, piece, each));
  const heirs = new Map();
  const free = new Set(puzzle.pieces);
  for (const alike of [(...both) => named(...both) && shaped(...both), shaped, named, fitting]) {
    for (const was of old.filter(({ name }) => !heirs.has(name))) {
      const heir = [...free].find((piece) => alike(piece, was));
      if (free.delete(heir)) heirs.set(was.name, heir);
    }
  }
  for (const placed of puzzle.placed) placed.piece = heirs.get(placed.piece)?.name ?? placed.piece;
}

/** Forget whatever refers to cells that the board no longer has, its name too. */
function tidyBoard(puzzle, old) {
  const { board } = puzzle;
  if (board.name === old.name && !equal(board.cells, old.cells)) board.name = "1";
  board.optional = board.optional.filter((cell) => cell in board.cells);
  board.labels = board.labels.filter(([, cell]) => cell in board.cells);
  const labels = new Set(board.labels.map(([label]) => label));
  board.opened = board.opened.filter((label) => labels.has(label));
  board.groups = board.groups
    .map((group) => group.filter((label) => labels.has(label)))
    .filter((group) => group.length);
  if (board.opening) {
    const walls = touching(Object.keys(board.cells));
    board.opening = board.opening.filter((cell) => walls.has(cell));
  }
  if (!board.wrap) return [];
  const [[, width], [, height]] = extent(puzzle);
  if (size(board.cells) === width * height * gridOf(puzzle).outlines.length) return [];
  delete board.wrap;
  return ["The board is no longer a rectangle, so its edges are no longer joined."];
}

/** A placed piece stays for as long as the rules let it lie where it is. */
function liftMisfits(puzzle, before, sameBoard) {
  if (!puzzle.placed.length) return [];
  const old = new Map(before.pieces.map((piece) => [piece.name, piece]));
  const pieces = new Map(puzzle.pieces.map((piece) => [piece.name, piece]));
  const [opened, carry] = [openedCells(puzzle.board), carrier(puzzle)];
  const copies = new Map();
  const lifted = [];
  puzzle.placed = puzzle.placed.filter((placed) => {
    const { piece: name, cells } = placed;
    const piece = pieces.get(name);
    const unchanged = sameBoard && equal(piece, old.get(name));
    const stays =
      (copies.get(name) ?? 0) < piece?.high &&
      (unchanged || (!cells.some((cell) => opened.has(cell)) && orientationOn(puzzle, piece, placed, carry)));
    if (stays) copies.set(name, (copies.get(name) ?? 0) + 1);
    else lifted.push(name);
    return stays;
  });
  if (!lifted.length) return [];
  const [was, its] = lifted.length > 1 ? ["were", "their places"] : ["was", "its place"];
  return [`${listed(lifted)} ${was} lifted, since the change rules out ${its}.`];
}
