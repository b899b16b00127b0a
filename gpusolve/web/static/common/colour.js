// Colours, which are written "#rrggbb".

/** Red, green and blue, from 0 to 1. */
export const channels = (colour) =>
  [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16) / 255);

/** A colour for text that can be read on this one. */
export function inkOn(colour) {
  const [red, green, blue] = channels(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 0.51 ? "#1c2430" : "#ffffff";
}

const SHADES = [0.2, 0.4, 0.6, 0.78, -0.2, -0.35]; // towards white or black; darker ones would hide edges

export function shaded(colour, share) {
  const moved = channels(colour).map((value) => value + share * (share > 0 ? 1 - value : value));
  const digits = moved.map((value) =>
    Math.round(255 * value)
      .toString(16)
      .padStart(2, "0"),
  );
  return `#${digits.join("")}`;
}

const gap = (a, b) => Math.hypot(...channels(a).map((value, at) => value - channels(b)[at]));

/** A colour and then its shades, each as unlike those before it and the `others` as can be. */
export function shadesOf(colour, others) {
  const [chosen, left] = [[colour], SHADES.map((share) => shaded(colour, share))];
  const room = (shade) => Math.min(...[...chosen, ...others.slice(0, 50)].map((each) => gap(shade, each)));
  while (left.length) chosen.push(left.sort((a, b) => room(a) - room(b)).pop());
  return chosen;
}

/** Give an element a piece's colour. The page's security policy allows no style attribute. */
export function tinted(node, colour) {
  Object.assign(node.style, { background: colour, color: inkOn(colour) });
  return node;
}
