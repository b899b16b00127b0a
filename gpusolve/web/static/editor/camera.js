// Which part of a scene the canvas shows. A camera is { left, top, scale }: the point of the scene in the
// canvas's top left corner, and the pixels to a unit. `room` is the canvas's [width, height].

import { clamp } from "../common/dom.js";

const LARGEST = 76; // pixels to a unit, when the whole is shown
const MARGINS = [10, 10, 46, 10]; // the zoom buttons lie along the right side

export function showingWhole([left, top, right, bottom], [width, height]) {
  const free = [width - MARGINS[0] - MARGINS[2], height - MARGINS[1] - MARGINS[3]];
  const scale = clamp(Math.min(free[0] / (right - left), free[1] / (bottom - top)), 0.1, LARGEST);
  const spare = [free[0] - scale * (right - left), free[1] - scale * (bottom - top)];
  const indent = Math.min(MARGINS[0] + spare[0], (width - scale * (right - left)) / 2);
  return { left: left - indent / scale, top: top - (MARGINS[1] + spare[1] / 2) / scale, scale };
}

export const visible = ({ left, top, scale }, [width, height]) => [
  left,
  top,
  left + width / scale,
  top + height / scale,
];

/** The same, less what the zoom buttons cover. */
export const uncovered = (camera, [width, height]) => visible(camera, [width - MARGINS[2] + 4, height]);

export const panned = ({ left, top, scale }, [dx, dy]) => ({
  left: left - dx / scale,
  top: top - dy / scale,
  scale,
});

/** Zoomed about a pixel of the canvas. */
export function zoomed({ left, top, scale }, factor, [x, y], least) {
  const next = clamp(scale * factor, Math.min(least, scale), 160);
  return { left: left + x / scale - x / next, top: top + y / scale - y / next, scale: next };
}

/** Moved no further than it takes to show a box. */
export function reaching(camera, box, room) {
  const seen = uncovered(camera, room);
  const [dx, dy] = [0, 1].map(
    (axis) => Math.min(0, box[axis] - seen[axis]) + Math.max(0, box[axis + 2] - seen[axis + 2]),
  );
  return { ...camera, left: camera.left + dx, top: camera.top + dy };
}

/** Where each of several layers goes, in the rows that show them largest, and the box round them all. */
export function arranged(count, box, room) {
  if (count === 1) return { offsets: [[0, 0]], box };
  const [width, height] = [box[2] - box[0], box[3] - box[1]];
  const gap = Math.max(0.9, Math.max(width, height) / 7); // it holds a caption too
  const boxOf = (columns) => [
    box[0],
    box[1],
    box[0] + columns * (width + gap) - gap,
    box[1] + Math.ceil(count / columns) * (height + gap),
  ];
  const scales = Array.from({ length: count }, (_, at) => showingWhole(boxOf(at + 1), room).scale);
  const columns = scales.lastIndexOf(Math.max(...scales)) + 1;
  const offset = (_, at) => [(at % columns) * (width + gap), Math.floor(at / columns) * (height + gap)];
  return { offsets: Array.from({ length: count }, offset), box: boxOf(columns), gap };
}
