// New puzzles at random, and interlocking ones designed to a level.

import { $, closeDialogs } from "../common/dom.js";
import { equal, gridOf } from "../store/puzzle.js";
import { load, mayLeave, state } from "../store/store.js";
import { hasWalls } from "../store/walls.js";
import { start, whenReady } from "./jobs.js";
import { timing } from "./outcome.js";
import { randomSeed } from "./search.js";

const { elements } = $("random-form");

let last = null; // { slot, opened, chosen } of the latest puzzle made: its open labels, and those that the user chose

/** The puzzle to start from. A date that was drawn for the last one is drawn afresh. */
function origin() {
  const { puzzle, slot } = state;
  const drawn = last?.slot === slot && equal(puzzle.board.opened, last.opened);
  return drawn ? { ...puzzle, board: { ...puzzle.board, opened: last.chosen } } : puzzle;
}

const making = (request) => (job) => {
  const puzzle = origin();
  const { flips } = state;
  const show = (event, tone, title, ...words) => {
    job.answered = true;
    if (!load({ puzzle: { ...event.puzzle, name: state.puzzle.name } }))
      return job.answer("plain", "Not opened", `The seed ${request.seed} makes it again.`);
    last = { slot: state.slot, opened: event.puzzle.board.opened, chosen: puzzle.board.opened };
    job.answer(tone, title, ...words, event.text, timing(event));
  };
  const answer = (event) => show(event, "good", "A new puzzle");
  const partial = (event) => {
    job.soFar = (_, why) =>
      show(event, "warn", "The level was not reached", `${why} This is the best that was found.`);
  };
  return job.run("generate", { puzzle, flip: flips, ...request }, { answer, partial });
};

const generate = whenReady((request) => {
  const description = { title: "Generating…", doing: "the making of a puzzle" };
  if (mayLeave()) start("random", description, making(request));
});

function showChoices() {
  const slides = gridOf(state.puzzle).slides || hasWalls(state.puzzle);
  $("design-kind").hidden = !slides;
  if (!slides && elements.kind.value === "design") elements.kind.value = "pieces";
  const designing = elements.kind.value === "design";
  $("design-fields").hidden = $("design-fields").disabled = !designing;
  $("unique-field").hidden = designing;
}

$("random").onclick = () => {
  showChoices();
  $("random-dialog").showModal();
};
$("random-form").onchange = showChoices;
$("random-form").onsubmit = (event) => {
  event.preventDefault();
  closeDialogs();
  const { kind, unique, level, pieces, turns } = elements;
  const seed = elements.seed.value ? elements.seed.valueAsNumber : randomSeed();
  if (kind.value === "design")
    generate({ seed, level: level.valueAsNumber, pieces: pieces.valueAsNumber, turns: turns.checked });
  else generate({ seed, kind: kind.value, unique: unique.checked });
};
