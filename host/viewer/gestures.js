// Turns a mouse, a wheel and fingers into pans, zooms, clicks and hovers.

import { add, between, distance } from "viewer/maths.js";

/** @import { Vec } from "viewer/maths.js" */
/**
 * @typedef {object} Gestures
 * @property {(right: number, down: number) => void} pan
 * @property {(factor: number, pixel: Vec) => void} zoom
 * @property {(pixel: Vec, event: MouseEvent) => void} click Either button.
 * @property {(pixel: Vec | null, event: MouseEvent) => void} hover
 */

/** A press that moves fewer pixels than this is a click. */
const SLOP = 5;

/** @param {HTMLElement} element @param {Gestures} on */
export function watchGestures(element, on) {
  /** Where each pointer that is down was last acted on. @type {Map<number, Vec>} */
  const pointers = new Map();
  let isDragging = false;

  const pixelOf = (/** @type {MouseEvent} */ event) => {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  element.addEventListener("pointerdown", (event) => {
    pointers.set(event.pointerId, pixelOf(event));
    isDragging = pointers.size > 1;
    if (event.isTrusted) element.setPointerCapture(event.pointerId);
  });
  element.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), pixelOf(event)];
    if (!from) return on.hover(to, event);
    isDragging ||= distance(from, to) > SLOP;
    if (!isDragging) return;
    pointers.set(event.pointerId, to);
    const [right, down] = add(to, from, -1);
    on.pan(right / pointers.size, down / pointers.size);
    const other = [...pointers.values()].find((pixel) => pixel !== to);
    if (other) on.zoom((distance(to, other) + 1) / (distance(from, other) + 1), between(to, other, 0.5));
  });
  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && !isDragging) on.click(pixelOf(event), event);
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  element.addEventListener("pointerleave", (event) => on.hover(null, event));
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a trackpad comes as a wheel with Ctrl, in much smaller steps.
      const rate = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.0015;
      on.zoom(Math.exp(-event.deltaY * rate), pixelOf(event));
    },
    { passive: false },
  );
}
