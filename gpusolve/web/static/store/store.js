// The page's state. A puzzle is never changed in place: `edit` and `load` put another in its place, and
// they alone see to undo, to storage, to the placed pieces and to the results that have gone stale.

import { notify } from "../common/notice.js";
import { keep, keepOnce, keepTab, newSlot, overwritten, startingPoint } from "./library.js";
import { blankPuzzle, copyOf, flipping, gridOf, isBlank, modeFor, sameRules } from "./puzzle.js";
import { dropClaims, settle } from "./settle.js";

const UNDOS = 200;
const WORK = ["puzzle", "source", "flips", "stock", "clues"];
const PLACE = ["mode", "piece", "shape", "layer", "camera"];

export const state = {
  // The work, which is stored.
  puzzle: blankPuzzle("square"),
  source: null, // { request, boards, at, left } where the puzzle is one board of several
  flips: true, // for pieces yet to be drawn
  stock: null, // { name, description } of the catalogue's entry that the puzzle came from
  clues: [], // the placed pieces that it came with
  // The user's place in it. Undo brings back both.
  mode: "draw", // or "play", or "solution"
  piece: -1, // the one being drawn; -1 is the board
  shape: 0, // which of its alternative shapes
  layer: 0,
  camera: null, // { left, top, scale }, or null to show the whole
  // The rest.
  slot: newSlot(), // where the work is stored; a different puzzle has a different slot
  unsaved: false,
  pen: "cell",
  held: null, // in "play": { kind, poses, pose, shape }
  gallery: null, // in "solution": what gallery.js describes
  marked: [], // the cells that an answer speaks of
  sketch: null, // a picture of the position that a hint has made, for a browser without WebGL
  past: [],
  future: [],
};

const pick = (names) => Object.fromEntries(names.map((name) => [name, state[name]]));

const saveTab = () => keepTab({ ...pick(["slot", "mode", "piece", "layer", "unsaved"]), work: pick(WORK) });

const views = [];
const watchers = { change: [], stale: [] };
let lastSeries = null;

/** Call `view` after a change of state; if `inputs` is given, only when something in that list is new. */
export const subscribe = (view, inputs) => views.push({ view, inputs });

/** Watch for any "change" of the work, or for one that makes results "stale". */
export const watch = (kind, watcher) => watchers[kind].push(watcher);

export function update(changes = {}) {
  const differs = (name) => name in changes && changes[name] !== state[name];
  const moved = ["mode", "piece", "shape"].some(differs);
  const relayered = differs("layer");
  Object.assign(state, moved && { camera: null }, changes);
  if (moved || relayered) saveTab();
  for (const each of views) {
    const now = each.inputs?.();
    if (now && each.last?.every((input, at) => input === now[at])) continue;
    each.view();
    each.last = each.inputs?.();
  }
}

/** Take on another work. `write` is the function of library.js that lists it, if it is to be listed. */
function adopt(changes, write, series = null) {
  const next = { ...state, ...changes };
  const piece = next.puzzle.pieces[next.piece];
  const stale = next.slot !== state.slot || !sameRules(next.puzzle, state.puzzle);
  next.flips = flipping(next);
  const fitted = {
    flips: next.flips,
    piece: piece ? next.piece : -1,
    shape: piece?.shapes[next.shape] ? next.shape : 0,
    layer: gridOf(next.puzzle).solid ? next.layer : 0,
    mode: next.mode === "solution" && (stale || !state.gallery) ? "play" : next.mode,
  };
  const work = Object.fromEntries(WORK.map((name) => [name, next[name]]));
  const untouched = isBlank(next.puzzle) && !next.slot.stamp;
  fitted.unsaved = Boolean(write) && !untouched && !write(next.slot, work);
  for (const watcher of watchers.change) watcher();
  if (stale) for (const watcher of watchers.stale) watcher(Boolean(series) && series === lastSeries);
  lastSeries = series;
  update({ ...(stale && { gallery: null, held: null, marked: [], sketch: null }), ...changes, ...fitted });
  saveTab();
}

const snapshot = () => pick([...WORK, ...PLACE, "slot", "unsaved"]);

function remember() {
  state.past = [...state.past.slice(1 - UNDOS), snapshot()];
  state.future = [];
}

