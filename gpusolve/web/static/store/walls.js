// The walls of a box or a tray, as gpusolve/rules/opening.py defines them.

export const CONTAINERS = { cube: "box", square: "tray" };

export const hasWalls = ({ board }) => Boolean(board.opening);

/** A tray's squares as cubes. */
export const lifted = (cells) => cells.map((cell) => (cell.split(",").length < 3 ? `${cell},0` : cell));

/** The other cells that share a point with these. */
export function touching(cells) {
  const widen = (points, value) => points.flatMap((point) => [-1, 0, 1].map((by) => [...point, +value + by]));
  const near = new Set(cells.flatMap((cell) => cell.split(",").reduce(widen, [[]]).map(String)));
  for (const cell of cells) near.delete(cell);
  return near;
}

/** The walls as a part for the 3D viewer, with a tray's floor and lid. */
export function wallsPart({ grid, board }) {
  const opening = new Set(lifted(board.opening));
  const cells = [...touching(lifted(Object.keys(board.cells)))].filter((cell) => !opening.has(cell));
  return { piece: `The ${CONTAINERS[grid]}`, tag: CONTAINERS[grid], fill: "#7fa8c9", cells, glass: true };
}

/** A tile for each cell of the walls, and of the opening. */
export function wallTiles({ board }) {
  if (!board.opening) return [];
  const opening = new Set(board.opening);
  return [...touching(Object.keys(board.cells))].map((cell) =>
    opening.has(cell) ? { cell, look: "opening" } : { cell, look: "glass", owner: "glass" },
  );
}
