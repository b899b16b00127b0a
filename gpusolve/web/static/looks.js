// How pieces are told apart: one colour and one short tag for each, in the tray and on the board alike.

import { shaded } from "./colour.js";
import { gridOf } from "./puzzle.js";
import { facts } from "./server.js";

const known = new WeakMap(); // by a puzzle's list of pieces

const usual = (kind) => facts.colours[kind % facts.colours.length][0];

const subscript = (count) => String(count).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[digit]);

/** A short name is its own tag. "Piece 7" is P7, and names that would share a tag are numbered. */
function tags(names) {
  const initial = (name) => [...name][0]?.toUpperCase() ?? "";
  const wanted = names.map((name) =>
    [...name].length > 3 ? initial(name) + name.match(/\d{0,3}'?$/)[0] : name,
  );
  const taken = new Set(wanted);
  return wanted.map((tag, kind) => {
    if (tag === names[kind] || wanted.indexOf(tag) === wanted.lastIndexOf(tag)) return tag;
    let free = 1;
    while (taken.has(initial(names[kind]) + free)) free++;
    taken.add(initial(names[kind]) + free);
    return initial(names[kind]) + free;
  });
}

/** A map from each piece's name to its { tag, fill }. */
export function looks({ pieces }) {
  if (!known.has(pieces)) {
    const short = tags(pieces.map((piece) => piece.name));
    const look = ({ name, colour }, kind) => [name, { tag: short[kind], fill: colour ?? usual(kind) }];
    known.set(pieces, new Map(pieces.map(look)));
  }
  return known.get(pieces);
}

export const fillOf = (puzzle, kind) => looks(puzzle).get(puzzle.pieces[kind].name).fill;

/**
 * Placed pieces, each with its `tag` and `fill`. Where walls cannot show which cells belong together, as in
 * a box, copies are numbered and shaded. The copies of a puzzle's only piece take any colour.
 */
export function dressed(puzzle, placed) {
  const wallsFail = gridOf(puzzle).solid || puzzle.board.wrap;
  const alone = puzzle.pieces.length === 1 && !puzzle.pieces[0].colour;
  const [totals, seen] = [new Map(), new Map()];
  for (const { piece } of placed) totals.set(piece, (totals.get(piece) ?? 0) + 1);
  return placed.map((each) => {
    const { tag, fill } = looks(puzzle).get(each.piece);
    const copy = seen.get(each.piece) ?? 0;
    seen.set(each.piece, copy + 1);
    if (totals.get(each.piece) < 2 || !(wallsFail || each.copy))
      return { ...each, tag, fill: (alone && each.colour?.[0]) || fill };
    return { ...each, tag: tag + subscript(copy + 1), fill: alone ? usual(copy) : shaded(fill, copy) };
  });
}
