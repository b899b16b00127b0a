// Solid pieces in 3D, to turn, zoom, explode and hide. The page and the offline file of a plan both use it.
//
// A part is { piece, tag, fill, cells }, and a box is also `glass`. A pose says how the parts stand at a moment of a plan:
//   stances   a map from each part in hand to its stance, as in turns.js; the others are not shown
//   moving    the parts that move; and `way`, their direction, or `spin`, the axis that they turn about
//   frame     { centre, radius } of the space to show

import { channels, tinted } from "../common/colour.js";
import { button, clamp, element, graphic } from "../common/dom.js";
import { listenForGestures } from "../common/gestures.js";
import {
  axesOf,
  bevelledMesh,
  centreOf,
  dot,
  enclosing,
  FIRST_VIEW,
  inSpace,
  mean,
  meshOf,
  minus,
  plus,
  times,
} from "./solids.js";
import { arcRound, rotated, UNTURNED } from "./turns.js";
import { createPainter, webGLCanvas } from "./webgl.js";

const MOST_CHIPS = 200;
const TURNS = { ArrowLeft: [-24, 0], ArrowRight: [24, 0], ArrowUp: [0, -24], ArrowDown: [0, 24] }; // as drags
const ZOOMS = { "+": 1.25, "=": 1.25, "-": 0.8 };
const HELP =
  "Drag or use the arrows to turn. Pinch, scroll, + or − to zoom. E explodes. Click a piece to hide it.";

class Viewer {
  canvas = webGLCanvas();
  overlay = graphic("svg", { "aria-hidden": true });
  surface = element(
    "div",
    { class: "surface", tabindex: 0, role: "application", "aria-label": `3D view. ${HELP}`, title: HELP },
    this.canvas,
    this.overlay,
  );
  explosion = element("input", {
    type: "range",
    min: 0,
    max: 1,
    step: 0.02,
    value: 0,
    oninput: () => this.redraw(),
  });
  seeThrough = button("See through", () => this.toggleSeeThrough(), { "aria-pressed": false, title: "S" });
  chips = element("div", { class: "chips", role: "group", "aria-label": "Pieces shown" });
  element = element(
    "div",
    { class: "viewer" },
    this.surface,
    element(
      "div",
      { class: "corner" },
      button("+", () => this.zoom(ZOOMS["+"]), { "aria-label": "Nearer", "data-repeat": "" }),
      button("−", () => this.zoom(ZOOMS["-"]), { "aria-label": "Further", "data-repeat": "" }),
      button("↺", () => this.reset(), { "aria-label": "Reset the view", title: "0" }),
    ),
    element(
      "div",
      { class: "under" },
      element("label", {}, "Explode", this.explosion),
      this.seeThrough,
      this.chips,
    ),
  );
  view = { ...FIRST_VIEW, zoom: 1 };
  hidden = new Set();

  constructor() {
    listenForGestures(this.surface, {
      drag: (by) => this.turn(by),
      zoom: (factor) => this.zoom(factor),
      tap: (place) => this.hideAt(place),
    });
    new ResizeObserver(() => this.redraw()).observe(this.surface);
    this.canvas.addEventListener("webglcontextlost", (event) => event.preventDefault()); // asks for it back
    this.canvas.addEventListener("webglcontextrestored", () => this.upload());
  }

  /** The view stays, and so do the pieces that are hidden, while solutions of one `subject` follow each other. */
  show(grid, parts, subject) {
    if (subject !== this.subject) this.reset();
    Object.assign(this, { grid, parts, subject, pose: null });
    const centres = parts.map(({ cells }) => cells.map((cell) => centreOf(grid, cell)));
    this.hearts = centres.map(mean);
    const ballRound = (points) => enclosing(points.map((centre) => ({ centre, radius: grid.reach })));
    this.balls = centres.map(ballRound);
    this.frame = ballRound(centres.flat());
    const sceneCells = centres.flat().length;
    this.cage = parts.findLastIndex(({ cells, glass }) => glass || cells.length > 0.35 * sceneCells);
    this.meshes = parts.map(({ cells }) => meshOf(grid, cells, sceneCells));
    const chip = ({ piece, tag, fill }) =>
      tinted(
        button(tag, () => this.toggle(tag), { title: piece, "aria-label": `Show ${tag}` }),
        fill,
      );
    const byTag = new Intl.Collator("en", { numeric: true });
    this.chips.replaceChildren(
      ...[...parts]
        .sort((a, b) => byTag.compare(a.tag, b.tag))
        .slice(0, MOST_CHIPS)
        .map(chip),
    );
    this.seeThrough.hidden = true;
    this.upload();
  }

