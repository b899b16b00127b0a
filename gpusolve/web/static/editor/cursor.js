// Moving the keyboard's cursor over some cells.

import { centre, depth, distance, least, split } from "../common/grids.js";

export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** The cell that is nearest to `from` as they are drawn, or to the origin. */
export function nearest(grid, cells, from) {
  const point = from ? centre(grid, from) : [0.4, 0.4];
  return cells.length ? least(cells, (cell) => distance(centre(grid, cell), point)) : null;
}

/** Left and right go through a row's tiles in turn, so that every tile of every grid can be reached. */
export function stepped(grid, cells, from, [dx, dy]) {
  const [tile, [, y]] = split(grid, from);
  const place = (cell) => centre(grid, cell).reduce((across, down) => across + down / 1000);
  const row = (cell) => split(grid, cell)[1][1];
  const ahead = cells.filter(
    (cell) =>
      depth(grid, cell) === depth(grid, from) &&
      (dy ? (row(cell) - y) * dy > 0 : row(cell) === y && (place(cell) - place(from)) * dx > 0),
  );
  const cost = (cell) =>
    1000 * Math.abs(row(cell) - y) +
    Math.abs(place(cell) - place(from)) +
    (dy && split(grid, cell)[0] !== tile ? 0.01 : 0);
  return ahead.length ? least(ahead, cost) : from;
}
