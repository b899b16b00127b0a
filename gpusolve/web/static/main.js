// Starts the page, and runs the controls that every mode has.

import { startCanvas } from "./canvas.js";
import { $, notify, press } from "./dom.js";
import { draw } from "./draw.js";
import { openLink } from "./files.js";
import { play } from "./play.js";
import { solution } from "./solutions.js";
import { edit, redo, restore, save, state, subscribe, undo, update } from "./store.js";
import "./tray.js";

for (const button of $("modes").children) {
  button.onclick = () => {
    update({ mode: button.dataset.mode, held: null });
    save();
  };
}
$("undo").onclick = undo;
$("redo").onclick = redo;
$("dismiss").onclick = () => notify("");
$("name").onchange = ({ target }) =>
  edit((puzzle) => (puzzle.name = target.value.trim() || puzzle.name), { stale: false });

addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), dialog *");
  const action = { z: event.shiftKey ? redo : undo, y: redo }[event.key?.toLowerCase()];
  if (typing || !action || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  action();
});

subscribe(() => {
  const { puzzle } = state;
  document.title = `${puzzle.name} · gpusolve`;
  if (document.activeElement !== $("name")) $("name").value = puzzle.name;
  $("description").textContent = puzzle.description;
  $("undo").disabled = !state.past.length;
  $("redo").disabled = !state.future.length;
  $("modes").hidden = Boolean(puzzle.cover);
  $("modes").lastElementChild.disabled = !state.solutions.length;
  press($("modes"), "mode", state.mode);
});

startCanvas({ draw, play, solution });
document.querySelector("main").hidden = false;
restore();
await openLink();
