// The page's state, with undo, kept across reloads.

import { notify } from "./dom.js";
import { VERSION, blankPuzzle, gridOf } from "./puzzle.js";

const STORAGE = `gpusolve.work.v${VERSION}`; // a later version leaves this one's work alone
const UNDOS = 200;

export const state = {
  puzzle: blankPuzzle("square"),
  source: null, // { request, boards, at } where the puzzle is one board of several
  mode: "draw", // or "play", or "solution"
  flips: true, // for pieces yet to be drawn
  piece: -1, // the one being drawn; -1 is the board
  shape: 0, // which of its alternative shapes
  layer: 0,
  pen: "cell",
  held: null, // in "play": { kind, poses, pose, shape }
  solutions: [],
  shown: 0,
  allFound: false,
  loads: 0, // changes whenever a different puzzle takes the place of the last
  past: [],
  future: [],
};

const views = [];
const watchers = [];

/** Call `view` after every change of state. */
export const subscribe = (view) => views.push(view);

/** Call `watcher` whenever the puzzle changes, which makes any result stale. */
export const watchPuzzle = (watcher) => watchers.push(watcher);

export function update(changes = {}) {
  Object.assign(state, changes);
  for (const view of views) view();
}

const snapshot = () => ({ puzzle: state.puzzle, source: state.source, loads: state.loads });

function adopt(changes, stale = true) {
  Object.assign(state, changes);
  const piece = state.puzzle.pieces[state.piece];
  if (!piece) state.piece = -1;
  if (!piece?.shapes[state.shape]) state.shape = 0;
  if (!gridOf(state.puzzle).solid) state.layer = 0;
  if (stale) {
    Object.assign(state, { solutions: [], shown: 0, allFound: false, held: changes.held ?? null });
    if (state.mode === "solution") state.mode = "play";
    for (const watcher of watchers) watcher();
  }
  update();
  save();
}

function remember() {
  state.past = [...state.past.slice(1 - UNDOS), snapshot()];
  state.future = [];
}

/** Change a copy of the puzzle. A change that `continues` the last, as in one stroke, is undone with it. */
export function edit(change, { continues = false, stale = true, ...changes } = {}) {
  const puzzle = structuredClone(state.puzzle);
  change(puzzle);
  if (!continues) remember();
  adopt({ puzzle, ...changes }, stale);
}

let loads = 0;

export function load(puzzle, source = null, mode = "play") {
  remember();
  adopt({
    puzzle,
    source,
    mode,
    piece: -1,
    layer: 0,
    pen: "cell",
    flips: !gridOf(puzzle).solid,
    loads: ++loads,
  });
}

function travel(from, to) {
  if (!from.length) return;
  to.push(snapshot());
  adopt(from.pop());
}

export const undo = () => travel(state.past, state.future);
export const redo = () => travel(state.future, state.past);

// A tab's own storage comes first, so that two tabs keep their own puzzles over a reload.
const STORES = ["sessionStorage", "localStorage"];

export function save() {
  const { puzzle, source, flips } = state;
  const small = JSON.stringify(source).length < 500_000;
  const mode = state.mode === "draw" ? "draw" : "play";
  const text = JSON.stringify({ puzzle, source: small ? source : null, mode, flips });
  try {
    for (const store of STORES) window[store].setItem(STORAGE, text);
  } catch {
    notify("The browser cannot store this puzzle, so a reload would lose it. Download it to keep it.", "bad");
  }
}

export function restore() {
  const fresh = { ...state };
  try {
    update(JSON.parse(STORES.map((store) => window[store].getItem(STORAGE)).find(Boolean) ?? "{}"));
  } catch {
    update(fresh);
    notify("The work stored in this browser could not be read.", "bad");
  }
}
