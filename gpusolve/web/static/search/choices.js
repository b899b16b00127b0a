// Choosing pieces from a stock: the hardest choices, each with a button that keeps just its pieces.

import { $, element, quiet, several } from "../common/dom.js";
import { gridOf } from "../store/puzzle.js";
import { state, subscribe } from "../store/store.js";
import { hasWalls } from "../store/walls.js";
import { start, whenReady } from "./jobs.js";
import { timing } from "./outcome.js";
import { conditions, mendButton } from "./search.js";

function item({ pieces, level, separable, puzzle }) {
  const text = `${pieces}: level ${level}, with ${several(separable, "solution")}.`;
  return element("li", {}, element("div", {}, text), mendButton("Use these", puzzle, text));
}

const choose = whenReady((unique) =>
  start("apart", { title: "Choosing pieces…", doing: "the ranking of the choices" }, (job) => {
    const answer = (event) => {
      const { found, best } = event;
      const title = `${several(found, "choice")} with ${unique ? "just one solution" : "a solution"}`;
      const list = element("ul", { "aria-label": "Choices" }, best.map(item));
      const about = quiet("A choice has the level of its easiest assembly. The hardest come first.");
      job.answer(found ? "good" : "bad", title, ...conditions(), found && about, list, timing(event));
    };
    return job.run("choices", { puzzle: state.puzzle, unique }, { answer });
  }),
);

$("choose").onclick = () => choose(false);
$("choose-unique").onclick = () => choose(true);

subscribe(() => {
  const { puzzle } = state;
  const isStock = puzzle.pieces.some(({ low, high }) => low < high);
  $("choose").hidden = $("choose-unique").hidden = !isStock || !(gridOf(puzzle).slides || hasWalls(puzzle));
});