  /** Show cubes with this bevel, without which they would seem to cut through each other as they turn. */
  cutEdges(bevel) {
    this.meshes = this.parts.map(({ cells }) => bevelledMesh(this.grid, cells, bevel));
    this.upload();
  }

  upload() {
    this.painter?.release();
    this.painter = createPainter(this.meshes);
    this.redraw();
  }

  setPose(pose) {
    this.pose = pose;
    this.seeThrough.hidden = false;
    this.redraw();
  }

  reset() {
    this.view = { ...FIRST_VIEW, zoom: 1 };
    this.explosion.value = 0;
    this.hidden.clear();
    this.redraw();
  }

  turn([dx, dy]) {
    this.view.turn -= dx / 110;
    this.view.tilt = clamp(this.view.tilt + dy / 110, -Math.PI / 2, Math.PI / 2);
    this.redraw();
  }

  zoom(factor) {
    this.view.zoom = clamp(this.view.zoom * factor, 0.3, 12);
    this.redraw();
  }

  toggle(tag) {
    if (!this.hidden.delete(tag)) this.hidden.add(tag);
    this.redraw();
  }

  toggleSeeThrough() {
    this.seeThrough.setAttribute("aria-pressed", this.seeThrough.getAttribute("aria-pressed") !== "true");
    this.redraw();
  }

