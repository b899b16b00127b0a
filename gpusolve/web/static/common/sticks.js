// Grids whose cells are sticks. A stick's polygon is a rhombus, whose first and third corners are its ends.

import { middle, polygon } from "./grids.js";

const towards = ([x, y], [u, v], share) => [x + (u - x) * share, y + (v - y) * share];

const pointName = ([x, y]) => `${Math.round(x * 20)},${Math.round(y * 20)}`;

/** A stick's two ends, each as [that end, the other]. */
function arms(grid, cell) {
  const [a, , b] = polygon(grid, cell);
  return [
    [a, b],
    [b, a],
  ];
}

/** For each point, the sticks that meet there, as { end, far, owner }. */
function meetings(grid, sticks) {
  const found = new Map();
  for (const { cell, owner } of sticks) {
    for (const [end, far] of arms(grid, cell))
      found.set(pointName(end), [...(found.get(pointName(end)) ?? []), { end, far, owner }]);
  }
  return found;
}

/** The outline of a bar that lies on a stick. */
export function bar(grid, cell) {
  const [a, left, b, right] = polygon(grid, cell);
  const heart = middle([a, b]);
  const share = grid.sticks.thickness / Math.hypot(left[0] - right[0], left[1] - right[1]);
  const beside = (end, side) =>
    towards(end, heart, 0.3).map((value, axis) => value + (side[axis] - heart[axis]) * share * 1.9);
  return [beside(a, left), beside(b, left), beside(b, right), beside(a, right)];
}

/** Where a pointer hits a stick: its rhombus less the tips, so that a stroke along a line paints no other. */
export function reach(grid, cell) {
  const [a, left, b, right] = polygon(grid, cell);
  const side = (from, corner, to) => [towards(from, corner, 0.4), corner, towards(to, corner, 0.4)];
  return [...side(a, left, b), ...side(b, right, a)];
}

/** The points along each tile's stick. It stops short of a point, unless its piece passes through there. */
export function courses(grid, tiles) {
  const { short, aside } = grid.sticks;
  const pieces = meetings(
    grid,
    tiles.filter((tile) => tile.look === "piece"),
  );
  const half = ([end, far], { owner, look }) => {
    const here = pieces.get(pointName(end)) ?? [];
    const of = (piece) => here.filter((arm) => arm.owner === piece).map((arm) => arm.far);
    const shared = here.some((arm) => arm.owner !== owner && of(arm.owner).length > 1);
    const passes = look === "piece" && of(owner).length > 1;
    const joint = passes ? [towards(end, middle(of(owner)), shared ? short * aside : 0)] : [];
    return [towards(end, far, short), ...joint];
  };
  return tiles.map((tile) => {
    const [first, second] = arms(grid, tile.cell).map((arm) => half(arm, tile));
    return [...first.reverse(), ...second];
  });
}

/** Whether a piece on these cells would cross one of the placed pieces: their sticks alternate at a point. */
export function crosses(grid, cells, placed) {
  if (!grid.sticks) return false;
  const sticks = [{ cells }, ...placed].flatMap((each, owner) => each.cells.map((cell) => ({ cell, owner })));
  const angle = ({ end, far }) => Math.atan2(far[1] - end[1], far[0] - end[0]);
  return [...meetings(grid, sticks).values()].some((ring) => {
    const owners = ring.sort((a, b) => angle(a) - angle(b)).map((arm) => arm.owner);
    return owners.some((other) => {
      const pair = owners.filter((owner) => owner === 0 || owner === other);
      return pair.filter((owner, i) => owner !== pair.at(i - 1)).length > 2;
    });
  });
}
