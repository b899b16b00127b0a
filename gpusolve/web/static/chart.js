// The states of each level, as bars that appear while a count runs.

import { $, element, graphic, number } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [400, 150, 42, 8, 20];

const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

let levels = [];
let frame = 0;

export function clearChart() {
  levels = [];
  $("chart").hidden = true;
}

export function addLevel(level) {
  levels.push(level);
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(draw);
}

function draw() {
  if (!levels.length) return;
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
    const title = graphic("title", {}, `Level ${level}: ${number(states)} states, ${number(ways)} ways`);
    return [
      graphic("rect", { x: x - 0.4 * pitch, y: y(0) - height, width: 0.8 * pitch, height }, title),
      level % every === 0 && graphic("text", { x, y: HEIGHT - 4, "text-anchor": "middle" }, String(level)),
    ];
  });
  const caption = `States per level. The most is ${number(peak.states)}, at level ${peak.level}.`;
  $("chart").replaceChildren(
    graphic("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, "aria-hidden": true }, rules, bars),
    element("figcaption", { class: "quiet" }, caption),
  );
  $("chart").hidden = false;
}
