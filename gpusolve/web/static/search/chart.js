// The states of each level of a count, as bars that appear while it runs.

import { $, element, graphic, number, several } from "../common/dom.js";
import { state, watch } from "../store/store.js";
import { start } from "./jobs.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [400, 84, 42, 8, 18];

const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

let shown = null; // { levels, status }, where the status is a key of CAPTIONS

const CAPTIONS = {
  running: "States per level, so far. The largest yet is",
  stopped: "Partial: the search stopped after these levels. The largest of them is",
  deep: "Partial: the later levels are searched depth-first. The largest of these is",
  whole: "States per level. The most is",
};

/** Count level by level, for the chart. With `seconds` it was not asked for, and it ends without a word. */
export const chart = (seconds) =>
  start("chart", { doing: "the chart" }, async (job) => {
    const mine = { levels: [], status: "running" };
    let frame = 0;
    const level = (event) => {
      mine.levels.push(event);
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(draw);
    };
    const count = ({ partial }) => Object.assign(mine, { status: partial ? "deep" : "whole" });
    shown = mine;
    job.setIdle(Boolean(seconds));
    if (!seconds) draw();
    try {
      await job.run("count", { puzzle: state.puzzle }, { level, count }, seconds);
    } finally {
      if (mine.status === "running") mine.status = "stopped";
      draw();
    }
  });

watch("stale", () => {
  shown = null;
  draw();
});

function draw() {
  const { levels = [], status } = shown ?? {};
  $("chart").hidden = !levels.length && status !== "running";
  if (!levels.length)
    return $("chart").replaceChildren(element("figcaption", { class: "quiet" }, "Charting…"));
  const peak = levels.reduce((best, level) => (Number(level.states) > Number(best.states) ? level : best));
  const most = Math.max(Number(peak.states), 1);
  const unit = 10 ** Math.floor(Math.log10(most));
  const top = Math.ceil(most / unit) * unit;
  const y = (states) => TOP + (HEIGHT - TOP - BOTTOM) * (1 - states / top);
  const pitch = (WIDTH - LEFT) / Math.max(levels.length, 8);
  const every = Math.ceil(22 / pitch);
  const rules = [0, top / 2, top]
    .filter(Number.isInteger)
    .flatMap((states) => [
      graphic("line", { x1: LEFT, x2: WIDTH, y1: y(states), y2: y(states) }),
      graphic("text", { x: LEFT - 6, y: y(states) + 4, "text-anchor": "end" }, brief.format(states)),
    ]);
  const bars = levels.flatMap(({ level, states, ways }) => {
    const x = LEFT + (level - 0.5) * pitch;
    const height = Math.max(y(0) - y(Number(states)), states === "0" ? 0 : 1);
    const title = graphic(
      "title",
      {},
      `Level ${level}: ${several(states, "state")}, ${several(ways, "way")}`,
    );
    return [
      graphic("rect", { x: x - 0.4 * pitch, y: y(0) - height, width: 0.8 * pitch, height }, title),
      level % every === 0 && graphic("text", { x, y: HEIGHT - 4, "text-anchor": "middle" }, String(level)),
    ];
  });
  const caption = `${CAPTIONS[status]} ${number(peak.states)}, at level ${peak.level}.`;
  $("chart").replaceChildren(
    graphic("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true }, rules, bars),
    element("figcaption", { class: "quiet" }, caption),
  );
}
