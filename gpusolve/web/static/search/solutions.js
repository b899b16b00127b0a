// The mode that shows a solution: as layers on the canvas and, if it is a solid, in 3D beside them.

import { $, element, image, press, several } from "../common/dom.js";
import { facts } from "../common/server.js";
import { boardScene, remark } from "../editor/board.js";
import { dressed } from "../editor/looks.js";
import { toggle } from "../editor/play.js";
import { gridOf, labelAt } from "../store/puzzle.js";
import { state, subscribe, update } from "../store/store.js";
import { hasWalls, lifted, wallsPart, wallTiles } from "../store/walls.js";
import { createPlayer } from "../viewer/player.js";
import { cellAt } from "../viewer/turns.js";
import { createViewer } from "../viewer/viewer.js";
import { hasWebGL } from "../viewer/webgl.js";
import { current } from "./gallery.js";
import { solve } from "./search.js";

let viewer = null; // made when first needed, and then kept, since a page may have only a few of them
let player = null;
let stances = null; // by piece, of those in hand, at the plan's present move

function scene() {
  const { puzzle } = state;
  const solution = current();
  if (puzzle.cover) {
    const { items, options } = puzzle.cover;
    if (solution) return { extra: element("pre", {}, solution.text) };
    return remark(
      `An exact cover of ${several(items.length, "item")} by ${several(options.length, "option")}.`,
    );
  }
  const grid = gridOf(puzzle);
  const pieces = dressed(puzzle, solution.pieces);
  if (stances) {
    const walls = stances.has(pieces.length) ? wallTiles(puzzle) : [];
    const slid = (piece, at) => ({
      ...piece,
      cells: stances.has(at) ? piece.cells.map((cell) => cellAt(grid, cell, stances.get(at))) : [],
    });
    return boardScene({ ...puzzle, board: { ...puzzle.board, cells: {} } }, pieces.map(slid), walls);
  }
  if (solution.picture && !grid.solid) return { extra: image(solution.picture) };
  const guide = puzzle.board.groups.length
    ? "Click the cell of another label to solve with that one open."
    : "";
  return { ...boardScene(puzzle, pieces), guide };
}

/** What to show in 3D: a solution, or a position on a grid that has no layers to show it in. */
function solidParts() {
  const { puzzle, mode } = state;
  const grid = gridOf(puzzle);
  if (hasWalls(puzzle) && mode === "solution" && (grid.solid || current().moves)) {
    const pieces = dressed(puzzle, current().pieces).map((piece) => ({
      ...piece,
      cells: lifted(piece.cells),
    }));
    return [...pieces, wallsPart(puzzle)];
  }
  if (!grid.solid || puzzle.cover) return null;
  if (mode === "solution") return dressed(puzzle, current().pieces);
  if (grid.layered || mode === "draw") return null;
  const taken = new Set(puzzle.placed.flatMap(({ cells }) => cells));
  const cells = Object.keys(puzzle.board.cells).filter((cell) => !taken.has(cell));
  const empty = cells.length ? [{ piece: "Empty cells", tag: "Empty", fill: "#dfe5ee", cells }] : [];
  return [...empty, ...dressed(puzzle, puzzle.placed)];
}

function showSolid() {
  const [parts, solution] = [solidParts(), current()];
  const grid = hasWalls(state.puzzle) ? facts.grids.cube : gridOf(state.puzzle);
  player?.stop();
  [player, stances] = [null, null];
  const turnable = parts && hasWebGL() && !solution?.picture; // with WebGL, only far-apart cells have one
  if (turnable) {
    viewer ??= createViewer();
    viewer.show(grid, parts, solution?.moves ? state.gallery : state.slot);
  }
  const picture = solution ? solution.picture : state.sketch;
  const content = turnable ? viewer.element : parts && picture && image(picture);
  const onStep = (now) => {
    stances = now;
    solution.movesMade = player.time;
    update();
  };
  if (solution?.moves) player = createPlayer(grid, solution, parts, turnable && viewer, onStep);
  if (solution?.movesMade) queueMicrotask(() => player?.jump(solution.movesMade));
  if ($("solid").firstChild !== content) $("solid").replaceChildren(content || "");
  $("player").replaceChildren(player?.element ?? "");
  $("solid").hidden = !content;
  $("views").hidden = !content || !grid.layered;
  $("stage").classList.toggle("both", Boolean(content) && grid.layered);
  document.body.classList.toggle("viewing", Boolean(content || player) && state.mode === "solution");
}

function key(name) {
  const id = { PageUp: "previous", p: "previous", P: "previous", PageDown: "next", n: "next", N: "next" }[
    name
  ];
  if (id && state.mode === "solution") $(id).click();
  return Boolean(id);
}

/** A key for the plan or the solid on show. Returns whether it was used. */
export const pressSolidKey = (event) =>
  Boolean(player?.key(event) || (viewer?.element.offsetParent && viewer.key(event)));

for (const button of $("views").children) {
  button.onclick = () => {
    $("stage").dataset.view = button.dataset.view;
    press($("views"), "view", button.dataset.view);
  };
}

subscribe(showSolid, () => [current() ?? state.puzzle, state.mode, state.sketch]);

/** On a solved calendar, a click on another date solves that one. */
function chooseLabel(cell) {
  const { board } = state.puzzle;
  const label = labelAt(board, cell);
  if (label === undefined || board.opened.includes(label)) return;
  toggle(label);
  solve();
}

export const solution = {
  scene,
  key,
  showing: () => stances ?? current(),
  get act() {
    return state.puzzle.board.groups.length ? chooseLabel : undefined;
  },
};
