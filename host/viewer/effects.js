// Hearts, sparks, smoke and snores. Each is a function of the scene's clock, so it scrubs like everything else.

import { colourOf, INK, WHITE } from "viewer/art/colour.js";
import { lookUpByWord } from "viewer/art/materials.js";
import { ageOf } from "viewer/cues.js";
import { FONT, overhead } from "viewer/labels.js";
import { add, clamp, noise, range, TURN } from "viewer/maths.js";

/** @import { Cue } from "viewer/cues.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { Shot } from "viewer/stage.js" */
/** @typedef {{path: Path2D, colour: string}} Glyph About two units across. */

const HEART = { path: new Path2D("M0 .9C-1.7-.2-.8-1.4 0-.5C.8-1.4 1.7-.2 0 .9Z"), colour: "#f2607d" };
const SPARK = { path: new Path2D("M0-1Q.15-.15 1 0Q.15.15 0 1Q-.15.15-1 0Q-.15-.15 0-1Z"), colour: "#ffe066" };
const DROP = { path: new Path2D("M0-1Q.7 0 .65.35A.65.65 0 0 1-.65.35Q-.7 0 0-1Z"), colour: "#6fc1ee" };
const DOT = { path: new Path2D("M.6 0A.6.6 0 0 1-.6 0A.6.6 0 0 1 .6 0Z"), colour: "#d9d4d0" };
const NOTE = { path: new Path2D("M0-1L.8-.7V-.3L.25-.5V.55A.45.4 0 1 1 0 .2Z"), colour: "#8f7be0" };
const FLAME = { path: new Path2D("M.1-1.3Q.1-.5.5-.6Q1.1.9 0 1Q-1.1.8-.5-.3L-.3-.1Q-.5-.8.1-1.3Z"), colour: "#ffc53d" };
/** @type {Record<string, Glyph>} */
const GLYPHS = {
  heart: HEART, hearts: HEART, love: HEART, sparkle: SPARK, star: SPARK, happy: SPARK, crit: SPARK, note: NOTE,
  splash: DROP, water: DROP, drip: DROP, sweat: DROP, smoke: DOT, cloud: DOT, flame: FLAME, fire: FLAME,
  angry: { ...SPARK, colour: "#e2574c" },
};

/** @param {CanvasRenderingContext2D} pen @param {Glyph} glyph @param {Vec} pixel @param {number} size */
function stamp(pen, { path, colour }, [x, y], size, edge = WHITE) {
  pen.save();
  pen.transform(size, 0, 0, size, x, y);
  Object.assign(pen, { fillStyle: colour, strokeStyle: edge, lineWidth: 0.3, lineJoin: "round" });
  pen.stroke(path);
  pen.fill(path);
  pen.restore();
}

/** @param {Shot} shot */
export function drawEffects(shot) {
  const { pen, camera, scene, actors, visible, time } = shot;
  const size = clamp(camera.unit * 0.16, 5, 16);
  for (const actor of visible) {
    const head = overhead(shot, actor);
    if (actor.pose.isAsleep && !(actor.state.health <= 0)) drawSnore(pen, head, size, actor.pose.time);
    if (actor.state.burning) drawFlames(pen, head, camera.project(actor.at), actor.width * camera.unit, time);
  }
  for (const cue of scene.cues) {
    const actor = cue.id === undefined ? undefined : actors.get(cue.id);
    if (cue.world !== shot.world || (cue.id !== undefined && !actor)) continue;
    const pixel = actor ? overhead(shot, actor) : camera.project(add(cue.at, [0, 0.4, 0]));
    const { age, alpha } = ageOf(cue, time);
    if (!camera.shows(pixel, 2)) continue;
    pen.globalAlpha = alpha;
    drawCue(shot, cue, pixel, age, size);
  }
  pen.globalAlpha = 1;
}

/** @param {Shot} shot @param {Cue} cue @param {Vec} pixel @param {number} age From 0 to 1. @param {number} size */
function drawCue({ pen, camera }, { type, name = "", tick }, pixel, age, size) {
  /** Clear of the name tag. */
  const over = add(pixel, [-size * 1.5, -24]);
  /** @param {Glyph} glyph @param {number} count */
  const rise = (glyph, count) => {
    for (const index of range(count)) {
      const [luck, side] = [noise(tick, index), index - (count - 1) / 2];
      const drift = [side * (1.6 + age * 1.6) + Math.sin(age * 7 + luck * 6) * 0.5, -age * (4 + luck * 3) - luck];
      stamp(pen, glyph, add(over, drift, size), size * (0.75 + luck * 0.45) * Math.min(1, 0.6 + age * 5));
    }
  };
  /** @param {Glyph} glyph @param {number} reach In pixels. @param {number} grain @param {number} pace */
  const burst = (glyph, reach, grain, pace) => {
    const spent = age * pace;
    for (const index of spent < 1 ? range(7) : []) {
      const angle = ((index + noise(tick, index)) * TURN) / 7;
      const spot = add(pixel, [Math.cos(angle), Math.sin(angle) * 0.6 - spent * 0.3], reach * (0.4 + Math.sqrt(spent)));
      stamp(pen, glyph, spot, grain * (1 - spent) * (0.7 + noise(index, tick) * 0.6), glyph.colour);
    }
  };
  if (type === "particle") rise(lookUpByWord(GLYPHS, name) ?? { ...SPARK, colour: colourOf(name) }, 3);
  else if (type === "pat") rise(HEART, 2);
  else if (type === "twitch") burst({ ...SPARK, colour: WHITE }, size * 1.5, size * 0.5, 3);
  else if (type === "hurt") burst(GLYPHS.angry, size * 2.5, size, 2.5);
  else if (type === "puff") burst({ ...DOT, colour: WHITE }, camera.unit * 0.35, camera.unit * 0.22, 2.2);
  else if (type === "blast") {
    burst(DOT, camera.unit * 1.7, camera.unit * 1.2, 1);
    burst({ ...DOT, colour: "#ffb347" }, camera.unit * 0.9, camera.unit * 1.3, 1.8);
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Vec} head @param {number} size @param {number} seconds */
function drawSnore(pen, [x, y], size, seconds) {
  Object.assign(pen, { textAlign: "center", fillStyle: WHITE, strokeStyle: INK, lineWidth: 2.5, lineJoin: "round" });
  for (const index of range(3)) {
    const age = (seconds / 3 + index / 3) % 1;
    const [left, top] = [x + size * (2.6 + age * 2.6), y + size * (1.4 - age * 4)];
    pen.font = `800 ${Math.round(size * (1 + age))}px ${FONT}`;
    pen.globalAlpha = clamp(Math.sin(age * Math.PI) * 2, 0, 1);
    pen.strokeText("z", left, top);
    pen.fillText("z", left, top);
  }
  pen.globalAlpha = 1;
}

/**
 * @param {CanvasRenderingContext2D} pen @param {Vec} head @param {Vec} feet @param {number} width @param {number} time
 */
function drawFlames(pen, head, feet, width, time) {
  for (const index of range(6)) {
    const age = (time / 14 + index / 6) % 1;
    const spot = [feet[0] + (noise(index) - 0.5) * width * 1.2, feet[1] + (head[1] - feet[1]) * age];
    stamp(pen, FLAME, spot, width * 0.4 * Math.sin(age * Math.PI) + 0.1, "#f5762e");
  }
}
