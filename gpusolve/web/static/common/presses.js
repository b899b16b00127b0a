// What every press has in common. A double click or double tap is one action, whatever it falls on, and a
// press on any control ends the last message.

import { notify } from "./notice.js";

const DOUBLE_TAP = { ms: 350, pixels: 10 };
const DELIBERATE = 220; // ms between presses of a control that people press again and again
const REPEATABLE = "[data-repeat], textarea, select, input:not([type=checkbox]), p, pre, h2, h3";
const CONTROLS = "button, input, select, textarea, label, #stage";

let last = null; // the latest pointerdown
let pause = 0; // since the one before it
let tappedAgain = false;
let first = null; // what the first press of the latest series fell on

function repeated({ target, detail }) {
  // A mouse's clicks are counted by the system, with the user's own settings. A key's click has no count.
  const again = last?.pointerType === "mouse" ? detail > 0 && detail % 2 === 0 : tappedAgain && detail > 0;
  const own = target.closest(`button, ${REPEATABLE}`);
  const meant = own?.matches(REPEATABLE) || (own?.id === "hint" && pause > DELIBERATE);
  return again && !(meant && own.contains(first));
}

function begin({ target }) {
  if (target.closest(CONTROLS) && !target.closest("#notice")) notify("");
}

function onPointerDown(event) {
  pause = event.timeStamp - last?.timeStamp;
  tappedAgain =
    !tappedAgain &&
    pause < DOUBLE_TAP.ms &&
    Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < DOUBLE_TAP.pixels;
  last = event;
}

function onMouse(event) {
  if (repeated(event)) {
    event.stopPropagation();
    event.preventDefault();
  } else if (event.type === "mousedown") {
    first = event.target; // a tap sends a mousedown too
    begin(event);
  }
}

addEventListener("pointerdown", onPointerDown, true);
addEventListener("mousedown", onMouse, true);
addEventListener("click", onMouse, true);
addEventListener("input", begin, true);
addEventListener("keydown", (event) => ["Enter", " "].includes(event.key) && begin(event), true);
