// How pieces are told apart: one colour and one short tag for each, in the tray and on the board alike.

import { shadesOf } from "../common/colour.js";
import { facts } from "../common/server.js";
import { gridOf } from "../store/puzzle.js";

const known = new WeakMap(); // by a puzzle's list of pieces

const usual = (kind) => facts.colours[kind % facts.colours.length][0];

const subscript = (count) => String(count).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[digit]);

/** Ways to shorten a name, the best first. "Piece 7" gives P7, "blue" gives B or Bl, and "grey" may need Gy. */
function abbreviations(name) {
  const [first = "", ...rest] = name;
  if (rest.length < 3) return [name, name, name];
  return [name.match(/\d{0,3}'?$/)[0], rest[0], rest.at(-1)].map((ending) => first.toUpperCase() + ending);
}

/** A different tag for each name. A short name is its own, and those that cannot be shortened are numbered. */
export function tags(names) {
  const forms = names.map(abbreviations);
  const shared = (way, tag) => forms.filter((others) => others[way] === tag).length > 1;
  const taken = new Set(names);
  return forms.map((own, kind) => {
    if (own[0] === names[kind]) return own[0];
    let tag = own.find((each, way) => !shared(way, each) && !taken.has(each));
    for (let number = 1; !tag || taken.has(tag); number++) tag = `${[...own[0]][0]}${number}`;
    taken.add(tag);
    return tag;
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
  const wallsFail = gridOf(puzzle).solid || puzzle.board.wrap || puzzle.board.opening;
  const alone = puzzle.pieces.length === 1 && !puzzle.pieces[0].colour;
  const [totals, seen] = [new Map(), new Map()];
  for (const { piece } of placed) totals.set(piece, (totals.get(piece) ?? 0) + 1);
  const fills = [...looks(puzzle).values()].map((look) => look.fill);
  const shades = new Map();
  const shadeFor = (fill, copy) => {
    if (!shades.has(fill)) shades.set(fill, shadesOf(fill, fills));
    return shades.get(fill)[copy % shades.get(fill).length];
  };
  return placed.map((each) => {
    const { tag, fill } = looks(puzzle).get(each.piece);
    const copy = seen.get(each.piece) ?? 0;
    seen.set(each.piece, copy + 1);
    if (totals.get(each.piece) < 2 || !(wallsFail || each.copy))
      return { ...each, tag, fill: (alone && each.colour?.[0]) || fill };
    return { ...each, tag: tag + subscript(copy + 1), fill: alone ? usual(copy) : shadeFor(fill, copy) };
  });
}
