// What a cell of a piece shows. That is its mark, "" for none; or { mark, sides } if it has labelled edges.
// `sides` maps a side to its label. A side is the neighbour behind it less the cell itself, as in "0,-1".

const numbers = (text) => text.split(",").map(Number);

export const markOf = (face) => face?.mark ?? face;

export const sidesOf = (face) => face?.sides ?? {};

export function faceWith(mark, sides) {
  const labelled = Object.entries(sides).filter(([, label]) => label);
  return labelled.length ? { mark, sides: Object.fromEntries(labelled.sort()) } : mark;
}

export const behind = (cell, side) =>
  numbers(cell)
    .map((value, at) => value + numbers(side)[at])
    .join(",");

export const opposite = (side) =>
  numbers(side)
    .map((value) => -value)
    .join(",");

/** The face of a tile after a transform of the grid. */
export function turnedFace(grid, tile, face, { matrix, tiles, offsets, divisor }) {
  const turned = (side) => {
    const [other, ...point] = grid.tiled ? numbers(side) : [0, ...numbers(side)];
    const step = matrix.map(
      (row, i) =>
        row.reduce((sum, m, j) => sum + m * point[j], 0) / divisor +
        offsets[tile + other][i] -
        offsets[tile][i],
    );
    return (grid.tiled ? [tiles[tile + other] - tiles[tile], ...step] : step).join(",");
  };
  const sides = Object.entries(sidesOf(face)).map(([side, label]) => [turned(side), label]);
  return faceWith(markOf(face), Object.fromEntries(sides));
}

/** What a placed piece keeps of a shape that lies on the board: the sides of its labelled cells, if any. */
export function lying(shape) {
  const labelled = Object.entries(shape).filter(([, face]) => face.sides);
  return labelled.length ? { sides: Object.fromEntries(labelled.map(([at, face]) => [at, face.sides])) } : {};
}

/** Whether a shape that lies on the board has these `sides` of a placed piece. */
export const liesAs = (shape, sides) =>
  Object.entries(shape).every(
    ([cell, face]) =>
      JSON.stringify(faceWith("", sidesOf(face))) === JSON.stringify(faceWith("", sides[cell] ?? {})),
  );

export const labelsOn = (piece) =>
  piece.shapes.flatMap((shape) => Object.values(shape).flatMap((face) => Object.values(sidesOf(face))));
