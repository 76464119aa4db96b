// Paints a pet's activities and levels along the run's time axis.

import { INK } from "viewer/art/colour.js";
import { penOf } from "viewer/dom.js";
import { wordsOf } from "viewer/words.js";

/** @import { Track } from "viewer/report/tracks.js" */
/** @typedef {{ start: number, end: number }} Span */

const FONT = "600 11px system-ui, sans-serif";
const FAINT_INK = "#9a9083";

/** Like activities share a colour, so that a day reads at a glance. */
const FAMILIES = Object.entries({
  "#e9e4d8": "idle",
  "#bfe0b0": "go follow walk shoulder",
  "#b9bdf0": "sleep circle knead perch lounge",
  "#f7c07e": "eat",
  "#96d2f2": "drink",
  "#ecdd7e": "toilet scratch-ground wait-at-door",
  "#f2928a": "accident",
  "#f6b6d4": "stalk wiggle pounce tumble chase-tail scratch-post",
  "#a3e0d5": "groom scratch-ear",
});
const ACTIVITY_COLOURS = new Map(FAMILIES.flatMap(([colour, names]) => names.split(" ").map((name) => [name, colour])));

/** The built-in guests' levels. Like any need, they are plotted even if they never change. */
const NEED_COLOURS = new Map(
  Object.entries({
    energy: "#7a72d8",
    hunger: "#e58a2f",
    thirst: "#2f9ad8",
    bladder: "#bfa30f",
    mood: "#e0629c",
    hygiene: "#2fae98",
    heat: "#d9482f",
  }),
);

/** For other levels, in turn. None could be taken for one of those above. */
const SPARE_COLOURS = ["#3a2b33", "#4f9e2f", "#9c3fb5", "#8b5e3c", "#1f4f9e"];

/**
 * The levels worth plotting, which are the needs and any other that changes.
 * @param {Track} track
 */
export function plottedLevels({ levels }) {
  const keys = new Set([...NEED_COLOURS.keys(), ...levels.keys()]);
  const spare = SPARE_COLOURS.values();
  return [...keys].flatMap((key) => {
    const level = levels.get(key);
    if (!level) return [];
    const isNeed = level.isNeed || NEED_COLOURS.has(key);
    const varies = level.changes.some(({ value }) => value !== null && value !== level.changes[0].value);
    if (!isNeed && !varies) return [];
    return [{ ...level, key, isNeed, colour: NEED_COLOURS.get(key) ?? spare.next().value ?? colourOf(key, 45) }];
  });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Track} track
 * @param {Span} span
 */
export function paintActivities(canvas, { activities }, span) {
  const { pen, height, x } = prepare(canvas, span);
  activities.forEach(({ tick, doing }, index) => {
    if (doing === null) return;
    const [left, right] = [x(tick), x(activities[index + 1]?.tick ?? Infinity)];
    const width = right - left;
    // A brief activity still gets a sliver, unless it is only a pause between others.
    if (width < 1 && doing === "idle") return;
    pen.fillStyle = ACTIVITY_COLOURS.get(doing) ?? colourOf(doing, 80);
    pen.beginPath();
    pen.roundRect(left, 2, Math.max(width > 6 ? width - 1 : width, 1), height - 4, width > 10 ? 4 : 0);
    pen.fill();
    const label = wordsOf(doing);
    if (width < (doing === "idle" ? 80 : 20) || pen.measureText(label).width + 8 > width) return;
    pen.fillStyle = doing === "idle" ? FAINT_INK : INK;
    pen.fillText(label, left + 4, height / 2 + 0.5);
  });
}

/**
 * A need is drawn from 0 to 100, and any other level from 0 to the most that it reaches.
 * @param {HTMLCanvasElement} canvas
 * @param {Track | undefined} track
 * @param {Span} span
 */
export function paintLevels(canvas, track, span) {
  const { pen, width, height, x } = prepare(canvas, span);
  if (!track) return;
  /** @param {number} part */
  const y = (part) => 4 + (1 - part) * (height - 8);
  pen.fillStyle = "#80808030";
  for (const part of [0, 0.5, 1]) pen.fillRect(0, y(part), width, 1);

  Object.assign(pen, { lineWidth: 1.75, lineJoin: "round" });
  for (const { changes, isNeed, colour } of plottedLevels(track)) {
    const low = changes.reduce((low, { value }) => Math.min(low, value ?? 0), 0);
    const high = changes.reduce((high, { value }) => Math.max(high, value ?? 0), isNeed ? 100 : 1);
    pen.beginPath();
    changes.forEach(({ tick, value }, index) => {
      if (value === null) return;
      const level = y((value - low) / (high - low));
      if ((changes[index - 1]?.value ?? null) === null) pen.moveTo(x(tick), level);
      pen.lineTo(x(tick), level);
      pen.lineTo(x(changes[index + 1]?.tick ?? Infinity), level);
    });
    pen.strokeStyle = colour;
    pen.stroke();
  }
}

/**
 * Clears a canvas, sized to its place in the page. `x` places a tick.
 * @param {HTMLCanvasElement} canvas
 * @param {Span} span
 */
function prepare(canvas, { start, end }) {
  const { clientWidth: width, clientHeight: height } = canvas;
  [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
  const pen = penOf(canvas);
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font: FONT, textBaseline: "middle" });
  /** @param {number} tick */
  const x = (tick) => Math.min(1, (tick - start) / Math.max(1, end - start)) * width;
  return { pen, width, height, x };
}

/**
 * A colour of its own for a name that the viewer doesn't know.
 * @param {string} name
 * @param {number} lightness
 */
function colourOf(name, lightness) {
  const hue = [...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 360, 7);
  return `hsl(${hue} 55% ${lightness}%)`;
}
