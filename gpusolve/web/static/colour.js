// Colours, which are written "#rrggbb".

/** Red, green and blue, from 0 to 1. */
export const channels = (colour) =>
  [1, 3, 5].map((at) => Number.parseInt(colour.slice(at, at + 2), 16) / 255);

/** A colour for text that can be read on this one. */
export function inkOn(colour) {
  const [red, green, blue] = channels(colour);
  return 0.3 * red + 0.59 * green + 0.11 * blue > 0.51 ? "#1c2430" : "#ffffff";
}

const SHADES = [0, 0.4, -0.3, 0.65, -0.5, 0.2, -0.15]; // towards white, or towards black

/** The nth of some shades of a colour that can be told apart. The first is the colour itself. */
export function shaded(colour, nth) {
  const share = SHADES[nth % SHADES.length];
  const moved = channels(colour).map((value) => value + share * (share > 0 ? 1 - value : value));
  return `#${moved
    .map((value) =>
      Math.round(255 * value)
        .toString(16)
        .padStart(2, "0"),
    )
    .join("")}`;
}

/** Give an element a piece's colour. The page's security policy allows no style attribute. */
export function tinted(node, colour) {
  Object.assign(node.style, { background: colour, color: inkOn(colour) });
  return node;
}
