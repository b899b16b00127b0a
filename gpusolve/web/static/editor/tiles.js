// Drawing cells as SVG. A tile is { cell, look, owner, fill, mark, sides, text, name }, and all but the first two
// are optional. `look` holds classes of tiles.css, and a wall runs between tiles whose owners differ.

import { inkOn } from "../common/colour.js";
import { element, graphic } from "../common/dom.js";
import { markOf } from "../common/faces.js";
import {
  bounds,
  centre,
  depth,
  depths,
  distance,
  least,
  middle,
  polygon,
  scattered,
} from "../common/grids.js";
import { bar, courses, reach } from "../common/sticks.js";
import { sketch } from "../viewer/solids.js";
import { wedges } from "./labels.js";

const spot = ([x, y]) => `${Math.round(x * 1000) / 1000},${Math.round(y * 1000) / 1000}`;

const filled = (corners, attributes) =>
  graphic("polygon", { points: corners.map(spot).join(" "), ...attributes });

export const outline = (grid, cell, attributes) =>
  filled((grid.sticks ? bar : polygon)(grid, cell), attributes);

/** Text that shrinks once it has more letters than there is `room` for. */
export function writing([x, y], text, height, fill, room = 2.6) {
  const letters = [...text];
  const shown = letters.length > 9 ? `${letters.slice(0, 8).join("")}…` : text;
  // Browsers enforce a least font size, so the text is set large and scaled down.
  const scale = (height * Math.min(1, room / Math.min(letters.length, 9))) / 20;
  return graphic("text", { transform: `translate(${x} ${y}) scale(${scale})`, "font-size": 20, fill }, shown);
}

export function markOn(grid, cell, mark) {
  if (!mark) return [];
  const [cx, cy] = centre(grid, cell);
  const hole = graphic("circle", { cx, cy, r: 0.24, class: "mark" });
  return mark === "o" ? [hole] : [hole, writing([cx, cy], mark, 0.34, "#1c2430")];
}

/** The labels of a cell's sides. Those that can be `painted` say which side they are. */
export function labelsOf(grid, cell, sides = {}, painted = false) {
  return wedges(grid, cell, sides).flatMap(({ side, points, spot: at, tag, fill }) => [
    filled(points, {
      class: fill ? "label" : "label bare",
      fill,
      ...(painted && { "data-cell": cell, "data-side": side }),
    }),
    ...(tag ? [writing(at, tag, 0.19, fill && inkOn(fill), 2)] : []),
  ]);
}

/** The pieces that have labels are pale, so that their own colour does not pass for one. */
const labelledOwners = (tiles) => new Set(tiles.filter(({ sides }) => sides).map(({ owner }) => owner));

function walls(grid, tiles) {
  const sides = new Map();
  for (const { cell, owner } of tiles.filter((tile) => tile.owner !== undefined)) {
    const corners = polygon(grid, cell).map(spot);
    corners.forEach((corner, i) => {
      const path = `M${[corner, corners.at(i - 1)].sort().join("L")}`;
      if (sides.get(path) === owner) sides.delete(path);
      else sides.set(path, owner);
    });
  }
  return graphic("path", { d: [...sides.keys()].join(""), class: "wall" });
}

/** Give the text of each piece to its most central tile in a layer, or to all where walls cannot show it. */
function named(grid, tiles) {
  const [pieces, labelled] = [new Map(), labelledOwners(tiles)];
  for (const tile of tiles.filter((each) => each.name)) {
    pieces.set(tile.owner, pieces.get(tile.owner) ?? []);
    pieces.get(tile.owner).push({ ...tile, at: centre(grid, tile.cell) });
  }
  return [...pieces.values()].flatMap((part) => {
    const heart = middle(part.map((tile) => tile.at));
    const apart = grid.sticks ? grid.step * 1.01 : 1.3;
    const loose = part.some(
      (a) => part.length < 50 && part.every((b) => a === b || distance(a.at, b.at) > apart),
    );
    const free = part.filter((tile) => !tile.mark);
    const chosen =
      grid.even || loose || !free.length ? free : [least(free, (tile) => distance(tile.at, heart))];
    if (labelled.has(part[0].owner) && !grid.sticks)
      return chosen.flatMap(({ at, name, fill }) => [
        graphic("circle", { cx: at[0], cy: at[1], r: 0.15, fill, class: "tag small" }),
        writing(at, name, 0.17, inkOn(fill), 2),
      ]);
    return chosen.flatMap(({ at, name, fill }) =>
      grid.sticks
        ? [
            graphic("circle", { cx: at[0], cy: at[1], r: 0.24, fill, class: "tag" }),
            writing(at, name, 0.3, inkOn(fill), 2),
          ]
        : [writing(at, name, 0.42, inkOn(fill))],
    );
  });
}

