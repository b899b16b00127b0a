// Pillow does not run in a browser, so there a PNG is painted from the SVG.

import { element } from "../common/dom.js";

const SHARPNESS = 2;
const MOST_PIXELS = 12e6;
const LONGEST_SIDE = 16_000;

/** A blob, from an SVG in base64. */
export async function painted(data) {
  const image = element("img", { src: `data:image/svg+xml;base64,${data}` });
  await image.decode();
  const { naturalWidth: width, naturalHeight: height } = image;
  const zoom = Math.min(
    SHARPNESS,
    Math.sqrt(MOST_PIXELS / (width * height)),
    LONGEST_SIDE / Math.max(width, height),
  );
  const canvas = element("canvas", { width: Math.ceil(width * zoom), height: Math.ceil(height * zoom) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}
