// The labels of edges: their colours and places, as in gpusolve/render/labels/, and the pen that paints them.

import { shaded } from "../common/colour.js";
import { behind, faceWith, labelsOn, markOf, sidesOf } from "../common/faces.js";
import { centre, middle, split } from "../common/grids.js";
import { facts } from "../common/server.js";
import { outerSides } from "../store/matching.js";
import { state } from "../store/store.js";
import { tags } from "./looks.js";

const known = new WeakMap(); // by puzzle

/** Long labels go by their first letters or their initials, if those all differ. */
function shortened(labels) {
  const initials = (label, most) =>
    (label.match(/[a-z0-9]+/gi) ?? ["?"]).slice(0, most).map(([first]) => first);
  const forms = [1, 2].map((most) =>
    labels.map((label) => (label.length > 2 ? initials(label, most).join("") : label)),
  );
  return forms.find((each) => new Set(each).size === labels.length) ?? tags(labels);
}

/** A label that names a colour has it. Two that match only each other are shades of one colour. */
function stylesOf({ pieces, matches }) {
  const labels = [...new Set(pieces.flatMap(labelsOn))].sort();
  const partners = (label) => (matches ?? []).filter((pair) => pair.includes(label)).flat();
  const { named, tints } = facts.labels;
  const [short, bases, uses] = [shortened(labels), new Map(), new Map()];
  let fresh = 0;
  const style = (label, at) => {
    const word = label
      .toLowerCase()
      .match(/[a-z]+/g)
      ?.find((each) => Object.hasOwn(named, each));
    const family = [...new Set(partners(label).flatMap(partners))];
    const twin = family.length === 2 && family.find((each) => bases.has(each));
    const base = word ? named[word] : (bases.get(twin) ?? facts.colours[fresh++ % facts.colours.length][0]);
    const used = uses.get(base) ?? 0;
    bases.set(label, base);
    uses.set(base, used + 1);
    return [label, { tag: short[at], fill: shaded(base, tints[used % tints.length]) }];
  };
  return new Map(labels.map(style));
}

/** A map from each label of the puzzle on the table to its { tag, fill }. */
export function labelStyles() {
  if (!known.has(state.puzzle)) known.set(state.puzzle, stylesOf(state.puzzle));
  return known.get(state.puzzle);
}

/** Where some sides of a cell are drawn, as { side, points, spot, tag, fill }. Those with "" have no style. */
export function wedges(grid, cell, sides) {
  const [tile] = split(grid, cell);
  const [[x, y], [left, top]] = [centre(grid, cell), middle(grid.outlines[tile])];
  const drawable = Object.entries(sides).filter(([side]) => grid.sides[tile]?.[side]);
  const found = drawable.map(([side, label]) => {
    const ends = grid.sides[tile][side].map(([a, b]) => [
      x + (a - left) * grid.step,
      y + (b - top) * grid.step,
    ]);
    const { tag = "", fill } = labelStyles().get(label) ?? {};
    if (ends.length) return { side, tag, fill, points: [...ends, [x, y]], spot: middle([...ends, [x, y]]) };
    // A top or a bottom is a small diamond beside the middle.
    const up = Number(side.split(",").at(-1));
    const spot = [x + 0.25 * up, y - 0.25 * up];
    const points = [0, 1, 2, 3].map((k) => [
      spot[0] + [0.19, 0, -0.19, 0][k],
      spot[1] + [0, 0.19, 0, -0.19][k],
    ]);
    return { side, tag: (up > 0 ? "↑" : "↓") + tag, fill, points, spot, level: true };
  });
  return [...found.filter(({ level }) => !level), ...found.filter(({ level }) => level)];
}

/** The sides of a cell as the pen sees them: with "" for each outer one that has no label yet. */
export const paintable = (puzzle, shape, cell) => ({
  ...Object.fromEntries(outerSides(puzzle, shape, cell).map((side) => [side, ""])),
  ...sidesOf(shape[cell]),
});

/**
 * Put a label on a side, or take it off again. With no side, as from the keyboard, it goes on the next bare
 * one, and a cell that has none left is wiped.
 */
export function paintSide(puzzle, shape, cell, side, label) {
  const sides = paintable(puzzle, shape, cell);
  const chosen = side ?? Object.keys(sides).find((each) => !sides[each]);
  const painted = chosen ? { ...sides, [chosen]: sides[chosen] === label ? "" : label } : {};
  shape[cell] = faceWith(markOf(shape[cell]), painted);
}

/** A cell that is added to a piece covers the labels that faced it. */
export function dropInnerLabels(shape) {
  for (const [cell, face] of Object.entries(shape).filter(([, each]) => each.sides)) {
    const outer = Object.entries(face.sides).filter(([side]) => !(behind(cell, side) in shape));
    shape[cell] = faceWith(face.mark, Object.fromEntries(outer));
  }
}
