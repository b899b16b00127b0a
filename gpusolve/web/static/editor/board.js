// The board with some pieces on it, as a scene for the canvas.

import { quiet } from "../common/dom.js";
import { bounds, depths, scattered } from "../common/grids.js";
import { gridOf, openedCells } from "../store/puzzle.js";
import { wallTiles } from "../store/walls.js";
import { inLayer } from "./tiles.js";

const MOST_LAYERS = 100;

/** `pieces` come from `dressed`. They may have been slid off the board. */
export function boardTiles({ board }, pieces) {
  const [labels, optional] = [
    new Map(board.labels.map(([label, cell]) => [cell, label])),
    new Set(board.optional),
  ];
  const opened = openedCells(board);
  const tiles = new Map();
  for (const [cell, mark] of Object.entries(board.cells)) {
    const owner = opened.has(cell) ? "opened" : "cell";
    const text = mark ? "" : (labels.get(cell) ?? (optional.has(cell) ? "?" : ""));
    tiles.set(cell, { cell, mark, owner, text, look: optional.has(cell) ? `${owner} optional` : owner });
  }
  pieces.forEach(({ piece, cells, sides, fill, tag }, owner) => {
    for (const cell of cells)
      tiles.set(cell, {
        cell,
        mark: board.cells[cell],
        sides: sides?.[cell],
        look: "piece",
        owner,
        fill,
        name: tag,
        piece,
      });
  });
  return [...tiles.values()];
}

/** A layer that has nothing but walls is left out. */
export function boardScene(puzzle, pieces, walls = wallTiles(puzzle)) {
  const grid = gridOf(puzzle);
  const tiles = [...walls, ...boardTiles(puzzle, pieces)];
  const cellsOf = (some) => some.map((tile) => tile.cell);
  const cells = cellsOf(tiles.filter(({ look }) => look !== "glass"));
  const [box, layers] = [bounds(grid, cellsOf(tiles)), depths(grid, cells)];
  if (!cells.length) return remark("There is no board yet. Draw one first.");
  if (!grid.layered) return {};
  if (scattered(box) || layers.length > MOST_LAYERS)
    return remark("This board is too spread out to show here, but it can be solved.");
  return { box, layers, tiles: (z) => inLayer(grid, tiles, z) };
}

export const remark = (text) => ({ extra: quiet(text) });
