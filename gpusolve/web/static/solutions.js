// The mode that shows the solutions found so far.

import { boardView, remark } from "./board.js";
import { $, element, number, several } from "./dom.js";
import { state, subscribe, update } from "./store.js";

export const current = () => (state.mode === "solution" ? state.solutions[state.shown] : undefined);

function view() {
  const { puzzle } = state;
  const solution = current();
  if (puzzle.cover) {
    const { items, options } = puzzle.cover;
    if (solution) return { extra: element("pre", {}, solution.text) };
    return remark(
      `An exact cover of ${several(items.length, "item")} by ${several(options.length, "option")}.`,
    );
  }
  // As an image, an SVG can run no script and load nothing.
  const src = solution.picture && `data:image/svg+xml,${encodeURIComponent(solution.picture)}`;
  const extra =
    src && element("figure", { class: "wide" }, element("img", { src, alt: "The solution as a whole" }));
  return { ...boardView(puzzle, solution.pieces), ...(extra && { extra }) };
}

function key(name) {
  const button = { PageUp: "previous", p: "previous", PageDown: "next", n: "next" }[name];
  if (button) $(button).click();
  return Boolean(button);
}

$("previous").onclick = () => update({ shown: state.shown - 1 });

subscribe(() => {
  const { solutions, shown, allFound } = state;
  const focused = document.activeElement;
  $("solution-tools").hidden = state.mode !== "solution";
  $("position").textContent =
    `Solution ${number(shown + 1)}${allFound ? ` of ${number(solutions.length)}` : ""}`;
  $("previous").disabled = shown === 0;
  $("next").disabled = allFound && shown === solutions.length - 1;
  if (focused.disabled && $("solution-tools").contains(focused)) $("canvas").focus();
});

export const solution = { view, key };
