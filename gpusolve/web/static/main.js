// Starts the page, and runs the controls and the keys that every mode has.

import "./search/choices.js";
import "./search/count.js";
import "./editor/fields.js";
import "./files/mine.js";
import "./common/presses.js";
import "./search/random.js";
import "./files/sending.js";
import "./files/toys.js";
import "./editor/tray.js";
import { $, press } from "./common/dom.js";
import { facts } from "./common/server.js";
import { pressKey, startCanvas } from "./editor/canvas.js";
import { draw } from "./editor/draw.js";
import { play } from "./editor/play.js";
import { openLink } from "./files/opening.js";
import { cancel } from "./search/jobs.js";
import { pressSolidKey, solution } from "./search/solutions.js";
import { redo, restore, state, subscribe, undo, update } from "./store/store.js";

/** Keys work wherever the focus is, except in a dialog, or in a control that has a use for them. */
function onKey(event) {
  const { target, key = "" } = event;
  if (
    document.querySelector("dialog[open]") ||
    target.matches("textarea, input:not([type=checkbox], [type=range])")
  )
    return;
  if (event.ctrlKey || event.metaKey) {
    const action = { z: event.shiftKey ? redo : undo, y: redo }[key.toLowerCase()];
    action?.();
    if (action) event.preventDefault();
  } else if (event.altKey || (target.matches("select, [type=range]") && /^(Arrow|Page|Home|End)/.test(key)))
    return;
  else if (pressSolidKey(event) || pressKey(event) || (key === "Escape" && !event.repeat && cancel()))
    event.preventDefault();
}

for (const button of $("modes").children)
  button.onclick = () => update({ mode: button.dataset.mode, held: null });
$("undo").onclick = undo;
$("redo").onclick = redo;
addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => state.unsaved && event.preventDefault());

subscribe(() => {
  const { puzzle } = state;
  document.title = `${puzzle.name} · gpusolve`;
  $("undo").disabled = !state.past.length;
  $("redo").disabled = !state.future.length;
  $("unsaved").hidden = !state.unsaved;
  $("modes").hidden = Boolean(puzzle.cover);
  $("modes").lastElementChild.disabled = !state.gallery;
  press($("modes"), "mode", state.mode);
});

for (const part of document.querySelectorAll(facts.site ? ".served" : ".static")) part.remove();
document.querySelector("main").hidden = false;
restore();
startCanvas({ draw, play, solution });
openLink();
