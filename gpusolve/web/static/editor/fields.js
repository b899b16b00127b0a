// The fields in which parts of the puzzle are typed. Every keystroke is an edit, so nothing waits to be
// committed, and one visit to a field is one step of Undo.

import { $ } from "../common/dom.js";
import { labelsOn } from "../common/faces.js";
import { notify } from "../common/notice.js";
import { facts } from "../common/server.js";
import { endless } from "../store/puzzle.js";
import { edit, state, subscribe, update } from "../store/store.js";

/**
 * `read` gives the field's text for a puzzle, and `write` changes a puzzle to suit the text. A text that
 * has a `fault` leaves the puzzle as it was before the visit.
 */
function bind(id, { read, write, fault = () => "" }) {
  const input = $(id);
  let visit = null; // the series of edits, with the puzzle that it began from and the one that it has made
  const show = () => {
    if (visit && (visit.made ?? state.puzzle) === state.puzzle && visit.piece === state.piece) return;
    visit = null;
    input.value = read(state.puzzle) ?? "";
  };
  input.oninput = () => {
    visit ??= { retyped: true, piece: state.piece, from: state.puzzle };
    const [series, text] = [visit, input.value];
    const complaint = fault(text.trim(), series.from);
    series.made = null;
    edit((puzzle) => complaint || write(puzzle, text), { series });
    series.made = state.puzzle;
    if (complaint && text) notify(complaint, "bad");
  };
  input.onblur = () => {
    const complaint = visit && fault(input.value.trim(), visit.from);
    visit = null;
    show();
    if (complaint) notify(`${complaint} It stays ${input.value}.`, "bad");
  };
  subscribe(show);
}

const pieceOf = (puzzle) => puzzle.pieces[state.piece];

function rename(puzzle, name) {
  const piece = pieceOf(puzzle);
  for (const placed of puzzle.placed) if (placed.piece === piece.name) placed.piece = name;
  piece.name = name;
}

function setCopies(puzzle, text) {
  const piece = pieceOf(puzzle);
  const high = /any/i.test(text) ? facts.anyCopies : Number(text);
  const ranged = piece.low < piece.high && !(endless(piece) && !piece.low); // a bare "any" is no range
  const exact = high === facts.anyCopies ? 0 : high;
  Object.assign(piece, { high, low: ranged ? Math.min(piece.low, high) : exact });
}

function setLeast(puzzle, text) {
  const piece = pieceOf(puzzle);
  Object.assign(piece, { low: Number(text), high: Math.max(piece.high, Number(text)) });
}

bind("name", {
  read: (puzzle) => puzzle.name,
  write: (puzzle, text) => Object.assign(puzzle, { name: text.trim() }),
  fault: (text) => !text && "A puzzle needs a name.",
});
bind("description", {
  read: (puzzle) => puzzle.description,
  write: (puzzle, description) => Object.assign(puzzle, { description }),
});
bind("piece-name", {
  read: (puzzle) => pieceOf(puzzle)?.name,
  write: (puzzle, text) => rename(puzzle, text.trim()),
  fault: (text, { pieces }) =>
    (!text || pieces.some((piece, kind) => piece.name === text && kind !== state.piece)) &&
    "Each piece needs a name of its own.",
});
bind("piece-high", {
  read: (puzzle) => pieceOf(puzzle) && (endless(pieceOf(puzzle)) ? "any" : pieceOf(puzzle).high),
  write: setCopies,
  fault: (text) => !/^(\d{1,15}|any)$/i.test(text) && "Copies is a whole number from 0, or the word any.",
});
bind("piece-low", {
  read: (puzzle) => pieceOf(puzzle)?.low,
  write: setLeast,
  fault: (text) => !/^\d{1,15}$/.test(text) && "At least is a whole number from 0.",
});

const pairsIn = (text) =>
  text
    .split(",")
    .filter((pair) => pair.trim())
    .map((pair) => pair.split("=").map((label) => label.trim()));

/** A field that has its default is left out of the puzzle. */
function setOrDrop(puzzle, field, value) {
  if (value.length) puzzle[field] = value;
  else delete puzzle[field];
}

bind("matches", {
  read: (puzzle) => puzzle.matches?.map((pair) => pair.join(" = ")).join(", "),
  write: (puzzle, text) => setOrDrop(puzzle, "matches", pairsIn(text)),
  fault: (text) =>
    pairsIn(text).some((pair) => pair.length !== 2 || !pair.every(Boolean)) &&
    "Write the pairs of labels that may meet as in: head = tail, a = a.",
});
bind("border", {
  read: (puzzle) => puzzle.border,
  write: (puzzle, text) => setOrDrop(puzzle, "border", text.trim()),
});
subscribe(
  () => {
    const labels = [...new Set(state.puzzle.pieces.flatMap(labelsOn))].sort();
    $("matching").hidden = !labels.length;
    $("known-labels").replaceChildren(...labels.map((label) => new Option(label)));
  },
  () => [state.puzzle],
);

// Copies takes a word too, so it is no number field, but its arrow keys count as they would in one.
$("piece-high").onkeydown = (event) => {
  const count = Number(event.target.value) + { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (!(count >= 0)) return;
  event.preventDefault();
  event.target.value = count;
  event.target.oninput();
};
$("piece-mobility").onchange = ({ target }) =>
  edit((puzzle) => Object.assign(pieceOf(puzzle), { mobility: target.value }));
$("piece-shape").onchange = ({ target }) => update({ shape: Number(target.value) });
$("remove").onclick = () =>
  edit((puzzle) => puzzle.pieces.splice(state.piece, 1), { piece: state.piece - 1, shape: 0, layer: 0 });

subscribe(
  () => {
    const piece = state.mode === "draw" && pieceOf(state.puzzle);
    $("piece-fields").hidden = !piece;
    if (!piece) return;
    $("piece-mobility").value = piece.mobility;
    $("shape-field").hidden = piece.shapes.length < 2;
    $("piece-shape").replaceChildren(
      ...piece.shapes.map((_, at) => new Option(at + 1, at, false, at === state.shape)),
    );
  },
  () => [state.puzzle, state.mode, state.piece, state.shape],
);