function frame([left, top, right, bottom], scale, ...parts) {
  const [width, height] = [right - left + 0.16, bottom - top + 0.16];
  const viewBox = `${left - 0.08} ${top - 0.08} ${width} ${height}`;
  return graphic("svg", { class: "tiles", viewBox, width: width * scale, "aria-hidden": true }, ...parts);
}

const tileParts = (grid, tiles, pale = labelledOwners(tiles)) => [
  ...tiles.map(({ cell, look, fill, owner }) =>
    outline(grid, cell, {
      class: pale.has(owner) ? `${look} pale` : look,
      fill,
      "data-cell": look === "below" ? undefined : cell,
    }),
  ),
  ...tiles.flatMap(({ cell, sides, painted }) => labelsOf(grid, cell, sides, painted)),
  walls(grid, tiles),
];

/** Each stick is a wide line with a narrower one on it, and has an unseen polygon that a pointer hits. */
function stickParts(grid, tiles) {
  const paths = courses(grid, tiles).map((points) => `M${points.map(spot).join("L")}`);
  const lines = (part, width) =>
    tiles.map(({ look, fill }, i) =>
      graphic("path", { d: paths[i], class: `stick ${part} ${look}`, color: fill, "stroke-width": width }),
    );
  return [
    ...tiles.map(({ cell, look }) =>
      filled(reach(grid, cell), { class: `reach ${look}`, "data-cell": cell }),
    ),
    ...lines("rim", grid.sticks.thickness),
    ...lines("core", grid.sticks.thickness - 0.07),
  ];
}

export const layerParts = (grid, tiles) => [
  ...(grid.sticks ? stickParts : tileParts)(grid, tiles),
  ...tiles.flatMap(({ cell, mark, text }) =>
    text ? [writing(centre(grid, cell), text, 0.36)] : markOn(grid, cell, mark),
  ),
  ...named(grid, tiles),
];

export const shapeTiles = (shape, fill) =>
  Object.entries(shape).map(([cell, face]) => ({
    cell,
    mark: markOf(face),
    sides: face.sides,
    owner: 0,
    look: fill ? "piece" : "cell",
    fill,
  }));

export const inLayer = (grid, tiles, z) => tiles.filter((tile) => depth(grid, tile.cell) === z);

const RISE = [-0.35, -0.45]; // how far one layer of a thumbnail is drawn from the one below

const risen = ([x, y], layers) => [x + layers * RISE[0], y + layers * RISE[1]];

/** What shows of a layer's upright faces once the layer itself is drawn over them. */
function flanks(grid, tiles) {
  return tiles.flatMap(({ cell, look, fill }) =>
    polygon(grid, cell).map((a, i, corners) => {
      const b = corners.at(i - 1);
      const points = [a, b, risen(b, -1), risen(a, -1)].map(spot).join(" ");
      return graphic("polygon", { points, fill, class: `${look} flank` });
    }),
  );
}

/** A small picture of a shape. A solid's layers are stacked, seen at a slant. */
export function thumbnail(grid, shape, fill) {
  const cells = Object.keys(shape);
  if (!grid.layered && cells.length && cells.length <= 5000)
    return element("div", { class: "thumb" }, sketch(grid, cells, fill ?? "#dfe5ee"));
  const [box, layers] = [bounds(grid, cells), depths(grid, cells)];
  const height = layers.length ? layers.at(-1) - layers[0] : 0;
  if (cells.length > 1000 || height > 100 || scattered(box)) {
    return element("div", { class: "thumb quiet" }, "large");
  }
  const thick = grid.solid && !grid.even;
  const scale = Object.values(shape).some(({ sides }) => sides) ? 44 : 13;
  const picture = frame([...risen(box, height), ...risen(box.slice(2), thick ? -1 : 0)], scale);
  for (const z of layers) {
    const tiles = inLayer(grid, shapeTiles(shape, fill), z);
    const transform = `translate(${risen([0, 0], z - layers[0])})`;
    picture.append(graphic("g", { transform }, thick && flanks(grid, tiles), layerParts(grid, tiles)));
  }
  for (const tile of picture.querySelectorAll("[data-cell]")) tile.removeAttribute("data-cell");
  return element("div", { class: "thumb" }, picture);
}
