// Solutions to step through. A gallery is { task, request, items, shown, wanted, complete, job }: `wanted`
// is the one that the user has asked for, and it runs ahead of `shown` while a search looks for it.

import { $, number } from "../common/dom.js";
import { notify } from "../common/notice.js";
import { facts } from "../common/server.js";
import { gridOf } from "../store/puzzle.js";
import { state, subscribe, update, watch } from "../store/store.js";
import { hasWebGL } from "../viewer/webgl.js";
import { start } from "./jobs.js";

const LOOK_AHEAD = 600; // ms for which a search goes on after the solution that was asked for

const NOUNS = { solve: "Solution", random: "Random solution", fullest: "Fullest packing", apart: "Plan" };

let total = null; // of the puzzle's solutions, once they have been counted

export function setTotal(count) {
  total = count;
  update();
}

watch("stale", () => {
  total = null;
});

export const newGallery = (task, request = {}) => ({
  task,
  request,
  items: [],
  shown: 0,
  wanted: 0,
  complete: false,
});

export const current = () =>
  state.mode === "solution" ? state.gallery.items[state.gallery.shown] : undefined;

/** A solution's pieces as a request carries them. */
export const bare = (pieces) =>
  pieces.map(({ piece, cells, sides, option }) => ({ piece, cells, sides, option }));

/** The part of a request that says how the page will show solutions. */
export const showing = () => ({ puzzle: state.puzzle, overview: gridOf(state.puzzle).solid && !hasWebGL() });

export function showGallery(gallery, at = gallery.shown) {
  Object.assign(gallery, { shown: at, wanted: at });
  update({ gallery, mode: "solution", held: null, marked: [] });
}

/** Have a job add to a gallery. A search starts afresh, so it is asked for twice as many as are wanted. */
export async function fill(gallery, job, handlers) {
  const { items } = gallery;
  const known = new Set(items.map((item) => item.id));
  const limit = Math.min(facts.mostSolutions, 2 * gallery.wanted + 24);
  let timer;
  const solution = (event) => {
    if (known.has(event.id)) return;
    items.push(event);
    if (items.length === 1) handlers.first(event);
    if (gallery.wanted >= items.length - 1) gallery.shown = items.length - 1;
    if (gallery.wanted === items.length - 1) {
      Object.assign(job, { title: null, doing: "the search for the next solution" }).setIdle(true);
      clearTimeout(timer);
      timer = setTimeout(() => job.idle && job.end(), LOOK_AHEAD);
    }
    update();
  };
  const exhausted = () => Object.assign(gallery, { complete: true });
  let more = false;
  gallery.job = job;
  try {
    await job.run(
      gallery.task,
      { ...showing(), ...gallery.request, limit, buildable_first: !items.length },
      { solution, exhausted, ...handlers },
    );
    more = items.length > 0 && !gallery.complete && gallery.wanted >= items.length;
  } finally {
    if (gallery.job === job) {
      gallery.job = null;
      if (more) queueMicrotask(() => seek(gallery));
      else gallery.wanted = gallery.shown;
      update();
    }
  }
}

function seek(gallery) {
  if (gallery.job?.running) gallery.job.setIdle(false);
  else start("next", { doing: "the search for the next solution" }, (job) => fill(gallery, job, {}));
}

/** How many the gallery will hold in the end, as text, if that is known. */
function extentOf({ task, items, complete }) {
  if (complete) return String(items.length);
  return task === "solve" ? total : null;
}

function next() {
  const { gallery } = state;
  if (gallery.wanted + 1 >= Number(extentOf(gallery) ?? Infinity)) return;
  if (gallery.wanted + 1 >= facts.mostSolutions)
    return notify(
      `The page shows ${number(facts.mostSolutions)} solutions at most. The command line lists them all.`,
    );
  gallery.wanted += 1;
  gallery.shown = Math.min(gallery.wanted, gallery.items.length - 1);
  if (gallery.wanted > gallery.shown) seek(gallery);
  update();
}

function previous() {
  const { gallery } = state;
  gallery.job?.setIdle(true);
  showGallery(gallery, Math.max(0, gallery.shown - 1));
}

$("next").onclick = next;
$("previous").onclick = previous;

subscribe(() => {
  const { gallery, mode } = state;
  $("solution-tools").hidden = mode !== "solution" || (gallery.task === "apart" && gallery.items.length < 2);
  if (!gallery) return;
  const { task, shown, wanted } = gallery;
  const extent = extentOf(gallery);
  const of = extent
    ? ` of ${extent.length > 12 ? Number(extent).toPrecision(3).replace("e+", " × 10^") : number(extent)}`
    : "";
  const position = `${NOUNS[task]} ${number(shown + 1)}${of}`;
  const seeking = `${NOUNS[task]} ${number(shown + 1)}; finding ${number(wanted + 1)}…`;
  $("position").textContent = task === "fullest" ? "The fullest found" : wanted > shown ? seeking : position;
  const focused = document.activeElement;
  $("previous").disabled = shown === 0;
  $("next").disabled = task === "fullest" || String(shown + 1) === extent;
  if (focused.disabled && $("solution-tools").contains(focused)) $("canvas").focus();
});
