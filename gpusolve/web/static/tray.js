// The pieces: their tray, the fields of the one being drawn, the switches, and the two areas.

import { $, element, notify, number, refill, several } from "./dom.js";
import { depths } from "./grids.js";
import { holding } from "./play.js";
import { areas, blankPiece, colourOf, copiesLeft, gridOf, liftWhere, turnable } from "./puzzle.js";
import { edit, state, subscribe, update } from "./store.js";
import { thumbnail } from "./tiles.js";

/** Whoever chooses by keyboard goes straight on to the cells, and whoever taps on a phone is shown them. */
function toCanvas(event) {
  if (!event.detail) $("canvas").focus();
  else $("canvas").scrollIntoView({ block: "nearest" });
}

function choose(kind, event) {
  const { puzzle } = state;
  const piece = puzzle.pieces[kind];
  if (state.mode === "draw") {
    const cells = Object.keys(piece?.shapes[0] ?? puzzle.board.cells);
    update({ piece: kind, shape: 0, layer: depths(gridOf(puzzle), cells)[0] ?? 0 });
  } else if (state.held?.kind === kind) return update({ held: null });
  else if (copiesLeft(puzzle, piece) > 0) update({ mode: "play", held: holding(kind) });
  else return notify(`${piece.name} is already on the board. Click it there to lift it.`);
  toCanvas(event);
}

function addPiece(event) {
  const turning = state.puzzle.pieces.filter(turnable);
  const flips = turning.length ? turning.some((piece) => piece.mobility === "mirror") : state.flips;
  const piece = state.puzzle.pieces.length;
  edit((puzzle) => puzzle.pieces.push(blankPiece(puzzle, flips)), {
    mode: "draw",
    piece,
    shape: 0,
    layer: 0,
  });
  toCanvas(event);
}

function card(piece, kind) {
  const drawing = state.mode === "draw";
  const held = !drawing && state.held?.kind === kind;
  const left = copiesLeft(state.puzzle, piece);
  const range = piece.low === piece.high ? number(piece.high) : `${number(piece.low)}–${number(piece.high)}`;
  const amount = range === "1" ? "" : ` ×${drawing || left === piece.high ? range : number(left)}`;
  return element(
    "button",
    {
      title: piece.name,
      class: !drawing && left < 1 ? "used" : undefined,
      "aria-label": `Piece ${piece.name}${amount}`,
      "aria-pressed": drawing ? state.piece === kind : held,
      onclick: (event) => choose(kind, event),
    },
    thumbnail(gridOf(state.puzzle), held ? state.held.shape : piece.shapes[0], colourOf(kind)),
    element(
      "span",
      { class: "title" },
      element("span", {}, piece.name),
      amount && element("span", { class: "amount" }, amount),
    ),
  );
}

function showTray() {
  const { puzzle } = state;
  const cards = puzzle.pieces.map(card);
  if (state.mode === "draw") {
    const board = { "aria-pressed": state.piece < 0, onclick: (event) => choose(-1, event) };
    cards.unshift(
      element("button", board, thumbnail(gridOf(puzzle), puzzle.board.cells), element("span", {}, "Board")),
    );
  }
  if (state.mode === "draw" || !cards.length)
    cards.push(element("button", { class: "add", onclick: addPiece }, "Add piece"));
  refill($("tray"), cards);
}

function showAreas() {
  const { pieces, board } = areas(state.puzzle);
  const range = ([low, high]) =>
    low === high ? several(low, "cell") : `${number(low)} to ${several(high, "cell")}`;
  let [tone, verdict] = [
    "good",
    pieces[0] === pieces[1] && board[0] === board[1] ? "They match." : "They can match.",
  ];
  if (!pieces[1] || !board[1]) [tone, verdict] = ["plain", ""];
  else if (pieces[0] > board[1]) [tone, verdict] = ["bad", `${number(pieces[0] - board[1])} too many.`];
  else if (pieces[1] < board[0]) [tone, verdict] = ["warn", `${number(board[0] - pieces[1])} too few.`];
  $("area").textContent = `Pieces: ${range(pieces)}. Board: ${range(board)}. ${verdict}`;
  $("area").className = $("area-bar").className = tone;
  $("area-bar").style.width =
    `${board[1] ? Math.min(100, (100 * Number(pieces[1])) / Number(board[1])) : 0}%`;
}

function showSwitches() {
  const { puzzle } = state;
  const flipping = new Set(puzzle.pieces.filter(turnable).map((piece) => piece.mobility === "mirror"));
  $("flip").checked = flipping.size ? !flipping.has(false) : state.flips;
  $("flip").indeterminate = flipping.size > 1;
  $("flip-text").textContent = gridOf(puzzle).solid ? "Pieces may be mirrored" : "Pieces may flip";
  $("gaps").checked = puzzle.gaps;
}

function showFields() {
  const piece = state.mode === "draw" && state.puzzle.pieces[state.piece];
  $("piece-fields").hidden = !piece;
  if (!piece) return;
  for (const field of ["name", "low", "high", "mobility"]) $(`piece-${field}`).value = piece[field];
  $("shape-field").hidden = piece.shapes.length < 2;
  $("piece-shape").replaceChildren(
    ...piece.shapes.map((_, at) => new Option(at + 1, at, false, at === state.shape)),
  );
}

/** Change the piece being drawn. Its placed copies may no longer be right, so they are lifted. */
function editPiece(change, changes) {
  edit((puzzle) => {
    const piece = puzzle.pieces[state.piece];
    liftWhere(puzzle, (placed) => placed.piece === piece.name);
    change(piece, puzzle);
  }, changes);
}

function onAmount(input, change) {
  input.onchange = () => {
    if (input.validity.valid) return editPiece((piece) => change(piece, input.valueAsNumber));
    notify("An amount is a whole number, from 0.", "bad");
    update();
  };
}

onAmount($("piece-high"), (piece, high) =>
  Object.assign(piece, { high, low: piece.low === piece.high ? high : Math.min(piece.low, high) }),
);
onAmount($("piece-low"), (piece, low) => Object.assign(piece, { low, high: Math.max(piece.high, low) }));

$("piece-name").onchange = ({ target }) => {
  const name = target.value.trim();
  if (name && state.puzzle.pieces.every((piece, kind) => piece.name !== name || kind === state.piece)) {
    return editPiece((piece) => (piece.name = name));
  }
  notify("Each piece needs a name of its own.", "bad");
  update();
};
$("piece-mobility").onchange = ({ target }) => editPiece((piece) => (piece.mobility = target.value));
$("piece-shape").onchange = ({ target }) => update({ shape: Number(target.value) });
$("remove").onclick = () =>
  editPiece((_, puzzle) => puzzle.pieces.splice(state.piece, 1), { piece: state.piece - 1 });

$("gaps").onchange = ({ target }) => edit((puzzle) => (puzzle.gaps = target.checked));
$("flip").onchange = ({ target }) => {
  const flips = target.checked;
  const change = (puzzle) => {
    for (const piece of puzzle.pieces.filter(turnable)) piece.mobility = flips ? "mirror" : "rotate";
    liftWhere(puzzle, () => !flips);
  };
  edit(change, { flips });
};

subscribe(() => {
  $("box").hidden = Boolean(state.puzzle.cover);
  for (const show of [showTray, showAreas, showSwitches, showFields]) show();
});
