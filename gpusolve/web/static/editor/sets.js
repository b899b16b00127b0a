// Adding a named set of pieces, such as the hexominoes.

import { $, button, closeDialogs } from "../common/dom.js";
import { ask } from "../common/server.js";
import { chooseFile, fetching } from "../files/opening.js";
import { drawn, gridOf } from "../store/puzzle.js";
import { edit, state } from "../store/store.js";

function add(set, flips) {
  if ($("board-file").checked) return chooseFile(set);
  const request = { set, grid: state.puzzle.grid, flip: flips, holes: $("holes").checked };
  closeDialogs();
  fetching(`Making the ${set}…`, async (signal) => {
    const { pieces } = await ask("set", request, { signal });
    const append = (puzzle) => {
      const names = new Set(puzzle.pieces.map((piece) => piece.name));
      for (const piece of pieces) {
        while (names.has(piece.name)) piece.name += "+";
        names.add(piece.name);
        puzzle.pieces.push(piece);
      }
    };
    edit(append, state.puzzle.pieces.some(drawn) ? {} : { piece: -1 });
  });
}

export function chooseSet(flips) {
  $("sets").replaceChildren(...gridOf(state.puzzle).sets.map((set) => button(set, () => add(set, flips))));
  $("board-file").checked = false;
  $("set-dialog").showModal();
}
