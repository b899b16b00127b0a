// The board with some pieces on it, as a view for the canvas.

import { element } from "./dom.js";
import { bounds, depths, scattered } from "./grids.js";
import { colourOf, gridOf, openedCells } from "./puzzle.js";
import { inLayer } from "./tiles.js";

const MOST_LAYERS = 100;

/** `pieces` are { piece, cells }, and may have a `colour` and, if walls do not tell copies apart, a `copy`. */
export function boardTiles(puzzle, pieces) {
  const { board } = puzzle;
  const kinds = new Map(puzzle.pieces.map((piece, kind) => [piece.name, kind]));
  const texts = new Map([
    ...board.optional.map((cell) => [cell, "?"]),
    ...board.labels.map(([label, cell]) => [cell, label]),
  ]);
  const opened = openedCells(board);
  const covers = new Map();
  pieces.forEach(({ piece, cells, colour, copy }, owner) => {
    const [fill, ink] = colour ?? colourOf(kinds.get(piece));
    const name = piece.length > 3 || copy ? [...piece][0].toUpperCase() + (copy ?? "") : piece;
    for (const cell of cells) covers.set(cell, { look: "piece", owner, fill, ink, name, piece });
  });
  return Object.entries(board.cells).map(([cell, mark]) => {
    const look = opened.has(cell) ? "opened" : "cell";
    return { cell, mark, ...(covers.get(cell) ?? { look, owner: look, text: mark ? "" : texts.get(cell) }) };
  });
}

export function boardView(puzzle, pieces) {
  const grid = gridOf(puzzle);
  const cells = Object.keys(puzzle.board.cells);
  const [box, layers] = [bounds(grid, cells), depths(grid, cells)];
  if (!cells.length) return remark("There is no board yet. Draw one first.");
  if (scattered(box) || layers.length > MOST_LAYERS)
    return remark("This board is too spread out to show here, but it can be solved.");
  const tiles = boardTiles(puzzle, pieces);
  return { box, layers: layers.map((z) => ({ z, tiles: inLayer(grid, tiles, z) })) };
}

export const remark = (text) => ({ extra: element("p", { class: "quiet" }, text) });
