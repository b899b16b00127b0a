// The searches that put something on the board: Solve, Hint, a random solution, the fullest packing, and
// taking apart.

import { $, button, closeDialogs, element, listed, number, quiet, several } from "../common/dom.js";
import { fillOf } from "../editor/looks.js";
import { thumbnail } from "../editor/tiles.js";
import { drawn, gridOf } from "../store/puzzle.js";
import { edit, state, subscribe, update, watch } from "../store/store.js";
import { fill, newGallery, showGallery, showing } from "./gallery.js";
import { start, whenReady } from "./jobs.js";
import { cellsIn, sentence, showCard, timing } from "./outcome.js";

let listing = null; // the gallery of all solutions, once there is one

watch("stale", () => {
  listing = null;
});

/** What a result takes for granted, which the user may have forgotten. */
export function conditions() {
  const { placed, pieces, board } = state.puzzle;
  const undrawn = pieces.filter((piece) => !drawn(piece)).map((piece) => piece.name);
  return [
    placed.length && `With ${several(placed.length, "piece")} already placed.`,
    board.opened.length && `With ${listed(board.opened)} left open.`,
    undrawn.length && `Without ${listed(undrawn)}, not yet drawn.`,
  ];
}

/** A button that takes on a mended puzzle's rules. Its name and description stay as they are now. */
function mendButton(label, { name, description, ...rules }, text) {
  const mend = () => {
    const undrawn = state.puzzle.pieces.filter((piece) => !drawn(piece));
    edit((puzzle) => Object.assign(puzzle, rules, { pieces: [...rules.pieces, ...undrawn] }));
    showCard("remark", "good", "Applied", text, quiet("Undo takes it back."));
    scrollTo(0, 0);
    $("solve").focus({ preventScroll: true });
  };
  return button(label, mend);
}

function repairItem({ text, puzzle: mended, piece, shapes }) {
  const { puzzle } = state;
  const kind = puzzle.pieces.findIndex((each) => each.name === piece);
  const [before, after] = shapes.map((shape) => thumbnail(gridOf(puzzle), shape, fillOf(puzzle, kind)));
  const picture = before && element("div", { class: "change" }, before, after && "→", after);
  return element("li", {}, element("div", {}, sentence(text), picture), mendButton("Apply", mended, text));
}

/** The handlers for a puzzle that turns out to have no solution. */
const explaining = (job) => ({
  impossible(event) {
    job.answer("bad", "Impossible", ...conditions(), timing(event));
    job.doing = "the search for repairs";
    job.showProgress({ stage: "looking for repairs" });
  },
  reasons({ reasons }) {
    job.add(...reasons);
    update({ marked: [...state.marked, ...reasons.flatMap(cellsIn)] });
  },
  repairs({ repairs, remarks }) {
    const list = element("ul", { "aria-label": "Repairs" }, repairs.map(repairItem));
    if (repairs.length) job.add(element("h4", {}, "Any one of these makes it solvable"), list);
    job.add(...remarks.map(quiet));
  },
});

function list(gallery, title, ...remarks) {
  start("solve", { title: "Solving…", doing: "the search for a solution" }, (job) => {
    const first = (event) => {
      const offer = gridOf(state.puzzle).slides && button("Take apart", takeApart);
      job.answer("good", title, ...conditions(), ...remarks, timing(event), offer);
      if (gallery.task === "solve") listing = gallery;
      showGallery(gallery);
    };
    return fill(gallery, job, { ...explaining(job), first });
  });
}

export const solve = whenReady(() => list(newGallery("solve"), "Solved"));

/** Show the solutions, with no card to push the count aside. */
export const stepThrough = whenReady(() => {
  if (listing) return showGallery(listing, 0);
  const gallery = newGallery("solve");
  const first = () => {
    listing = gallery;
    showGallery(gallery);
  };
  start("next", { doing: "the search for a solution" }, (job) => fill(gallery, job, { first }));
});

export const randomSeed = () => Math.floor(Math.random() * 1e6);

const drawOne = whenReady(() =>
  list(newGallery("random", { seed: randomSeed() }), "A random solution", "Each is as likely as any other."),
);

const fullest = whenReady(() =>
  start("solve", { title: "Packing…", doing: "the search for a fuller packing" }, (job) => {
    const gallery = newGallery("fullest");
    const packing = (event) => {
      const { gaps, least, proved, final } = event;
      const title = gaps ? `${several(gaps, "cell")} left empty` : "The board is full";
      const open = `${final ? "The time ran out" : "So far"}: no packing leaves fewer than ${number(least)}.`;
      job.answer(
        proved ? "good" : "warn",
        title,
        proved ? "No packing is fuller." : open,
        ...conditions(),
        timing(event),
      );
      const watching = !gallery.items.length || (state.gallery === gallery && state.mode === "solution");
      gallery.items = [event];
      if (watching) showGallery(gallery);
    };
    return job.run("fullest", showing(), { ...explaining(job), packing });
  }),
);

const takeApart = whenReady(() =>
  start("apart", { title: "Taking apart…", doing: "the taking apart" }, (job) => {
    const answer = (event) => {
      const { assemblies, separable, levels, finished, plans } = event;
      const gallery = { ...newGallery("apart"), items: plans, complete: true };
      const choice = (plan, at) => button(`Level ${plan.notation}`, () => showGallery(gallery, at));
      const choices = element("div", { class: "row" }, plans.map(choice));
      const among = `${number(assemblies)} ${assemblies === 1 ? "assembly" : "assemblies"}`;
      const share = `${separable ? number(separable) : "None"} of ${among} ${separable > 1 ? "come" : "comes"} apart`;
      const more =
        plans.length < separable &&
        quiet(
          `These are the hardest. In all: ${levels.map(([level, count]) => `${number(count)} at level ${level}`).join(", ")}.`,
        );
      const rest = [...conditions(), plans.length && choices, more, timing(event)];
      if (!finished)
        job.answer("warn", "Out of time", `${share} so far. That says nothing about the rest.`, ...rest);
      else if (assemblies) job.answer(separable ? "good" : "bad", share, ...rest);
      else job.answer("bad", "There is no assembly", ...rest, button("Find out why", solve));
      if (plans.length) showGallery(gallery);
    };
    return job.run("apart", { puzzle: state.puzzle }, { answer });
  }),
);

const hint = whenReady(() =>
  start("solve", { title: "Looking for a hint…", doing: "the search for a hint" }, (job) => {
    const answer = (event) => {
      const { possible, pieces, lift, text } = event;
      job.answered = true;
      if (pieces.length) edit((puzzle) => puzzle.placed.push(...pieces));
      const label = lift?.label;
      const mend = lift && mendButton(label, lift.puzzle, lift.text);
      job.answer(
        possible ? "good" : "bad",
        possible ? "Hint" : "Cannot be finished",
        text,
        mend,
        timing(event),
      );
      update({ mode: "play", marked: cellsIn(text) });
    };
    return job.run("hint", { puzzle: state.puzzle }, { answer });
  }),
);

for (const [id, action] of Object.entries({ solve, hint, "draw-one": drawOne, fullest, apart: takeApart }))
  $(id).onclick = action;
$("more").onclick = () => $("more-dialog").showModal();
$("more-dialog").addEventListener("click", ({ target }) => target.closest("button") && closeDialogs());

subscribe(() => {
  $("hint").hidden = $("fullest").hidden = Boolean(state.puzzle.cover);
  $("apart").hidden = !gridOf(state.puzzle).slides;
});
