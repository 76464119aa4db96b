// What is drawn on and along the ground: shadows, the chosen pet's ring and path, the cursor, and leads.

import { tetherOf } from "viewer/actors.js";
import { INK } from "viewer/art/colour.js";
import { square } from "viewer/backdrop.js";
import { formOf, isInvisible, isPassable } from "viewer/block-forms.js";
import { clipOut } from "viewer/cast.js";
import { add, areSame, between, distance, isPoint, TURN } from "viewer/maths.js";

/** @import { Actor } from "viewer/actors.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { Shot } from "viewer/stage.js" */

const ACCENT = "#e8683a";
/** How far down a flier's shadow is looked for. */
const SHADOW_DROP = 8;

/** A circle on the ground. @param {Shot} shot @param {Vec} at @param {number} radius */
function ring({ pen, camera }, at, radius) {
  const [x, y] = camera.project(at);
  pen.beginPath();
  pen.ellipse(x, y, radius * camera.unit, (radius * camera.unit) / 2, 0, 0, TURN);
}

/**
 * Strokes the path twice, so that it shows on any ground.
 * @param {CanvasRenderingContext2D} pen @param {string} colour @param {number} width
 */
function strokeEdged(pen, colour, width, edge = "rgb(255 255 255 / 0.9)") {
  Object.assign(pen, { lineCap: "round", lineJoin: "round", strokeStyle: edge, lineWidth: width + 2.5 });
  pen.stroke();
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.stroke();
}

/** @param {Shot} shot @param {Actor} actor */
function groundUnder({ scene, world }, { at }) {
  for (let y = Math.floor(at[1]); y >= at[1] - SHADOW_DROP; y--) {
    const block = scene.blockAt(world, [at[0], y, at[2]]);
    if (isPassable(block) && block.block !== "water") continue;
    const top = y + (formOf(block)?.top ?? 1);
    if (top <= at[1] + 0.01) return [at[0], at[1] - top < 0.2 ? at[1] : top, at[2]];
  }
  return undefined;
}

/** @param {Shot} shot */
export function drawUnderfoot(shot) {
  const { pen, actors, visible, landscape } = shot;
  pen.fillStyle = "rgb(45 40 60 / 0.2)";
  for (const actor of visible) {
    const ground = !actor.state.riding && !landscape.isCutOff(actor.at) && groundUnder(shot, actor);
    if (!ground) continue;
    const walls = landscape.cubesBefore(ground, actor.width / 4, 0);
    if (walls.some((wall) => wall.max[1] > ground[1] + 0.5)) continue;
    pen.save();
    clipOut(shot, walls, ground, actor.width);
    ring(shot, ground, (actor.width * 0.62) / (1 + 0.15 * (actor.at[1] - ground[1])));
    pen.fill();
    pen.restore();
  }
  const chosen = shot.selected === null ? undefined : actors.get(shot.selected);
  if (!chosen) return;
  drawPath(shot, chosen);
  ring(shot, chosen.at, chosen.width * 0.7 + 0.2);
  strokeEdged(pen, ACCENT, 2.5);
}

/** @param {Shot} shot @param {Actor} actor */
function drawPath(shot, { at, state }) {
  const { pen, camera } = shot;
  const ahead = Array.isArray(state.path) ? state.path.filter(isPoint) : [];
  if (!ahead.length) return;
  // Dots are counted from the goal, so that they stay put as the pet walks over them.
  const points = [at, ...ahead].reverse().map((point) => camera.project(point));
  const isEndless = points.some((point) => distance(point, points[0]) > 2e4);
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  pen.setLineDash(isEndless ? [] : [0.1, 11]);
  strokeEdged(pen, ACCENT, 4.5);
  pen.setLineDash([]);
  ring(shot, ahead[ahead.length - 1], 0.2);
  strokeEdged(pen, ACCENT, 2.5);
}

/** @param {Shot} shot */
export function drawLeads({ pen, camera, actors }) {
  for (const actor of actors.values()) {
    const end = tetherOf(actor, actors);
    if (!end) continue;
    const { at, yaw, width, height } = actor;
    const collar = add(at, [Math.sin(yaw) * width * 0.25, height * 0.5, Math.cos(yaw) * width * 0.25]);
    const slack = Math.max(0.1, 0.9 - distance(collar, end) * 0.13);
    const [from, sag, to] = [collar, add(between(collar, end, 0.5), [0, -slack, 0]), end].map((p) => camera.project(p));
    pen.beginPath();
    pen.moveTo(from[0], from[1]);
    pen.quadraticCurveTo(sag[0], sag[1], to[0], to[1]);
    strokeEdged(pen, "#e2574c", Math.max(1, camera.unit * 0.025), INK);
  }
}

/** @param {Shot} shot @param {Vec} cell */
export function drawCursor({ pen, camera, scene, world, landscape }, cell) {
  const cubes = landscape.cubesInLine(cell, 0).flat().filter((cube) => areSame(cube.cell, cell));
  const isGround = !landscape.pieces.some(({ min }) => areSame(min, cell)) && !isInvisible(scene.blockAt(world, cell));
  const top = cubes.length ? Math.max(...cubes.map(({ max }) => max[1])) : cell[1] + Number(isGround);
  pen.beginPath();
  camera.trace(pen, square([cell[0], top, cell[2]], 1, 1));
  pen.fillStyle = "rgb(255 255 255 / 0.2)";
  pen.fill();
  strokeEdged(pen, "#ffffff", 1.5, "rgb(58 43 51 / 0.3)");
}