/**
 * Change a copy of the puzzle, and make any other `changes` of state with it. Edits of one `series`, such
 * as a stroke, are undone together. In a series that is `retyped`, each takes the place of the last. The copy
 * is `from` another board of the same file, if that is given. Returns what the user has been told of it.
 */
export function edit(change, { series = null, from = state.puzzle, ...changes } = {}) {
  const continues = series && series === lastSeries;
  const before = continues && series.retyped ? state.past.at(-1).puzzle : from;
  const puzzle = copyOf(before);
  change(puzzle);
  const anotherBoard = "source" in changes;
  const remarks = settle(puzzle, before);
  if (!anotherBoard) dropClaims(puzzle, before, state);
  const named = ["name", "description"].every((field) => puzzle[field] === state.puzzle[field]);
  const workChanges = WORK.some((name) => name in changes && changes[name] !== state[name]);
  if (named && sameRules(puzzle, state.puzzle) && !workChanges) {
    update(changes);
    return remarks;
  }
  if (!continues) remember();
  if (remarks.length || !continues) notify(remarks.join(" "));
  const browsing = anotherBoard && state.stock && !state.slot.stamp && !state.unsaved;
  adopt({ puzzle, ...changes }, !browsing && keep, series);
  return remarks;
}

let givenUp = null; // the latest puzzle that the user agreed to leave unstored

/** Whether another puzzle may take this one's place. If this one is not stored, the user is asked. */
export function mayLeave() {
  if (state.unsaved) retrySaving();
  if (!state.unsaved || givenUp === state.puzzle) return true;
  const question = `The browser has no room to store ${state.puzzle.name}, so it will be lost. Leave it anyway? To keep it, cancel, and download it or make room in My puzzles.`;
  if (confirm(question)) givenUp = state.puzzle;
  return givenUp === state.puzzle;
}

/**
 * Put another puzzle on the table, and return whether the user allowed it. One that is `listed` goes into
 * My puzzles before any change.
 */
export function load(work, { slot = newSlot(), listed = true, received = false } = {}) {
  if (!mayLeave()) return false;
  remember();
  notify("");
  scrollTo(0, 0);
  const { puzzle } = work;
  const fresh = { source: null, flips: gridOf(puzzle).flips, stock: null, clues: puzzle.placed };
  const place = { mode: modeFor(puzzle), piece: -1, layer: 0, camera: null, pen: "cell" };
  const write = (...args) => keepOnce(...args, { received });
  adopt({ ...fresh, ...work, ...place, slot }, listed && write);
  return true;
}

function travel(from, to) {
  if (!from.length || (from.at(-1).slot !== state.slot && !mayLeave())) return;
  to.push(snapshot());
  const earlier = from.pop();
  notify("");
  adopt(earlier, (earlier.slot.stamp || earlier.unsaved) && keep);
}

export const undo = () => travel(state.past, state.future);
export const redo = () => travel(state.future, state.past);

/** Another tab may have changed the record of the puzzle that this one shows. Both versions are kept. */
function rescue() {
  const { slot } = state;
  if (!slot.stamp || !overwritten(slot)) return;
  update({ unsaved: !keepOnce(slot, pick(WORK), { changed: slot.changed }) });
  saveTab();
}

/** Try again to store the work, now that there may be room. */
export function retrySaving() {
  if (state.unsaved) update({ unsaved: !keep(state.slot, pick(WORK)) });
  saveTab();
}

export function restore() {
  const fresh = { ...state };
  try {
    const {
      slot = state.slot,
      work = pick(WORK),
      mode = modeFor(work.puzzle),
      piece = -1,
      layer = 0,
      unsaved,
      lost,
    } = startingPoint();
    update({
      clues: work.puzzle.placed,
      ...work,
      flips: flipping(work),
      slot,
      piece,
      layer,
      unsaved,
      mode: mode === "solution" ? "play" : mode,
    });
    retrySaving();
    if (lost) notify(`${lost} was too large for the browser to store. Open its file again.`, "bad");
  } catch {
    update(fresh);
    notify("The work stored in this browser could not be read.", "bad");
  }
  rescue();
  for (const name of ["storage", "pageshow", "pagehide"]) addEventListener(name, rescue);
}
