// Playing a plan, move by move, forwards to take the pieces apart and backwards to put them together.
// Time is counted in moves: at 0 the puzzle is assembled, and at 2.5 the third move is half made.

import { tinted } from "../common/colour.js";
import { button, clamp, element, number, several } from "../common/dom.js";
import { centreOf, enclosing, inSpace, plus, times } from "./solids.js";
import { cellAt, courseOf, stanceAfter, UNTURNED } from "./turns.js";

const SLIDE = 600; // ms for one slide
const TURN = 3000; // and for one turn
const REST = 700; // ms between moves, when playing

const distanceOf = ({ by }) => Math.max(...by.map(Math.abs));

/** A removal ends just past the other pieces. It goes two cells further here, so that the gap can be seen. */
const wellClear = (move) => ({
  ...move,
  by: move.by.map((value) => value + (move.removes ? (2 * value) / distanceOf(move) : 0)),
});

/** The stance of each piece in hand, after a share of a stage's move. */
const stancesIn = ({ move, stances }, share) =>
  new Map(
    [...stances].map(([piece, stance]) => [
      piece,
      move.pieces.includes(piece) ? stanceAfter(stance, move, share) : stance,
    ]),
  );

/** For each move: the stances of the pieces in hand before it, and the frames that show it begin and end. */
function stagesOf(grid, parts, moves) {
  const stances = parts.map(() => ({ rotation: UNTURNED, offset: [0, 0, 0] }));
  const setOf = parts.map(() => 0);
  let run = null; // the moves up to a removal share a frame, so that what does not move stands still
  const stages = moves.map(wellClear).map((move, at) => {
    const inHand = setOf[move.pieces[0]];
    run ??= { places: new Map() };
    const stage = {
      move,
      run,
      stances: new Map([...stances.entries()].filter(([piece]) => setOf[piece] === inHand)),
    };
    for (const place of stage.stances) run.places.set(JSON.stringify(place), place);
    for (const piece of move.pieces) {
      stances[piece] = stanceAfter(stances[piece], move);
      if (move.removes) setOf[piece] = at + 1;
    }
    if (move.removes) run = null;
    return stage;
  });
  const frameOf = (places) =>
    enclosing(
      places.flatMap(([piece, stance]) =>
        parts[piece].cells.map((cell) => ({
          centre: centreOf(grid, cellAt(grid, cell, stance)),
          radius: grid.reach,
        })),
      ),
    );
  for (const stage of stages) {
    const { move, run } = stage;
    run.frame ??= frameOf([...run.places.values()]);
    stage.frames = [run.frame, move.removes ? frameOf([...stancesIn(stage, 1)]) : run.frame];
  }
  return stages;
}

const between = (a, b, share) => ({
  centre: plus(times(a.centre, 1 - share), times(b.centre, share)),
  radius: a.radius * (1 - share) + b.radius * share,
});

class Player {
  time = 0;
  target = 0;
  direction = 1; // in which the latest move was made
  playing = false;
  words = element("p", { class: "move", "aria-live": "polite" });
  slider = element("input", {
    type: "range",
    min: 0,
    value: 0,
    "aria-label": "Moves made",
    oninput: () => this.jump(this.slider.valueAsNumber),
  });
  buttons = {
    rewind: button("Assemble", () => this.play(-1), { title: "Play backwards" }),
    back: button("‹ Back", () => this.step(-1), { "aria-label": "Move back", title: ",", "data-repeat": "" }),
    forward: button("Move ›", () => this.step(1), {
      "aria-label": "Next move",
      title: ".",
      "data-repeat": "",
      class: "primary",
    }),
    play: button("Play", () => this.play(1), { title: "Play forwards" }),
  };
  element = element(
    "div",
    { class: "player" },
    this.words,
    this.slider,
    element("div", { class: "buttons" }, Object.values(this.buttons)),
  );

  /** Without WebGL there is no `viewer`. `onStep` gets the stances in hand, at the nearest whole move. */
  constructor(grid, plan, parts, viewer, onStep) {
    Object.assign(this, { grid, plan, parts, viewer, onStep, stages: stagesOf(grid, parts, plan.moves) });
    this.slider.max = plan.moves.length;
    if (plan.moves.some(({ turn }) => turn)) this.slider.step = 0.05; // a turn must be seen part of the way
    if (viewer && plan.bevel) viewer.cutEdges(plan.bevel);
    this.show();
    this.showControls();
  }

  stop() {
    cancelAnimationFrame(this.request);
    clearTimeout(this.rest);
    this.playing = false;
  }

  jump(time) {
    this.stop();
    this.direction = time < this.time ? -1 : 1;
    this.time = this.target = time;
    this.arrive();
  }

  /** Presses add up, and the pieces hurry to keep up with them. */
  step(direction, playing = false) {
    this.stop();
    const target = clamp(direction * Math.floor(direction * this.target + 1), 0, this.stages.length);
    if (target !== this.time)
      Object.assign(this, { target, playing, direction: Math.sign(target - this.time) });
    const instant = !this.viewer || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const [from, began] = [this.time, performance.now()];
    const turns = Math.abs(target - from) <= 1 && this.stages[Math.floor((from + target) / 2)]?.move.turn;
    const slide = () => {
      const share = instant ? 1 : Math.min(1, (performance.now() - began) / (turns ? TURN : SLIDE));
      this.time = share < 1 ? from + (target - from) * share : target;
      if (share === 1) return this.arrive();
      this.show();
      this.request = requestAnimationFrame(slide);
    };
    this.target = target;
    this.showControls();
    this.request = requestAnimationFrame(slide);
  }

