// Pieces that turn. A matrix is three rows. A stance { rotation, offset } rotates a cell, and then adds to it.

import { shift } from "../common/grids.js";
import { dot, minus, plus, times } from "./solids.js";

export const UNTURNED = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const rotated = (matrix, point) => matrix.map((row) => dot(row, point));
const columnsOf = (matrix) => matrix.map((_, at) => matrix.map((row) => row[at]));
const product = (a, b) => a.map((row) => rotated(columnsOf(b), row));

/** A cell of a piece whose stance is on the grid. Only cubes are ever turned. */
export const cellAt = (grid, cell, { rotation, offset }) =>
  shift(grid, rotation === UNTURNED ? cell : rotated(rotation, cell.split(",").map(Number)).join(), offset);

function matrixOf(quaternion) {
  const [w, x, y, z] = times(quaternion, Math.SQRT2 / Math.hypot(...quaternion));
  return [
    [1 - y * y - z * z, x * y - w * z, x * z + w * y],
    [x * y + w * z, 1 - x * x - z * z, y * z - w * x],
    [x * z - w * y, y * z + w * x, 1 - x * x - y * y],
  ];
}

/** What a turn has done after a share of its way. Its waypoints are close, so they are mixed in proportion. */
function partOf({ pivot, path }, share) {
  const at = Math.min(Math.floor(share * (path.length - 1)), path.length - 2);
  const rest = share * (path.length - 1) - at;
  const waypoint = plus(times(path[at], 1 - rest), times(path[at + 1], rest));
  const rotation = matrixOf(waypoint.slice(0, 4));
  return { rotation, offset: plus(minus(pivot, rotated(rotation, pivot)), waypoint.slice(4)) };
}

/** The stance of a moving piece after a share of the move, from 0 to 1. */
export function stanceAfter(stance, { by, turn }, share = 1) {
  if (!turn || share === 0) return { ...stance, offset: plus(stance.offset, times(by, share)) };
  const { rotation, offset } = share === 1 ? { rotation: turn.rotation, offset: by } : partOf(turn, share);
  return {
    rotation: product(rotation, stance.rotation),
    offset: plus(rotated(rotation, stance.offset), offset),
  };
}

/** What a turn is mostly doing about now: { spin }, along the axis, or { way }. */
export function courseOf(turn, share, direction) {
  const [from, to] = [-0.08, 0.08].map((by) =>
    partOf(turn, Math.min(1, Math.max(0, share + by * direction))),
  );
  const m = product(to.rotation, columnsOf(from.rotation));
  const spin = [m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]];
  const pivotAt = ({ rotation, offset }) => plus(rotated(rotation, turn.pivot), offset);
  const way = minus(pivotAt(to), pivotAt(from));
  return Math.hypot(...spin) > Math.hypot(...way) ? { spin } : { way };
}

/** Points along the near part of a circle of radius 1 round an axis, in the sense of the spin. */
export function arcRound(spin, near) {
  const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
  const unit = (vector) => times(vector, 1 / Math.hypot(...vector));
  const across = unit(cross(spin, plus(near, [1e-3, 2e-3, 3e-3])));
  const nearest = cross(across, unit(spin));
  return Array.from({ length: 25 }, (_, at) =>
    plus(times(nearest, Math.cos(at / 6 - 2)), times(across, Math.sin(at / 6 - 2))),
  );
}