  hideAt([x, y]) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const [view, items] = this.scene();
    const pieces = items.filter(({ mesh }) => !this.parts[mesh].glass);
    const part = this.parts[this.painter.meshAt(view, pieces, [x - left, y - top])];
    if (part) this.toggle(part.tag);
    this.paint();
  }

  /** Returns whether the key was used. */
  key({ key }) {
    if (key in TURNS) this.turn(TURNS[key]);
    else if (key in ZOOMS) this.zoom(ZOOMS[key]);
    else if (key === "0") this.reset();
    else if (key === "s" && this.pose) this.toggleSeeThrough();
    else if (key === "e" || key === "E") {
      this.explosion.valueAsNumber += key === "e" ? 0.2 : -0.2;
      this.redraw();
    } else return false;
    return true;
  }

  /** The view and the items for the painter. */
  scene() {
    const { pose, balls, hearts } = this;
    const { centre, radius } = pose?.frame ?? this.frame;
    const middle = this.grid.tiles[0].centre; // of the cell that stances rotate about
    const inHand = [...(pose?.stances ?? this.parts.entries())].map(([mesh, stance]) => {
      const { rotation, offset } = pose ? stance : { rotation: UNTURNED, offset: [0, 0, 0] };
      const slid = plus(inSpace(this.grid, offset), minus(middle, rotated(rotation, middle)));
      return { mesh, rotation, slid, own: plus(rotated(rotation, hearts[mesh]), slid) };
    });
    const heart = mean(inHand.map(({ own }) => own));
    const blast = this.explosion.valueAsNumber;
    const faint = this.seeThrough.getAttribute("aria-pressed") === "true" && pose?.moving.length;
    let furthest = 0;
    const items = inHand.map(({ mesh, rotation, slid, own }) => {
      const away = minus(own, heart);
      // Pieces that lie near the middle must still come clear of a cage, which stays.
      const thrown = times(
        away,
        mesh === this.cage ? 0 : blast * (0.9 + radius / (Math.hypot(...away) + 0.01)),
      );
      furthest = Math.max(furthest, Math.hypot(...thrown));
      const alpha = this.parts[mesh].glass || (faint && !pose.moving.includes(mesh)) ? 0.12 : 1;
      return {
        mesh,
        rotation,
        offset: minus(plus(slid, thrown), centre),
        colour: [...channels(this.parts[mesh].fill), alpha],
      };
    });
    const shown = items.filter(({ mesh }) => !this.hidden.has(this.parts[mesh].tag));
    const depth = shown.reduce(
      (most, { mesh, rotation, offset }) =>
        Math.max(
          most,
          Math.hypot(...plus(rotated(rotation, balls[mesh].centre), offset)) + balls[mesh].radius,
        ),
      1,
    );
    const room = Math.min(this.canvas.clientWidth, this.canvas.clientHeight) / 2;
    const view = {
      axes: axesOf(this.view),
      pixels: (room * this.view.zoom) / (radius + furthest),
      depth: 1.01 * depth,
    };
    return [view, shown.sort((a, b) => b.colour[3] - a.colour[3])];
  }

  redraw() {
    cancelAnimationFrame(this.request);
    this.request = requestAnimationFrame(() => this.paint());
    for (const chip of this.chips.children)
      chip.setAttribute("aria-pressed", !this.hidden.has(chip.textContent));
  }

  paint() {
    const { canvas } = this;
    if (!this.painter || !canvas.clientWidth || !canvas.clientHeight) return;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * Math.min(devicePixelRatio, 2)),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const [view, items] = this.scene();
    this.painter.paint(view, items);
    this.overlay.replaceChildren(...(this.pose ? [this.compass(view), this.arrow(view, items)] : []));
  }

  /** The names of the directions, which turn with the pieces. */
  compass({ axes }) {
    const spokes = this.grid.ways
      .filter(({ by }) => by.every((value) => value >= 0))
      .flatMap(({ by, name }) => {
        const [x, y] = onScreen(axes, inSpace(this.grid, by));
        // Labels stand on a ring, however short their spokes look, and have a line for each word.
        const [across, down] = times([x, y], 1 / (Math.hypot(x, y) || 1));
        const anchor = Math.abs(across) < 0.6 ? "middle" : across > 0 ? "start" : "end";
        const word = (text, line) =>
          graphic("text", { x: 26 * across, y: 28 * down + 4 + 10 * line, "text-anchor": anchor }, text);
        return [graphic("line", { x2: 22 * x, y2: 22 * y }), ...name.split(" ").map(word)];
      });
    return graphic("g", { class: "compass", transform: `translate(56 42)` }, spokes);
  }

  /** An arrow on the pieces that move, in their direction and colour, since others may lie in front of them. */
  arrow({ axes, pixels }, items) {
    const movers = items.filter(({ mesh }) => this.pose.moving.includes(mesh));
    if (!movers.length) return "";
    const heartOf = ({ mesh, rotation, offset }) => plus(rotated(rotation, this.hearts[mesh]), offset);
    const [x, y] = times(onScreen(axes, mean(movers.map(heartOf))), pixels);
    const { way, spin } = this.pose;
    const line = spin
      ? arcRound(spin, axes[2]).map((point) => times(onScreen(axes, point), 44))
      : [[0, 0], onScreen(axes, way)].map((point) => times(point, 30 / (Math.hypot(...point) || 1)));
    const middle = [x + this.canvas.clientWidth / 2, y + this.canvas.clientHeight / 2];
    const transform = `translate(${middle})`;
    return graphic("path", {
      class: "arrow",
      fill: this.parts[movers[0].mesh].fill,
      transform,
      d: arrowAlong(line),
    });
  }
}

const onScreen = ([across, up], vector) => [dot(vector, across), -dot(vector, up)];

/** The outline of an arrow whose shaft follows some points. */
function arrowAlong(line) {
  const beside = (at, out, on = 0) => {
    const [dx, dy] = minus(line[Math.max(at, 1)], line[Math.max(at, 1) - 1]);
    return plus(line[at], times([on * dx - out * dy, on * dy + out * dx], 1 / (Math.hypot(dx, dy) || 1)));
  };
  const side = (out) => line.map((_, at) => beside(at, out));
  const last = line.length - 1;
  const head = [beside(last, -10), beside(last, 0, 18), beside(last, 10)];
  return `M${[...side(-3), ...head, ...side(3).reverse()].join("L")}Z`;
}

export const createViewer = () => new Viewer();
