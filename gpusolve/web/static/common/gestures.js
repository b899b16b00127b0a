// What a mouse, a pen or fingers do on a drawing. Places are [x, y] in the window. The handlers are:
//   tap(place)          a click or a tap
//   drag([dx, dy])      a drag that is not a stroke
//   zoom(factor, place) a pinch, or the wheel
//   stroke(place)       optional: -> a function to call with each further place, or nothing for no stroke.
//                       A mouse begins a stroke as its button goes down, and a finger by resting a moment.
//   wheel([dx, dy])     optional: the wheel without Ctrl, which otherwise zooms

const SLOP = 8; // pixels that a tap may move
const REST = 500; // ms

const placeOf = (event) => [event.clientX, event.clientY];

function spread(places) {
  const [[x0, y0], [x1, y1] = [x0, y0]] = places;
  return { middle: [(x0 + x1) / 2, (y0 + y1) / 2], width: Math.hypot(x1 - x0, y1 - y0) };
}

/** While `active` says no, the surface is left to the browser. */
export function listenForGestures(surface, handlers, active = () => true) {
  const pointers = new Map();
  let gesture = {}; // { mouse, used, stroke, timer }; `used` once it can no longer be a tap

  function beginStroke(place) {
    gesture.stroke = handlers.stroke?.(place);
    gesture.used ||= Boolean(gesture.stroke);
  }

  function onDown(event) {
    if (!active()) return;
    if (event.isPrimary) pointers.clear();
    clearTimeout(gesture.timer);
    pointers.set(event.pointerId, placeOf(event));
    surface.setPointerCapture(event.pointerId); // what is under the pointer may be drawn afresh
    gesture = { mouse: event.pointerType === "mouse", used: pointers.size > 1 };
    if (!gesture.mouse && !gesture.used) gesture.timer = setTimeout(() => beginStroke(placeOf(event)), REST);
  }

  function onMove(event) {
    if (!pointers.has(event.pointerId)) return;
    if (gesture.stroke) return gesture.stroke(placeOf(event));
    const [x, y] = pointers.get(event.pointerId);
    if (!gesture.used && Math.hypot(event.clientX - x, event.clientY - y) < SLOP) return;
    clearTimeout(gesture.timer);
    gesture.used = true;
    const before = spread(pointers.values());
    pointers.set(event.pointerId, placeOf(event));
    const after = spread(pointers.values());
    if (before.width && after.width) handlers.zoom(after.width / before.width, before.middle);
    handlers.drag(after.middle.map((value, axis) => value - before.middle[axis]));
  }

  function onUp(event) {
    clearTimeout(gesture.timer);
    pointers.delete(event.pointerId);
    gesture.stroke = null;
  }

  function onWheel(event) {
    if (!active()) return;
    const unit = event.deltaMode ? 30 : 1;
    event.preventDefault();
    if (handlers.wheel && !event.ctrlKey && !event.metaKey)
      handlers.wheel([-event.deltaX * unit, -event.deltaY * unit]);
    else
      handlers.zoom(
        Math.exp(-Math.sign(event.deltaY) * Math.min(0.2, Math.abs(event.deltaY * unit) / 100)),
        placeOf(event),
      );
  }

  surface.addEventListener("pointerdown", onDown);
  surface.addEventListener("pointermove", onMove);
  surface.addEventListener("pointerup", onUp);
  surface.addEventListener("pointercancel", onUp);
  surface.addEventListener("wheel", onWheel, { passive: false });
  // Only mousedown and click tell the second press of a double click from the first.
  surface.addEventListener(
    "mousedown",
    (event) => gesture.mouse && !event.button && beginStroke(placeOf(event)),
  );
  surface.addEventListener("click", (event) => gesture.used || handlers.tap(placeOf(event)));
  surface.addEventListener("contextmenu", (event) => active() && event.preventDefault());
}
