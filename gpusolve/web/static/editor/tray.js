// The pieces: their tray, the two areas and the switches.

import { tinted } from "../common/colour.js";
import { $, button, element, number, refill, several } from "../common/dom.js";
import { depths } from "../common/grids.js";
import { notify } from "../common/notice.js";
import { areas, blankPiece, copiesLeft, drawn, endless, gridOf, turnable } from "../store/puzzle.js";
import { edit, state, subscribe, update } from "../store/store.js";
import { focusCanvas } from "./canvas.js";
import { looks } from "./looks.js";
import { holding } from "./play.js";
import { showRules } from "./rules.js";
import { chooseSet } from "./sets.js";
import { thumbnail } from "./tiles.js";

function choose(kind, event) {
  const { puzzle } = state;
  const piece = puzzle.pieces[kind];
  if (state.mode === "draw" || !drawn(piece)) {
    const cells = Object.keys(piece?.shapes[0] ?? puzzle.board.cells);
    update({ mode: "draw", piece: kind, shape: 0, layer: depths(gridOf(puzzle), cells)[0] ?? 0 });
  } else if (!gridOf(puzzle).layered) return notify("Pieces cannot be placed by hand on this grid.");
  else if (state.held?.kind === kind) return update({ held: null });
  else if (copiesLeft(puzzle, piece) > 0) update({ mode: "play", held: holding(kind) });
  else return notify(`${piece.name} is already on the board. Click it there to lift it.`);
  focusCanvas(!event.detail);
}

function addPiece(event) {
  const place = { mode: "draw", piece: state.puzzle.pieces.length, shape: 0, layer: 0 };
  edit((puzzle) => puzzle.pieces.push(blankPiece(puzzle, state.flips)), place);
  focusCanvas(!event.detail);
  $("tray").querySelector("[aria-pressed=true]").scrollIntoView({ block: "nearest" });
}

function amountOf(piece, left) {
  if (endless(piece)) return piece.low ? `${number(piece.low)}+` : "any";
  if (left < piece.high) return piece.high > 1 ? number(left) : "";
  if (piece.low < piece.high) return `${number(piece.low)}–${number(piece.high)}`;
  return piece.high === 1 ? "" : number(piece.high);
}

function card(piece, kind) {
  const { puzzle } = state;
  const drawing = state.mode === "draw";
  const held = !drawing && state.held?.kind === kind;
  const left = drawing ? piece.high : copiesLeft(puzzle, piece);
  const amount = amountOf(piece, left).replace(/^./, " ×$&");
  const { tag, fill } = looks(puzzle).get(piece.name);
  return element(
    "button",
    {
      title: piece.name,
      class: !drawing && left < 1 ? "used" : undefined,
      "aria-label": `Piece ${piece.name}${amount}`,
      "aria-pressed": drawing ? state.piece === kind : held,
      onclick: (event) => choose(kind, event),
    },
    thumbnail(gridOf(puzzle), held ? state.held.shape : piece.shapes[0], fill),
    tag !== piece.name && tinted(element("span", { class: "tag" }, tag), fill),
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
  if ((state.mode === "draw" || !cards.length) && gridOf(puzzle).layered) {
    cards.push(button("Add piece", addPiece, { class: "add" }));
    if (gridOf(puzzle).sets.length)
      cards.push(button("Add a set", () => chooseSet(state.flips), { class: "add" }));
  }
  refill($("tray"), cards);
}

function showAreas() {
  const { pieces, board } = areas(state.puzzle);
  const range = ([low, high]) =>
    low === high ? several(low, "cell") : `${number(low)} to ${several(high, "cell")}`;
  const unbounded = state.puzzle.pieces.filter(drawn).some(endless);
  const supply = unbounded ? `${number(pieces[0])} or more cells` : range(pieces);
  let [tone, verdict] = [
    "good",
    pieces[0] === pieces[1] && board[0] === board[1] ? "They match." : "They can match.",
  ];
  if (!pieces[1] || !board[1]) [tone, verdict] = ["plain", ""];
  else if (pieces[0] > board[1]) [tone, verdict] = ["bad", `${number(pieces[0] - board[1])} too many.`];
  else if (pieces[1] < board[0]) [tone, verdict] = ["warn", `${number(board[0] - pieces[1])} too few.`];
  $("area").textContent = `Pieces: ${supply}. Board: ${range(board)}. ${verdict}`;
  $("area").className = $("area-bar").className = tone;
  $("area-bar").style.width =
    `${board[1] ? Math.min(100, (100 * Number(pieces[1])) / Number(board[1])) : 0}%`;
}

function showSwitches() {
  const { puzzle } = state;
  const flips = new Set(puzzle.pieces.filter(turnable).map((piece) => piece.mobility === "mirror"));
  $("flip").checked = state.flips && flips.size < 2;
  $("flip").indeterminate = flips.size > 1;
  $("flip-text").textContent = gridOf(puzzle).solid ? "Pieces may be mirrored" : "Pieces may flip";
  $("gaps").checked = puzzle.gaps;
  showRules(puzzle);
  const { wrap } = puzzle.board;
  const edges = { x: "The left and right", y: "The top and bottom", xy: "Opposite" }[wrap];
  const limit = puzzle.max_gaps !== null && `At most ${several(puzzle.max_gaps, "cell")} may stay empty.`;
  $("rules").textContent = [edges && `${edges} edges are joined.`, limit].filter(Boolean).join(" ");
}

$("gaps").onchange = ({ target }) => edit((puzzle) => Object.assign(puzzle, { gaps: target.checked }));
$("flip").onchange = ({ target: { checked: flips } }) => {
  const change = (puzzle) => {
    for (const piece of puzzle.pieces.filter(turnable)) piece.mobility = flips ? "mirror" : "rotate";
  };
  edit(change, { flips });
};

subscribe(
  () => {
    $("box").hidden = Boolean(state.puzzle.cover);
    for (const show of [showTray, showAreas, showSwitches]) show();
  },
  () => [state.puzzle, state.mode, state.piece, state.held, state.flips],
);
