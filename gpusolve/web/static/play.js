// The mode in which pieces are placed by hand.

import { boardView } from "./board.js";
import { $, notify, speak } from "./dom.js";
import { centre, depth, distance, middle, shift, split, transformed } from "./grids.js";
import { colourOf, copiesLeft, gridOf, liftWhere, openedCells, size, turnable } from "./puzzle.js";
import { edit, state, subscribe, update } from "./store.js";
import { thumbnail } from "./tiles.js";

/** The ways to hold a piece that turning it on the table cannot reach: its other shapes, and other sides. */
function posesOf(grid, piece) {
  const shapes = piece.shapes.filter(size);
  if (!turnable(piece) || !grid.solid) return shapes;
  const poses = [];
  const seen = new Set();
  for (const shape of shapes) {
    for (const rotation of grid.transforms.slice(0, grid.rotations)) {
      let image = transformed(grid, shape, rotation);
      if (image && !seen.has(JSON.stringify(image))) poses.push(image);
      for (
        ;
        image && !seen.has(JSON.stringify(image));
        image = transformed(grid, image, grid.transforms[1])
      ) {
        seen.add(JSON.stringify(image));
      }
    }
  }
  return poses;
}

/** The piece of this kind in the hand, as it is drawn or as `shape`. */
export function holding(kind, shape) {
  const poses = posesOf(gridOf(state.puzzle), state.puzzle.pieces[kind]);
  return poses.length ? { kind, poses, pose: 0, shape: shape ?? poses[0] } : null;
}

const heldPiece = () => state.puzzle.pieces[state.held?.kind];

const allowed = () => ({
  turn: Boolean(state.held) && turnable(heldPiece()),
  mirror: heldPiece()?.mobility === "mirror",
  tip: state.held?.poses.length > 1,
});

function move(name) {
  if (!allowed()[name]) return;
  const grid = gridOf(state.puzzle);
  const { held } = state;
  const pose = (held.pose + (name === "tip")) % held.poses.length;
  const shape =
    name === "tip"
      ? held.poses[pose]
      : transformed(grid, held.shape, grid.transforms[name === "turn" ? 1 : grid.rotations]);
  update({ held: { ...held, pose, shape } });
}

/** Where the held piece would go if dropped on a cell: a position that fits, if any covers that cell. */
function ghost(cell) {
  if (!state.held) return null;
  const { puzzle, held } = state;
  const grid = gridOf(puzzle);
  const taken = new Set([...openedCells(puzzle.board), ...puzzle.placed.flatMap((placed) => placed.cells)]);
  const agree = (mark, under) =>
    puzzle.fits ? !mark || !under || puzzle.fits.some(([a, b]) => a === mark && b === under) : mark === under;
  const fits = (shape) =>
    Object.entries(shape).every(
      ([at, mark]) => at in puzzle.board.cells && !taken.has(at) && agree(mark, puzzle.board.cells[at]),
    );
  const fill = colourOf(held.kind)[0];
  if (heldPiece().mobility === "stationary") return { shape: held.shape, fill, fits: fits(held.shape) };

  const [tile, point] = split(grid, cell);
  const own = Object.keys(held.shape);
  const heart = middle(own.map((each) => centre(grid, each)));
  const remoteness = (each) => 100 * depth(grid, each) + distance(centre(grid, each), heart);
  const handles = own
    .filter((each) => split(grid, each)[0] === tile)
    .sort((a, b) => remoteness(a) - remoteness(b));
  const positions = handles.slice(0, 64).map((handle) => {
    const by = split(grid, handle)[1].map((value, axis) => point[axis] - value);
    return Object.fromEntries(own.map((each) => [shift(grid, each, by), held.shape[each]]));
  });
  const shape = positions.find(fits);
  return { shape: shape ?? positions[0] ?? {}, fill, fits: Boolean(shape) };
}

function place(cell) {
  const { shape, fits } = ghost(cell);
  const piece = heldPiece();
  if (!fits) return notify(`${piece.name} does not fit there. Turn it, or try another cell.`);
  notify("");
  const held = copiesLeft(state.puzzle, piece) > 1 ? state.held : null;
  edit((puzzle) => puzzle.placed.push({ piece: piece.name, cells: Object.keys(shape) }), { held });
}

function lift(placed) {
  const { puzzle } = state;
  const kind = puzzle.pieces.findIndex((piece) => piece.name === placed.piece);
  // Under BurrTools' rule the board's marks do not tell what the piece's are.
  const shape = puzzle.fits
    ? undefined
    : Object.fromEntries(placed.cells.map((cell) => [cell, puzzle.board.cells[cell]]));
  edit((copy) => copy.placed.splice(puzzle.placed.indexOf(placed), 1), { held: holding(kind, shape) });
  speak(`${placed.piece} lifted`);
}

/** Open a labelled cell, in place of the other open one of its group, or close it again. */
function toggle(label) {
  edit(({ board }) => {
    const rivals = [label, ...board.groups.filter((group) => group.includes(label)).flat()];
    board.opened = [
      ...board.opened.filter((each) => !rivals.includes(each)),
      ...(board.opened.includes(label) ? [] : [label]),
    ];
  });
}

function act(cell) {
  const placed = state.puzzle.placed.find((each) => each.cells.includes(cell));
  const [label] = state.puzzle.board.labels.find(([, at]) => at === cell) ?? [];
  if (placed) lift(placed);
  else if (state.held) place(cell);
  else if (label !== undefined) toggle(label);
}

function key(name) {
  const action = { r: "turn", f: "mirror", t: "tip" }[name.toLowerCase()];
  if (action) move(action);
  else if (name === "Escape" && state.held) update({ held: null });
  return Boolean(action);
}

function guide() {
  const { puzzle } = state;
  if (state.held)
    return `Click a cell to place ${heldPiece().name}. Keys: arrows, Space, R to turn, F to flip.`;
  const { placed: pieces, board } = puzzle;
  const covered = pieces.reduce((sum, placed) => sum + placed.cells.length, openedCells(board).size);
  if (
    pieces.length &&
    covered === size(board.cells) &&
    puzzle.pieces.every((p) => copiesLeft(puzzle, p) <= p.high - p.low)
  ) {
    return "The board is full: solved!";
  }
  return `Choose a piece, then a cell. Click a placed piece to lift it.${board.labels.length ? " Click a label to leave it open." : ""}`;
}

for (const name of ["turn", "mirror", "tip"]) $(name).onclick = () => move(name);
$("lift-all").onclick = () => edit((puzzle) => liftWhere(puzzle, () => true));

subscribe(() => {
  const { puzzle } = state;
  $("play-tools").hidden = state.mode !== "play" || Boolean(puzzle.cover);
  for (const [name, can] of Object.entries(allowed())) $(name).disabled = !can;
  $("tip").hidden = !gridOf(puzzle).solid && puzzle.pieces.every((piece) => piece.shapes.length < 2);
  $("tip").textContent = gridOf(puzzle).solid ? "Tip over" : "Other shape";
  $("held").replaceChildren(
    state.held ? thumbnail(gridOf(puzzle), state.held.shape, colourOf(state.held.kind)) : "",
  );
  $("lift-all").disabled = !puzzle.placed.length;
});

export const play = {
  view: () => ({ ...boardView(state.puzzle, state.puzzle.placed), guide: guide() }),
  act,
  ghost,
  key,
};
