// Geometry, from the server's description of each grid. A cell is a string of its coordinates, "3,4".

import { turnedFace } from "./faces.js";

const ROW = Math.sqrt(3) / 2;

/** The tile index, 0 on a grid without one, and the lattice point. */
export function split(grid, cell) {
  const numbers = cell.split(",").map(Number);
  return grid.tiled ? [numbers[0], numbers.slice(1)] : [0, numbers];
}

export const join = (grid, tile, point) => (grid.tiled ? [tile, ...point] : point).join(",");

export const depth = (grid, cell) => split(grid, cell)[1][2] ?? 0;

export const depths = (grid, cells) =>
  [...new Set(cells.map((cell) => depth(grid, cell)))].sort((a, b) => a - b);

export function shift(grid, cell, by) {
  const [tile, point] = split(grid, cell);
  return join(
    grid,
    tile,
    point.map((value, axis) => value + by[axis]),
  );
}

export function polygon(grid, cell) {
  const [tile, [x, y]] = split(grid, cell);
  const [left, top] = grid.skewed ? [x - y / 2, y * ROW] : [x, y];
  return grid.outlines[tile].map(([dx, dy]) => [(left + dx) * grid.step, (top + dy) * grid.step]);
}

export const middle = (points) =>
  [0, 1].map((i) => points.reduce((sum, point) => sum + point[i], 0) / points.length);

export const centre = (grid, cell) => middle(polygon(grid, cell));

export const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);

export const least = (items, score) =>
  items.reduce((best, item) => (score(item) < score(best) ? item : best));

/** [left, top, right, bottom] of some cells, as they are drawn. */
export function bounds(grid, cells) {
  if (!cells.length) return [0, 0, 0, 0];
  let box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const cell of cells) for (const [x, y] of polygon(grid, cell)) box = union(box, [x, y, x, y]);
  return box;
}

export const union = (a, b) => a.map((value, side) => (side < 2 ? Math.min : Math.max)(value, b[side]));

/** Whether cells in this box would be too small to see, or too far out for a browser's coordinates. */
export const scattered = (box) =>
  box[2] - box[0] > 420 || box[3] - box[1] > 420 || box.some((v) => Math.abs(v) > 1e4);

function cellsAt(grid, x, y, z) {
  if (grid.even && (x + y + z) % 2) return [];
  return grid.outlines.map((_, tile) => join(grid, tile, grid.solid ? [x, y, z] : [x, y]));
}

export const inside = (inner, outer) =>
  inner.every((value, side) => (side < 2 ? value >= outer[side] : value <= outer[side]));

export const padded = (box, margin) => box.map((value, side) => value + (side < 2 ? -margin : margin));

/** The cells of layer z that lie wholly in a box. */
export function cellsWithin(grid, [left, top, right, bottom], z) {
  const cells = [];
  const rowHeight = grid.step * (grid.skewed ? ROW : 1);
  for (let y = Math.floor(top / rowHeight) - 1; y <= bottom / rowHeight; y++) {
    const lean = grid.skewed ? y / 2 : 0;
    for (let x = Math.floor(left / grid.step + lean) - 1; x <= right / grid.step + lean + 1; x++) {
      cells.push(...cellsAt(grid, x, y, z));
    }
  }
  return cells.filter((cell) => inside(bounds(grid, [cell]), [left, top, right, bottom]));
}

/** The cells of a size. Sticks are all the edges of that many tiles. */
export function block(grid, width, height, layers) {
  const cells = [];
  const edges = (x, y) => grid.sticks.sides.map((side) => shift(grid, side.join(","), [x, y]));
  for (let z = 0; z < (grid.solid ? layers : 1); z++) {
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++) cells.push(...(grid.sticks ? edges(x, y) : cellsAt(grid, x, y, z)));
  }
  return [...new Set(cells)];
}

/** A shape, which maps cells to faces, turned and moved back to the origin. Null if it leaves the grid. */
export function transformed(grid, shape, transform) {
  const { matrix, tiles, offsets, divisor } = transform;
  const cells = Object.keys(shape).map((cell) => split(grid, cell));
  const first = cells[0][1];
  const points = cells.map(([tile, point]) =>
    matrix.map(
      (row, i) => row.reduce((sum, m, j) => sum + m * (point[j] - first[j]), 0) / divisor + offsets[tile][i],
    ),
  );
  if (!points.flat().every(Number.isInteger)) return null;
  const low = first.map((_, axis) => least(points, (point) => point[axis])[axis]);
  if (grid.even && (low[0] + low[1] + low[2]) % 2) low[0] -= 1;
  const faces = Object.values(shape).map((face, i) => turnedFace(grid, cells[i][0], face, transform));
  const moved = points.map((point, i) => [
    join(
      grid,
      tiles[cells[i][0]],
      point.map((v, axis) => v - low[axis]),
    ),
    faces[i],
  ]);
  return Object.fromEntries(moved.sort());
}
