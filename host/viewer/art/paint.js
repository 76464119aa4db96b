// Paints models: with an outline round the whole, like a sticker.

import { INK } from "viewer/art/colour.js";
import { sheet } from "viewer/dom.js";
import { clamp } from "viewer/maths.js";

/** @import { Model } from "viewer/art/model.js" */
/** @typedef {{halo?: string, outline?: string | null}} Finish A ring outside the outline, and the outline's colour. */

/**
 * Paints a model with its origin at the pen's.
 * @param {CanvasRenderingContext2D} pen @param {Model} model @param {number} unit Pixels to the model's unit.
 * @param {Finish} finish
 */
export function paint(pen, { shapes }, unit, { halo, outline = INK }) {
  const line = clamp(unit * 0.038, 1.7, 5);
  pen.save();
  pen.scale(unit, unit);
  pen.lineJoin = "round";
  for (const [colour, width] of /** @type {const} */ ([[halo, line + 5], [outline, line]])) {
    if (!colour) continue;
    Object.assign(pen, { strokeStyle: colour, lineWidth: width / unit });
    for (const { path } of shapes) pen.stroke(path);
  }
  pen.lineWidth = (line * 0.6) / unit;
  for (const { path, colour, marks, edge, isClipped } of shapes) {
    if (edge) {
      pen.strokeStyle = edge;
      pen.stroke(path);
    }
    pen.fillStyle = colour;
    pen.fill(path);
    if (isClipped) {
      pen.save();
      pen.clip(path);
    }
    for (const mark of marks) {
      pen.fillStyle = mark.colour;
      pen.fill(mark.path);
    }
    if (isClipped) pen.restore();
  }
  pen.restore();
}

/**
 * Paints a model on a canvas of its own. `left` and `top` are that canvas's corner, in the model's units.
 * @param {Model} model @param {number} unit @param {number} density @param {Finish} finish
 */
export function spriteOf(model, unit, density, finish) {
  const margin = 6 / unit;
  const bounds = model.shapes.length ? model.bounds : [0, 0, 0, 0];
  const [left, top, right, bottom] = bounds.map((edge, index) => edge + (index < 2 ? -margin : margin));
  const pixels = unit * density;
  const pen = sheet((right - left) * pixels, (bottom - top) * pixels);
  pen.setTransform(density, 0, 0, density, -left * pixels, -top * pixels);
  paint(pen, model, unit, finish);
  const { canvas } = pen;
  return { canvas, left, top, width: canvas.width / pixels, height: canvas.height / pixels };
}
