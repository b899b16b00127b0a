// What a search came to, in words.

import { $, element } from "./dom.js";
import { colourOf, gridOf } from "./puzzle.js";
import { load, state } from "./store.js";
import { thumbnail } from "./tiles.js";

export function showOutcome(tone, title, ...rest) {
  $("outcome").className = tone;
  $("outcome").replaceChildren(...(title ? [element("h2", {}, title)] : []));
  addOutcome(...rest);
}

export function addOutcome(...parts) {
  for (const part of parts.filter(Boolean))
    $("outcome").append(typeof part === "string" ? element("p", {}, part) : part);
}

export function timing({ seconds, backend }) {
  const time = seconds < 1 ? `${Math.max(1, Math.round(seconds * 1000))} ms` : `${seconds.toFixed(1)} s`;
  return element("p", { class: "quiet" }, backend ? `${time} on the ${backend} backend` : time);
}

export const applyButton = (label, puzzle) =>
  element(
    "button",
    {
      onclick: () => {
        load(puzzle, state.source);
        $("solve").focus();
      },
    },
    label,
  );

export function repairList(repairs) {
  const grid = gridOf(state.puzzle);
  const item = ({ text, puzzle, piece, shapes }) => {
    const kind = state.puzzle.pieces.findIndex((each) => each.name === piece);
    const [before, after] = shapes.map((shape) => thumbnail(grid, shape, colourOf(kind)));
    const picture = before && element("div", { class: "change" }, before, after && "→", after);
    return element(
      "li",
      {},
      element("div", {}, element("p", {}, text), picture),
      puzzle && applyButton("Apply", puzzle),
    );
  };
  return element("ul", { "aria-label": "Repairs" }, repairs.map(item));
}
