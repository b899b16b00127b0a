// What the browser stores. localStorage has one record for each of the user's puzzles, so that no tab
// writes over a list that another has changed. sessionStorage has what this tab shows, for a reload.
//
// A work is { puzzle, source, flips, stock, clues }, as store.js describes them. Older ones have no clues.
// A record is { stamp, changed, received, work }. Every write gives it a new stamp.
// A slot is { id, stamp, changed }: a tab's claim on the record that it last read or wrote. If the stamps
// have come to differ then another tab has changed the record, and this tab's work needs one of its own.

import { equal, flipping, gridOf, isBlank } from "./puzzle.js";

const RECORD = "gpusolve.puzzle.v2.";
const TAB = "gpusolve.tab.v2";
const OLD_WORK = "gpusolve.work.v1"; // one puzzle, in both stores; it is left for the version that wrote it
const IMPORTED = "gpusolve.imported.v1";
const MOST_SOURCE = 500_000; // characters of a file with several boards that are stored beside the puzzle

const token = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

export const newSlot = () => ({ id: token(), stamp: null });

export const slotOf = ({ id, stamp, changed }) => ({ id, stamp, changed });

/** What is stored under a key; null if there is nothing, it is damaged, or the browser allows no storage. */
export function stored(store, key) {
  try {
    return JSON.parse(window[store].getItem(key));
  } catch {
    return null;
  }
}

/** Whether the browser took it. */
export function store(where, key, value) {
  try {
    window[where].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** The user's puzzles, with the one that was changed last in front. */
export function records() {
  let keys = [];
  try {
    keys = Object.keys(localStorage).filter((key) => key.startsWith(RECORD));
  } catch {
    // No storage is allowed, which the first change will report.
  }
  return keys
    .map((key) => ({ ...stored("localStorage", key), id: key.slice(RECORD.length) }))
    .filter(
      (record) => record.work?.puzzle?.board && gridOf(record.work.puzzle) && !isBlank(record.work.puzzle),
    )
    .sort((a, b) => b.changed - a.changed);
}

export const forget = (id) => localStorage.removeItem(RECORD + id);

export const putBack = ({ id, ...record }) => store("localStorage", RECORD + id, record);

export const tooLarge = (source) => source?.request.file?.data.length > MOST_SOURCE;

const storable = (work) => (tooLarge(work.source) ? { ...work, source: null } : work);

export const overwritten = (slot) =>
  (stored("localStorage", RECORD + slot.id)?.stamp ?? slot.stamp) !== slot.stamp;

/** Write a work to its slot, and say whether that succeeded. A puzzle from a link is `received`. */
export function keep(slot, whole, { changed = Date.now(), received = false } = {}) {
  const work = storable(whole);
  const old = stored("localStorage", RECORD + slot.id);
  if (old && equal(old.work, work)) return Boolean(Object.assign(slot, { stamp: old.stamp }));
  const record = { id: overwritten(slot) ? token() : slot.id, stamp: token(), changed, received, work };
  return putBack(record) && Boolean(Object.assign(slot, slotOf(record)));
}

/**
 * The same, unless the list already has this very work, whose record the slot then shares. An equal puzzle
 * is not enough: its record may hold changes to other boards, which the next write would replace.
 */
export function keepOnce(slot, work, options) {
  const contents = (each) => [each.puzzle, storable(each).source, flipping(each)];
  const twin = records().find(
    ({ work: other }) => other.puzzle.name === work.puzzle.name && equal(contents(other), contents(work)),
  );
  return twin ? Boolean(Object.assign(slot, slotOf(twin))) : keep(slot, work, options);
}

/** Store { slot, work, mode, piece, layer, unsaved }. If it is too large, keep the name, to say what is lost. */
export const keepTab = (tab) =>
  store("sessionStorage", TAB, { ...tab, work: storable(tab.work) }) ||
  store("sessionStorage", TAB, { lost: tab.work.puzzle.name });

/** Add the puzzle that version 1 left in a store to the list, once. Returns it as a tab would hold it. */
function importOld(where) {
  const old = stored(where, OLD_WORK);
  if (!old?.puzzle?.board) return null;
  const digest = [...JSON.stringify(old)].reduce((sum, each) => (sum * 31 + each.codePointAt(0)) | 0, 0);
  if (stored(where, IMPORTED) === digest) return null;
  const work = { puzzle: old.puzzle, source: old.source ?? null, flips: old.flips ?? true, stock: null };
  const slot = newSlot();
  const unsaved = !keepOnce(slot, work);
  if (!unsaved) store(where, IMPORTED, digest);
  return { slot, work, mode: old.mode, unsaved };
}

/** What `keepTab` stored, or else the puzzle that the user changed last. */
export function startingPoint() {
  const [shared, own] = ["localStorage", "sessionStorage"].map(importOld);
  const tab = own ?? stored("sessionStorage", TAB) ?? shared;
  if (tab?.work) return tab;
  const all = records();
  const record = all.find((each) => !each.received) ?? all[0];
  return { lost: tab?.lost, ...(record && { slot: slotOf(record), work: record.work }) };
}
