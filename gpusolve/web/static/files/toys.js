// The first screen's pictures of toys. They stay while the puzzle that began blank is on the table.

import { $, element } from "../common/dom.js";
import { notify } from "../common/notice.js";
import { facts } from "../common/server.js";
import { isBlank } from "../store/puzzle.js";
import { state, subscribe } from "../store/store.js";
import { openEntry } from "./opening.js";

async function pick(name) {
  if (!(await openEntry(name)) || !state.stock) return;
  const labelled = state.puzzle.board.groups.length;
  const challenge = labelled
    ? "Tap the cells that your challenge leaves open"
    : "For each piece that your challenge shows, tap it in the tray and then on the board";
  notify(`${challenge}. Then press Hint.`);
}

const choices = () =>
  Object.entries(facts.toys).map(([name, title]) =>
    element(
      "button",
      { onclick: () => pick(name) },
      element("img", { src: `toys/${name}.svg`, alt: "", loading: "lazy" }),
      element("span", {}, title),
    ),
  );

$("toy-choices").append(...choices());
$("listed-toys").append(...choices());

let first = null; // the slot that the page began with, if it was blank

subscribe(() => {
  first ??= isBlank(state.puzzle) && state.slot;
  $("toys").hidden = first !== state.slot;
});
