// The geometry of solid pieces. Space has x to the right, y to the front and z up, as the layer pictures do.

import { graphic } from "../common/dom.js";
import { shift, split } from "../common/grids.js";

export const plus = (a, b) => a.map((value, axis) => value + b[axis]);
export const times = (a, factor) => a.map((value) => value * factor);
export const minus = (a, b) => plus(a, times(b, -1));
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const mean = (points) => times(points.reduce(plus, [0, 0, 0]), 1 / Math.max(points.length, 1));

/** Where a lattice point, or a translation, lies in space. */
export const inSpace = (grid, point) => grid.basis.map((step, axis) => times(step, point[axis])).reduce(plus);

export function centreOf(grid, cell) {
  const [tile, point] = split(grid, cell);
  return plus(inSpace(grid, point), grid.tiles[tile].centre);
}

/** { centre, radius } of a ball that holds some balls. */
export function enclosing(balls) {
  const edge = (pick, sign) => (axis) =>
    balls.reduce((best, { centre, radius }) => pick(best, centre[axis] + sign * radius), -sign * Infinity);
  const centre = balls.length
    ? mean([[0, 1, 2].map(edge(Math.min, -1)), [0, 1, 2].map(edge(Math.max, 1))])
    : [0, 0, 0];
  const reach = (ball) => Math.hypot(...minus(ball.centre, centre)) + ball.radius;
  return { centre, radius: balls.reduce((most, ball) => Math.max(most, reach(ball)), 0.5) };
}

export const FIRST_VIEW = { turn: 0.5, tilt: 0.5 }; // at round angles far edges would hide behind near ones

/** The unit vectors that point across the screen, up it, and out of it. */
export function axesOf({ turn, tilt }) {
  const [sin, cos] = [Math.sin(turn), Math.cos(turn)];
  return [
    [cos, -sin, 0],
    [-sin * Math.sin(tilt), -cos * Math.sin(tilt), Math.cos(tilt)],
    [sin * Math.cos(tilt), cos * Math.cos(tilt), Math.sin(tilt)],
  ];
}

/** The faces { corners, normal } of some cells that have none of those cells behind them. */
function outerFaces(grid, cells) {
  const own = new Set(cells);
  return cells.flatMap((cell) => {
    const [tile, point] = split(grid, cell);
    const at = inSpace(grid, point);
    return grid.tiles[tile].faces
      .filter(({ step }) => !own.has(shift(grid, step, point)))
      .map(({ corners, normal }) => ({ corners: corners.map((corner) => plus(corner, at)), normal }));
  });
}

/** The outer faces of some cubes, with a bevel cut from each edge and corner between two of them. */
function bevelledFaces(grid, cells, bevel) {
  const own = new Set(cells);
  const sides = grid.tiles[0].faces.map(({ normal }) => normal.map(Math.round));
  return cells.flatMap((cell) => {
    const open = sides.filter((side) => !own.has(shift(grid, cell, side)));
    const reach = (side) => times(side, open.includes(side) ? 0.5 - bevel : 0.5);
    // The corner of the face `a` that lies towards `b` and `c`.
    const corner = (a, b, c) => [centreOf(grid, cell), times(a, 0.5), reach(b), reach(c)].reduce(plus);
    const across = (...some) => sides.filter((side) => some.every((each) => !dot(side, each)));
    const later = (side, than) => open.indexOf(side) > open.indexOf(than);
    const face = (normals, corners) => ({
      corners,
      normal: times(normals.reduce(plus), normals.length ** -0.5),
    });
    return open.flatMap((a) => {
      const [u] = across(a);
      const [[v, w], t] = [across(a, u), sides.find((side) => dot(side, u) < 0)];
      const cuts = across(a)
        .filter((b) => later(b, a))
        .flatMap((b) => {
          const [c, d] = across(a, b);
          const tips = [c, d].filter((end) => later(end, b));
          return [
            face([a, b], [corner(a, b, c), corner(a, b, d), corner(b, a, d), corner(b, a, c)]),
            ...tips.map((end) =>
              face([a, b, end], [corner(a, b, end), corner(b, a, end), corner(end, a, b)]),
            ),
          ];
        });
      return [face([a], [corner(a, u, v), corner(a, u, w), corner(a, t, w), corner(a, t, v)]), ...cuts];
    });
  });
}

