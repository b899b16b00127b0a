// The script of the file that `gpusolve apart -o plan.html` writes. gpusolve/web/offline.py gives it its data.

import { $, element } from "../common/dom.js";
import { wallsPart } from "../store/walls.js";
import { createPlayer } from "./player.js";
import { createViewer } from "./viewer.js";
import { hasWebGL } from "./webgl.js";

const { grid, plans } = JSON.parse($("data").textContent);
const viewer = hasWebGL() ? createViewer() : null;
let player;

function show(plan) {
  player?.stop();
  const parts = plan.board ? [...plan.parts, wallsPart({ grid: grid.name, board: plan.board })] : plan.parts;
  viewer?.show(grid, parts, plans);
  player = viewer && createPlayer(grid, plan, parts, viewer);
  $("player").replaceChildren(player?.element ?? "");
  $("words").replaceChildren(...plan.words.map((sentence) => element("li", {}, sentence)));
  $("legend").textContent = plan.legend;
}

if (viewer) $("solid").replaceChildren(viewer.element);
else $("list").open = $("solid").hidden = true;
$("plans").replaceChildren(
  ...plans.map((plan, at) => new Option(`Assembly ${at + 1}, level ${plan.notation}`)),
);
$("plans").hidden = plans.length < 2;
$("plans").onchange = () => show(plans[$("plans").selectedIndex]);
addEventListener("keydown", (event) => {
  const taken = event.target.matches("select, input") && /^(Arrow|Home|End)/.test(event.key);
  if (taken || event.ctrlKey || event.metaKey || event.altKey) return;
  if (player?.key(event) || viewer?.key(event)) event.preventDefault();
});
show(plans[0]);
