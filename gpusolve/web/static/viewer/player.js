// Playing a plan, move by move, forwards to take the pieces apart and backwards to put them together.
// Time is counted in moves: at 0 the puzzle is assembled, and at 2.5 the third move is half made.

import { tinted } from "../common/colour.js";
import { button, clamp, element, number, several } from "../common/dom.js";
import { shift } from "../common/grids.js";
import { centreOf, enclosing, inSpace, plus, times } from "./solids.js";

const SLIDE = 600; // ms for one move
const REST = 700; // ms between moves, when playing

const distanceOf = ({ by }) => Math.max(...by.map(Math.abs));

/** A removal ends just past the other pieces. It goes two cells further here, so that the gap can be seen. */
const wellClear = (move) => ({
  ...move,
  by: move.by.map((value) => value + (move.removes ? (2 * value) / distanceOf(move) : 0)),
});

/** For each move: the lattice offsets of the pieces in hand before it, and the frames that show it begin and end. */
function stagesOf(grid, parts, moves) {
  const offsets = parts.map(() => [0, 0, 0]);
  const setOf = parts.map(() => 0);
  let run = null; // the moves up to a removal share a frame, so that what does not move stands still
  const stages = moves.map(wellClear).map((move, at) => {
    const inHand = setOf[move.pieces[0]];
    run ??= { places: new Map() };
    const stage = {
      move,
      run,
      offsets: new Map([...offsets.entries()].filter(([piece]) => setOf[piece] === inHand)),
    };
    for (const place of stage.offsets) run.places.set(String(place), place);
    for (const piece of move.pieces) {
      offsets[piece] = plus(offsets[piece], move.by);
      if (move.removes) setOf[piece] = at + 1;
    }
    if (move.removes) run = null;
    return stage;
  });
  const frameOf = (places) =>
    enclosing(
      places.flatMap(([piece, offset]) =>
        parts[piece].cells.map((cell) => ({
          centre: centreOf(grid, shift(grid, cell, offset)),
          radius: grid.reach,
        })),
      ),
    );
  for (const stage of stages) {
    const { move, run } = stage;
    run.frame ??= frameOf([...run.places.values()]);
    const after = ([piece, offset]) => [piece, move.pieces.includes(piece) ? plus(offset, move.by) : offset];
    stage.frames = [run.frame, move.removes ? frameOf([...stage.offsets].map(after)) : run.frame];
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

  /** Without WebGL there is no `viewer`. `onStep` gets the lattice offsets in hand after each whole move. */
  constructor(grid, plan, parts, viewer, onStep) {
    Object.assign(this, { grid, plan, parts, viewer, onStep, stages: stagesOf(grid, parts, plan.moves) });
    this.slider.max = plan.moves.length;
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
    const target = clamp(this.target + direction, 0, this.stages.length);
    if (target !== this.time)
      Object.assign(this, { target, playing, direction: Math.sign(target - this.time) });
    const instant = !this.viewer || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const [from, began] = [this.time, performance.now()];
    const slide = () => {
      const share = instant ? 1 : Math.min(1, (performance.now() - began) / SLIDE);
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
    this.onStep?.(this.offsets());
  }

  /** The move that is being made or was made last, by its index; -1 before the first. */
  indexAt(time) {
    return this.direction > 0 ? Math.ceil(time) - 1 : Math.min(Math.floor(time), this.stages.length - 1);
  }

  offsets() {
    const at = Math.max(this.indexAt(this.time), 0);
    const { move, offsets } = this.stages[at];
    const slid = (piece, offset) =>
      move.pieces.includes(piece) ? plus(offset, times(move.by, this.time - at)) : offset;
    return new Map([...offsets].map(([piece, offset]) => [piece, slid(piece, offset)]));
  }

  show() {
    if (!this.viewer || !this.stages.length) return;
    const at = this.indexAt(this.time);
    const { move, frames } = this.stages[Math.max(at, 0)];
    const offsets = new Map(
      [...this.offsets()].map(([piece, offset]) => [piece, inSpace(this.grid, offset)]),
    );
    const frame = between(...frames, this.time - Math.max(at, 0));
    const way = inSpace(this.grid, times(move.by, this.direction));
    this.viewer.setPose({ offsets, frame, way, moving: at < 0 ? [] : move.pieces });
  }

  sentence() {
    const [at, total] = [this.indexAt(this.target), this.stages.length];
    if (at < 0) return [`Assembled. Level ${this.plan.notation}: ${several(total, "move")} in all.`];
    const { pieces, by, removes } = this.stages[at].move;
    const distance = distanceOf({ by });
    const before = this.stages[at - 1];
    const stayed = (piece) =>
      before.offsets.has(piece) && !(before.move.removes && before.move.pieces.includes(piece));
    const turnsAside = this.direction > 0 && before && !pieces.every(stayed);
    const { name } = this.grid.ways.find((way) =>
      way.by.every((value, axis) => value * distance === by[axis] * this.direction),
    );
    const towards = ["up", "down"].includes(name) ? `${name}wards` : `to the ${name}`;
    const chip = (piece) => tinted(element("b", {}, this.parts[piece].tag), this.parts[piece].fill);
    const chips = (some) => some.flatMap((piece) => [chip(piece), " "]);
    const set = turnsAside
      ? ["In the set of ", ...chips([...this.stages[at].offsets.keys()]), "laid aside, "]
      : [];
    const [verb, how] = !removes
      ? ["Slide", `${towards} by ${distance}`]
      : this.direction > 0
        ? ["Take", `out ${towards}`]
        : ["Put", `in, moving ${towards}`];
    const count = `${this.direction > 0 ? "Move" : "Undo move"} ${number(at + 1)} of ${number(total)}. `;
    const ends = { 0: " It is assembled.", [total]: ` ${this.plan.ending}` };
    return [
      element("span", { class: "quiet" }, count),
      ...set,
      `${turnsAside ? verb.toLowerCase() : verb} `,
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