const spelt = (point) => point.map((value) => Math.round(value * 1000)).join();

/** Each face as a fan from its middle, so that every triangle has one edge of the face to darken. */
function facets(outer) {
  const edges = outer.flatMap(({ corners, normal }) => {
    const middle = mean(corners);
    return corners.map((a, at) => {
      const b = corners.at(at - 1);
      return { a, b, middle, normal, key: `${spelt(plus(a, b))} ${spelt(normal)}` };
    });
  });
  const faces = new Map(); // two on one edge and in one plane make a seam, and not a crease
  for (const { key } of edges) faces.set(key, (faces.get(key) ?? 0) + 1);
  return edges.flatMap(({ a, b, middle, normal, key }) => {
    const [along, inward] = [minus(b, a), minus(middle, a)];
    const depth = Math.sqrt(dot(inward, inward) - dot(inward, along) ** 2 / dot(along, along));
    const strength = faces.get(key) > 1 ? 0.14 : 0.75;
    return [
      ...a,
      ...normal,
      0,
      strength,
      ...b,
      ...normal,
      0,
      strength,
      ...middle,
      ...normal,
      depth,
      strength,
    ];
  });
}

function balls(grid, cells, rings) {
  const point = (ring, step) => {
    const [down, round] = [(Math.PI * ring) / rings, (Math.PI * step) / rings];
    return [Math.sin(down) * Math.cos(round), Math.sin(down) * Math.sin(round), Math.cos(down)];
  };
  const normals = [];
  for (let i = 0; i < rings; i++) {
    for (let j = 0; j < 2 * rings; j++)
      normals.push(
        point(i, j),
        point(i + 1, j),
        point(i + 1, j + 1),
        point(i, j),
        point(i + 1, j + 1),
        point(i, j + 1),
      );
  }
  const centres = cells.map((cell) => centreOf(grid, cell));
  return centres.flatMap((centre) =>
    normals.flatMap((normal) => [...plus(centre, times(normal, grid.radius)), ...normal, 1, 0]),
  );
}

/**
 * Triangles, with eight numbers to a vertex: its place, its normal, its distance from the face's edge, and
 * how dark that edge is. Balls are rougher where a scene has many `sceneCells`.
 */
export const meshOf = (grid, cells, sceneCells) =>
  new Float32Array(
    grid.radius
      ? balls(grid, cells, sceneCells > 2000 ? 3 : sceneCells > 200 ? 7 : 14)
      : facets(outerFaces(grid, cells)),
  );

export const bevelledMesh = (grid, cells, bevel) =>
  new Float32Array(facets(bevelledFaces(grid, cells, bevel)));

/** A small SVG of a shape, for grids whose layers cannot be drawn. Far faces are painted first. */
export function sketch(grid, cells, fill) {
  const [across, up, near] = axesOf(FIRST_VIEW);
  const faces = outerFaces(grid, cells).filter(({ normal }) => dot(normal, near) > 0);
  faces.sort((a, b) => dot(mean(a.corners), near) - dot(mean(b.corners), near));
  const { centre, radius } = enclosing(
    faces.flatMap(({ corners }) => corners.map((each) => ({ centre: each, radius: 0 }))),
  );
  const polygons = faces.flatMap(({ corners, normal }) => {
    const points = corners.map((corner) => `${dot(corner, across)},${-dot(corner, up)}`).join(" ");
    const shade = { points, "fill-opacity": 0.25 - 0.2 * dot(normal, up) + 0.1 * dot(normal, across) };
    return [graphic("polygon", { points, fill }), graphic("polygon", shade)];
  });
  const viewBox = [dot(centre, across) - radius, -dot(centre, up) - radius, 2 * radius, 2 * radius].join(" ");
  return graphic("svg", { viewBox, width: 46, "aria-hidden": true }, polygons);
}
