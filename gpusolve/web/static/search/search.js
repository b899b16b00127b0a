// The searches that put something on the board: Solve, Hint, a random solution, the fullest packing, and
// taking apart.

import { $, button, closeDialogs, element, image, listed, number, quiet, several } from "../common/dom.js";
import { facts } from "../common/server.js";
import { fillOf } from "../editor/looks.js";
import { thumbnail } from "../editor/tiles.js";
import { drawn, gapsIfSolved, gridOf, undrawnNames } from "../store/puzzle.js";
import { edit, state, subscribe, update, watch } from "../store/store.js";
import { hasWalls } from "../store/walls.js";
import { bare, fill, newGallery, showGallery, showing } from "./gallery.js";
import { start, whenReady } from "./jobs.js";
import { cellsIn, sentence, showCard, timing } from "./outcome.js";

let listing = null; // the gallery of all solutions, once there is one

watch("stale", () => {
  listing = null;
});

/** What a result takes for granted, which the user may have forgotten. */
export function conditions() {
  const { placed, board } = state.puzzle;
  const undrawn = undrawnNames(state.puzzle);
  return [
    placed.length && `With ${several(placed.length, "piece")} already placed.`,
    board.opened.length && `With ${listed(board.opened, 12)} left open.`,
    undrawn.length && `Without ${listed(undrawn)}, not yet drawn.`,
  ];
}

/** A button that takes on a mended puzzle's rules. Its name and description stay as they are now. */
export function mendButton(label, { name, description, ...rules }, text) {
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

/** Look for further reasons why the puzzle has no solution, and for repairs. */
function explain(job) {
  job.doing = "the search for repairs";
  job.showProgress({ stage: "looking for repairs" });
  const repairs = ({ repairs, found, unfinished }) => {
    const list = element("ul", { "aria-label": "Repairs" }, repairs.map(repairItem));
    if (found) job.add(element("h4", {}, "Any one of these makes it solvable"), list);
    if (found > repairs.length)
      job.add(quiet(`These are the smallest ${repairs.length} of ${number(found)} repairs.`));
    if (unfinished.length)
      job.add(quiet(`Not tried to the end, for lack of time: ${unfinished.join("; ")}.`));
    else if (!found) job.add(quiet("No single small change was found that makes it solvable."));
  };
  const weights = ({ picture }) =>
    job.add(element("div", { class: "weights" }, image(picture, "The weight of each cell")));
  return job.run("explain", { puzzle: state.puzzle }, { weights, repairs }, facts.explainSeconds);
}

const sayImpossible = (job) => (event) => job.answer("bad", "Impossible", ...conditions(), timing(event));

function list(gallery, doing, title, ...remarks) {
  start("solve", { title: "Solving…", doing }, async (job) => {
    const first = (event, why) => {
      const slides = gridOf(state.puzzle).slides || hasWalls(state.puzzle);
      const offer = slides && button("Take apart", () => takeApart(gallery));
      const doubtful = why || event.separable === false || (slides && event.separable === null);
      const verdict = slides && event.separable && "The first one comes apart.";
      const onward = element("div", { class: "row spread" }, timing(event), offer);
      job.answer(doubtful ? "warn" : "good", title, why, verdict, ...conditions(), ...remarks, onward);
      if (gallery.task === "solve") listing = gallery;
      showGallery(gallery);
    };
    const partial = (event) => {
      job.soFar = (_, why) => {
        gallery.items.push(event);
        first(event, `${why} The pieces fit, but whether they come apart was not decided.`);
      };
    };
    await fill(gallery, job, { impossible: sayImpossible(job), partial, first });
    if (!gallery.items.length) await explain(job);
  });
}

export const solve = whenReady(() => list(newGallery("solve"), "the search for a solution", "Solved"));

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
  list(
    newGallery("random", { seed: randomSeed() }),
    "the search for a random solution",
    "A random solution",
    "Each is as likely as any other.",
  ),
);

