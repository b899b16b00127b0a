// After any edit, whatever it was, make the rest of the puzzle true again.

import { listed } from "../common/dom.js";
import { carrier, extent, orientationOn } from "./placing.js";
import { equal, gridOf, openedCells, sameRules, size } from "./puzzle.js";

// What the generators write in a description. It holds only for the puzzle as it was made.
const CLAIMS = [
  /\n?^(Board \d+\. )?Difficulty([\d, ]+\([a-z ]+\): a search of|: large, with a search of) .*$/gm,
  /^An interlocking puzzle of level \d+, with \d+ pieces and .* empty cells?\.\n/g,
  /(?<=^Generated from .*), to have one distinct (solution|assembly)/gm,
];

/** Change `puzzle`, which was edited from `before`. Returns sentences on what the user would not expect. */
export function settle(puzzle, before) {
  const sameBoard = equal(puzzle.board, before.board);
  return [...(sameBoard ? [] : tidyBoard(puzzle, before.board)), ...liftMisfits(puzzle, before, sameBoard)];
}

/** Take out of the description what gpusolve wrote there and the edit has made untrue. The user's words stay. */
export function dropClaims(puzzle, before, stock) {
  const redesigned = !equal(puzzle.board.cells, before.board.cells) || !equal(puzzle.pieces, before.pieces);
  if (redesigned && stock?.description && puzzle.description === stock.description)
    puzzle.description = `Based on ${stock.name}, from the catalogue.`;
  if (!sameRules(puzzle, before))
    for (const claim of CLAIMS) puzzle.description = puzzle.description.replace(claim, "");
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
  puzzle.placed = puzzle.placed.filter(({ piece: name, cells }) => {
    const piece = pieces.get(name);
    const unchanged = sameBoard && equal(piece, old.get(name));
    const stays =
      (copies.get(name) ?? 0) < piece?.high &&
      (unchanged || (!cells.some((cell) => opened.has(cell)) && orientationOn(puzzle, piece, cells, carry)));
    if (stays) copies.set(name, (copies.get(name) ?? 0) + 1);
    else if (piece) lifted.push(name);
    return stays;
  });
  if (!lifted.length) return [];
  const [was, its] = lifted.length > 1 ? ["were", "their places"] : ["was", "its place"];
  return [`${listed(lifted)} ${was} lifted, since the change rules out ${its}.`];
}
