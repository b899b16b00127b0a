// What the searches have come to: a card for each lane of jobs.js, with the newest on top.

import { $, button, element, number, quiet } from "../common/dom.js";
import { gridOf } from "../store/puzzle.js";
import { state, update } from "../store/store.js";

const CELL = /\((-?\d+(?:,-?\d+){1,3})\)/; // as gpusolve/model/wording.py writes one

let cards = []; // { lane, tone, title, parts }

function render() {
  const section = ({ tone, title, parts }, at) =>
    element("section", { class: tone }, element(at ? "h3" : "h2", {}, title), parts);
  const focused = document.activeElement;
  $("outcome").replaceChildren(...cards.map(section));
  if (focused.isConnected) focused.focus({ preventScroll: true });
  $("welcome").hidden = cards.length > 0;
}

function pointAt(cell) {
  const hidden = state.mode === "draw" && (state.piece >= 0 || gridOf(state.puzzle).solid);
  update({ marked: [cell], ...(hidden && { mode: "play" }) });
}

/** The cells that a sentence names. */
export const cellsIn = (text) =>
  text.split(CELL).filter((cell, at) => at % 2 && cell in state.puzzle.board.cells);

/** A paragraph in which each cell that is named can be pointed at, to light it up on the board. */
export function sentence(text) {
  const part = (words, at) => {
    if (!(at % 2)) return words;
    if (!(words in state.puzzle.board.cells)) return `(${words})`;
    const onpointerenter = () => update({ marked: [words] });
    return button(`(${words})`, () => pointAt(words), {
      class: "cell",
      title: "Show this cell",
      onpointerenter,
    });
  };
  return element("p", {}, text.split(CELL).map(part));
}

const nodes = (parts) =>
  parts.filter(Boolean).map((part) => (typeof part === "string" ? sentence(part) : part));

/** Put a card on top, in place of its lane's last. */
export function showCard(lane, tone, title, ...parts) {
  cards = [{ lane, tone, title, parts: nodes(parts) }, ...cards.filter((card) => card.lane !== lane)];
  render();
  $("outcome").scrollTop = 0;
}

export function addToCard(lane, ...parts) {
  cards.find((card) => card.lane === lane)?.parts.push(...nodes(parts));
  render();
}

export function removeCards(test = () => true) {
  cards = cards.filter((card) => !test(card.lane));
  render();
}

/** A number that breaks across lines only after a comma. */
export const wholeNumber = (value) =>
  element(
    "span",
    { class: String(value).length > 12 ? "number long" : "number" },
    number(value)
      .split(/(?<=,)/)
      .flatMap((group) => [group, element("wbr")]),
  );

export function duration(seconds) {
  if (seconds < 1) return `${Math.max(1, Math.round(seconds * 1000))} ms`;
  if (seconds < 120) return `${seconds.toFixed(seconds < 20 ? 1 : 0)} s`;
  const units = { years: 31_557_600, days: 86_400, hours: 3_600, minutes: 60 };
  const [unit, length] = Object.entries(units).find(([, each]) => seconds >= 2 * each);
  return `${number(Math.round(seconds / length))} ${unit}`;
}

export const timing = ({ seconds, backend }) =>
  quiet(backend ? `${duration(seconds)} on the ${backend} backend` : duration(seconds));