const fullest = whenReady(() =>
  start("solve", { title: "Packing…", doing: "the search for a fuller packing" }, (job) => {
    const gallery = newGallery("fullest");
    const packing = (event) => {
      const { gaps, least, proved } = event;
      const title = gaps ? `${several(gaps, "cell")} left empty` : "The board is full";
      const open = `So far: no packing leaves fewer than ${number(least)}.`;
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
    return job.run("fullest", showing(), { impossible: sayImpossible(job), packing });
  }),
);

/** A form that searches again with turns. `asked` has the options of the search that `event` answers. */
function offerTurns({ turns, assemblies, separable }, asked, again) {
  if (!turns || separable === assemblies) return null;
  const size = { type: "number", min: 0, max: turns.most, step: "any", value: turns.bevel, required: "" };
  const bevel = element("input", { ...size, title: "How far edges are cut back, as a share of a cell" });
  const onsubmit = (submitted) => {
    submitted.preventDefault();
    again({ turns: true, bevel: bevel.valueAsNumber });
  };
  const tried = asked.turns && quiet(`${turns.tried} That does not prove that there is no other way.`);
  const controls = [element("button", {}, "Try turns"), element("label", {}, "with a bevel of ", bevel)];
  return element("form", { onsubmit }, tried, element("div", { class: "row" }, controls));
}

/** Take apart the solution that a gallery shows. */
const takeApart = whenReady((gallery, asked = {}) =>
  start("apart", { title: "Taking apart…", doing: "the taking apart of this solution" }, (job) => {
    const answer = (event) => {
      const [plan] = event.plans;
      const [mood, title] = plan
        ? ["good", `It comes apart, at level ${plan.notation}`]
        : asked.turns
          ? ["warn", "No way was found to take it apart"]
          : ["bad", "It does not come apart by straight slides"];
      const offer = offerTurns(event, asked, (turning) => takeApart(gallery, turning));
      const all = button("Try all the assemblies", () => takeAllApart(asked));
      job.answer(mood, title, offer, timing(event), all);
      if (plan) showGallery({ ...newGallery("apart"), items: [plan], complete: true });
    };
    const solution = bare(gallery.items[gallery.shown].pieces);
    return job.run("apart", { puzzle: state.puzzle, solution, ...asked }, { answer });
  }),
);

const takeAllApart = whenReady((asked = {}) =>
  start("apart", { title: "Taking apart…", doing: "the taking apart" }, (job) => {
    const show = (event, title, why) => {
      const { assemblies, separable, levels, plans } = event;
      const gallery = { ...newGallery("apart"), items: plans, complete: true };
      const choice = (plan, at) =>
        button(`Plan ${at + 1}: level ${plan.notation}`, () => showGallery(gallery, at));
      const choices = element("div", { class: "row" }, plans.map(choice));
      const among = `${number(assemblies)} ${assemblies === 1 ? "assembly" : "assemblies"}`;
      const isOpen = asked.turns && !separable;
      const share = isOpen
        ? `No way was found to take apart ${assemblies === 1 ? "the" : "any of"} ${among}`
        : `${separable ? number(separable) : "None"} of ${among} ${separable > 1 ? "come" : "comes"} apart${separable ? "" : " by straight slides"}`;
      const more =
        plans.length < separable &&
        quiet(
          `These are the hardest. In all: ${levels.map(([level, count]) => `${number(count)} at level ${level}`).join(", ")}.`,
        );
      const offer = offerTurns(event, asked, takeAllApart);
      const rest = [...conditions(), plans.length && choices, more, offer, timing(event)];
      if (why)
        job.answer("warn", title, `${why} ${share} so far. That says nothing about the rest.`, ...rest);
      else if (assemblies) job.answer(separable ? "good" : isOpen ? "warn" : "bad", share, ...rest);
      else job.answer("bad", "There is no assembly", ...rest, button("Find out why", solve));
      if (plans.length) showGallery(gallery);
    };
    const partial = (event) => {
      job.soFar = (title, why) => show(event, title, why);
    };
    return job.run(
      "apart",
      { puzzle: state.puzzle, limit: facts.mostPlans, ...asked },
      { answer: show, partial },
    );
  }),
);

let hinting = null; // { job, more }, where `more` counts the presses that came while it ran

const hint = whenReady(() => (hinting?.job.running ? hinting.more++ : giveHint(0)));

const giveHint = (more) =>
  start("solve", { title: "Looking for a hint…", doing: "the search for a hint" }, (job) => {
    hinting = { job, more };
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
      update({ mode: "play", sketch: event.picture, marked: cellsIn(text) });
      if (hinting.more && pieces.length && gapsIfSolved(state.puzzle) === null) giveHint(hinting.more - 1);
    };
    return job.run("hint", showing(), { answer });
  });

for (const [id, action] of Object.entries({
  solve,
  hint,
  "draw-one": drawOne,
  fullest,
  apart: () => takeAllApart(),
}))
  $(id).onclick = action;
$("more").onclick = () => $("more-dialog").showModal();
$("more-dialog").addEventListener("click", ({ target }) => target.closest("button") && closeDialogs());

subscribe(() => {
  $("hint").hidden = $("fullest").hidden = Boolean(state.puzzle.cover);
  $("apart").hidden = !gridOf(state.puzzle).slides && !hasWalls(state.puzzle);
});
