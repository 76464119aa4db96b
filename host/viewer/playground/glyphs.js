// Pictures for the few things in the playground that are no species, item or block.

import { INK } from "viewer/art/colour.js";
import { sheet } from "viewer/dom.js";

/** Each is some filled outlines, back to front, in a square of 24. */
const GLYPHS = {
  hand: [[
    "#f6c9a0",
    "M7 13V6a1.5 1.5 0 0 1 3 0v5V4a1.5 1.5 0 0 1 3 0v7V5a1.5 1.5 0 0 1 3 0v6.5V8a1.5 1.5 0 0 1 3 0v7" +
      "c0 4-2.5 7-6.5 7-3 0-4.5-1.5-6-4L3.5 13.5c-1-1.7 1-2.8 2.2-1.5Z",
  ]],
  break: [["#c08a54", "M3 19.5 13 9.5l2 2-10 10Z"], ["#aab2bd", "M8.5 6.5l4-4 9.5 9.5-4 4Z"]],
  more: [
    ["#c9955c", "M3 11h18v8.5a1.5 1.5 0 0 1-1.5 1.5h-15A1.5 1.5 0 0 1 3 19.5Z"],
    ["#dcae76", "M3 11V9a5 5 0 0 1 5-5h8a5 5 0 0 1 5 5v2Z"],
    ["#f5d04e", "M10.3 9h3.4v5h-3.4Z"],
  ],
  moon: [["#f7df83", "M11 3a9 9 0 1 0 10 11A7.5 7.5 0 0 1 11 3Z"]],
};
const DENSITY = 3;

/** @param {keyof typeof GLYPHS} name @param {number} size In CSS pixels. */
export function glyph(name, size) {
  const pen = sheet(size * DENSITY, size * DENSITY);
  pen.scale((size * DENSITY) / 24, (size * DENSITY) / 24);
  for (const [fillStyle, outline] of GLYPHS[name]) {
    Object.assign(pen, { fillStyle, strokeStyle: INK, lineWidth: 0.8, lineJoin: "round" });
    pen.fill(new Path2D(outline));
    pen.stroke(new Path2D(outline));
  }
  Object.assign(pen.canvas.style, { width: `${size}px`, height: `${size}px` });
  return Object.assign(pen.canvas, { className: "icon", ariaHidden: "true" });
}