  play(direction) {
    if (this.playing && direction === this.direction) {
      clearTimeout(this.rest);
      this.playing = false;
      return this.showControls();
    }
    const [first, last] = direction > 0 ? [0, this.stages.length] : [this.stages.length, 0];
    if (this.target === last) this.jump(first);
    this.step(direction, true);
  }

  arrive() {
    this.playing &&= this.time > 0 && this.time < this.stages.length;
    if (this.playing) this.rest = setTimeout(() => this.step(this.direction, true), REST);
    this.show();
    this.showControls();
    this.onStep?.(this.stancesAt(Math.round(this.time)));
  }

  /** The move that is being made or was made last, by its index; -1 before the first. */
  indexAt(time) {
    return this.direction > 0 ? Math.ceil(time) - 1 : Math.min(Math.floor(time), this.stages.length - 1);
  }

  stancesAt(time) {
    const at = Math.max(this.indexAt(time), 0);
    return stancesIn(this.stages[at], time - at);
  }

  show() {
    if (!this.viewer || !this.stages.length) return;
    const at = this.indexAt(this.time);
    const { move, frames } = this.stages[Math.max(at, 0)];
    const share = this.time - Math.max(at, 0);
    const course = move.turn
      ? courseOf(move.turn, share, this.direction)
      : { way: inSpace(this.grid, times(move.by, this.direction)) };
    const [stances, frame] = [this.stancesAt(this.time), between(...frames, share)];
    this.viewer.setPose({ stances, frame, ...course, moving: at < 0 ? [] : move.pieces });
  }

  /** What comes before the names of a move's pieces, and what comes after. */
  wordsFor({ by, removes, words }) {
    if (words) return words[this.direction > 0 ? 0 : 1];
    const distance = distanceOf({ by });
    const { name } = this.grid.ways.find((way) =>
      way.by.every((value, axis) => value * distance === by[axis] * this.direction),
    );
    const towards = ["up", "down"].includes(name) ? `${name}wards` : `to the ${name}`;
    if (!removes) return ["slide", `${towards} by ${distance}`];
    return this.direction > 0 ? ["take", `out ${towards}`] : ["put", `in, moving ${towards}`];
  }

  sentence() {
    const [at, total] = [this.indexAt(this.target), this.stages.length];
    const { notation, needs } = this.plan;
    if (at < 0)
      return [`Assembled. Level ${notation}: ${several(total, "move")} in all.`, needs ? ` ${needs}` : ""];
    const { pieces } = this.stages[at].move;
    const before = this.stages[at - 1];
    const stayed = (piece) =>
      before.stances.has(piece) && !(before.move.removes && before.move.pieces.includes(piece));
    const turnsAside = this.direction > 0 && before && !pieces.every(stayed);
    const chip = (piece) => tinted(element("b", {}, this.parts[piece].tag), this.parts[piece].fill);
    const chips = (some) => some.flatMap((piece) => [chip(piece), " "]);
    const set = turnsAside
      ? ["In the set of ", ...chips([...this.stages[at].stances.keys()]), "laid aside, "]
      : [];
    const [verb, how] = this.wordsFor(this.stages[at].move);
    const count = `${this.direction > 0 ? "Move" : "Undo move"} ${number(at + 1)} of ${number(total)}. `;
    const ends = { 0: " It is assembled.", [total]: ` ${this.plan.ending}` };
    return [
      element("span", { class: "quiet" }, count),
      ...set,
      `${turnsAside ? verb : verb[0].toUpperCase() + verb.slice(1)} `,
      ...chips(pieces),
      `${how}.`,
      ends[this.target] ?? "",
    ];
  }

  showControls() {
    const { rewind, back, forward, play } = this.buttons;
    this.words.replaceChildren(...this.sentence());
    this.slider.value = this.target;
    // They are never disabled outright, which would take the focus from them.
    back.setAttribute("aria-disabled", this.target === 0);
    forward.setAttribute("aria-disabled", this.target === this.stages.length);
    rewind.textContent = this.playing && this.direction < 0 ? "Pause" : "Assemble";
    play.textContent = this.playing && this.direction > 0 ? "Pause" : "Play";
  }

  /** Returns whether the key was used. */
  key({ key }) {
    const action = {
      ".": () => this.step(1),
      ",": () => this.step(-1),
      ">": () => this.play(1),
      "<": () => this.play(-1),
      Home: () => this.jump(0),
      End: () => this.jump(this.stages.length),
    }[key];
    action?.();
    return Boolean(action);
  }
}

/** A plan with no moves, of pieces that are all one group, has no player. */
export const createPlayer = (grid, plan, ...rest) =>
  plan.moves.length ? new Player(grid, plan, ...rest) : null;
