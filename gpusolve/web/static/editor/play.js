// The mode in which pieces are placed by hand.

import { $, several, speak } from "../common/dom.js";
import { lying } from "../common/faces.js";
import { centre, depth, distance, middle, split, transformed } from "../common/grids.js";
import { notify } from "../common/notice.js";
import { crosses } from "../common/sticks.js";
import { edgesAgree, mismatch } from "../store/matching.js";
import { carrier, liesOnBoard, orientationOn } from "../store/placing.js";
import { copiesLeft, gapsIfSolved, gridOf, labelAt, openedCells, size, turnable } from "../store/puzzle.js";
import { edit, state, subscribe, update } from "../store/store.js";
import { boardScene } from "./board.js";
import { dressed, fillOf } from "./looks.js";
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
  const fits = (shape) =>
    size(shape) === size(held.shape) && // round a joined edge it may meet itself
    liesOnBoard(puzzle, shape) &&
    Object.keys(shape).every((at) => !taken.has(at)) &&
    !mismatch(puzzle, lying(shape)) &&
    !crosses(grid, Object.keys(shape), puzzle.placed);
  const fill = fillOf(puzzle, held.kind);
  if (heldPiece().mobility === "stationary") return { shape: held.shape, fill, fits: fits(held.shape) };

  const [tile] = split(grid, cell);
  const own = Object.keys(held.shape);
  const heart = middle(own.map((each) => centre(grid, each)));
  const remoteness = (each) => 100 * depth(grid, each) + distance(centre(grid, each), heart);
  const handles = own
    .filter((each) => split(grid, each)[0] === tile)
    .sort((a, b) => remoteness(a) - remoteness(b));
  const carry = carrier(puzzle);
  const positions = handles.slice(0, 64).map((handle) => carry(held.shape, handle, cell));
  const shape = positions.find(fits);
  return { shape: shape ?? positions[0] ?? {}, fill, fits: Boolean(shape) };
}

function place(cell) {
  const { shape, fits } = ghost(cell);
  const piece = heldPiece();
  const clash = !fits && liesOnBoard(state.puzzle, shape) && mismatch(state.puzzle, lying(shape));
  if (!fits)
    return notify(
      `${piece.name} does not fit there${clash ? `: ${clash}` : ""}. Turn it, or try another cell.`,
    );
  const held = copiesLeft(state.puzzle, piece) > 1 ? state.held : null;
  edit((puzzle) => puzzle.placed.push({ piece: piece.name, cells: Object.keys(shape), ...lying(shape) }), {
    held,
  });
}

function lift(placed) {
  const { puzzle } = state;
  const kind = puzzle.pieces.findIndex((piece) => piece.name === placed.piece);
  const shape = orientationOn(puzzle, puzzle.pieces[kind], placed);
  edit((copy) => copy.placed.splice(puzzle.placed.indexOf(placed), 1), { held: holding(kind, shape) });
  speak(`${placed.piece} lifted`);
}

/** Open a labelled cell, in place of the other open one of its group, or close it again. */
export function toggle(label) {
  edit(({ board }) => {
    const rivals = [label, ...board.groups.filter((group) => group.includes(label)).flat()];
    board.opened = [
      ...board.opened.filter((each) => !rivals.includes(each)),
      ...(board.opened.includes(label) ? [] : [label]),
    ];
  });
  const { unreal = [], opened } = state.puzzle.board;
  const never = unreal.find((labels) => labels.every((each) => opened.includes(each)));
  if (never) notify(`There is no ${never.join(" ")}, so this may have no solution.`);
}

function act(cell) {
  const placed = state.puzzle.placed.find((each) => each.cells.includes(cell));
  const label = labelAt(state.puzzle.board, cell);
  if (placed) lift(placed);
  else if (state.held) place(cell);
  else if (label !== undefined) toggle(label);
}

function key(name) {
  if (name === "Escape" && state.held) {
    update({ held: null });
    return true;
  }
  const action = { r: "turn", f: "mirror", t: "tip" }[name.toLowerCase()];
  if (action) move(action);
  return Boolean(action);
}

function guide() {
  const { puzzle } = state;
  if (!gridOf(puzzle).layered) return "Pieces cannot be placed by hand on this grid. Hint places one.";
  if (!edgesAgree(puzzle) && !state.held)
    return "Some edges are not known to match. Click a placed piece to lift it.";
  const gaps = edgesAgree(puzzle) ? gapsIfSolved(puzzle) : null;
  const unless = puzzle.rules?.length ? " if the rules hold, which Hint checks" : "";
  if (gaps === 0) return `The board is full: solved${unless ? `${unless}.` : "!"}`;
  const solved = gaps ? `This is solved${unless}, with ${several(gaps, "cell")} left empty. ` : "";
  if (state.held)
    return `${solved}Click a cell to place ${heldPiece().name}. R turns it, F flips it, Escape puts it down.`;
  if (puzzle.pieces.every((piece) => copiesLeft(puzzle, piece) < 1) && puzzle.placed.length)
    return solved || "Every piece is placed, but the board is not full.";
  const labels = puzzle.board.labels.length ? " Click a label to leave it open." : "";
  return `${solved}Choose a piece, then a cell. Click a placed piece to lift it.${labels}`;
}

for (const name of ["turn", "mirror", "tip"]) $(name).onclick = () => move(name);
$("lift-all").onclick = () => edit((puzzle) => Object.assign(puzzle, { placed: [] }));

subscribe(() => {
  const { puzzle } = state;
  $("play-tools").hidden = state.mode !== "play" || Boolean(puzzle.cover);
  for (const [name, can] of Object.entries(allowed())) $(name).disabled = !can;
  $("tip").hidden = !gridOf(puzzle).solid && puzzle.pieces.every((piece) => piece.shapes.length < 2);
  $("tip").textContent = gridOf(puzzle).solid ? "Tip over" : "Other shape";
  $("held").replaceChildren(
    state.held ? thumbnail(gridOf(puzzle), state.held.shape, fillOf(puzzle, state.held.kind)) : "",
  );
  $("lift-all").disabled = !puzzle.placed.length;
});

export const play = {
  scene: () => ({ ...boardScene(state.puzzle, dressed(state.puzzle, state.puzzle.placed)), guide: guide() }),
  act,
  ghost,
  key,
};
