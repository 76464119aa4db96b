// Name tags and speech bubbles.

import { nameOf } from "viewer/actors.js";
import { faded, INK, WHITE } from "viewer/art/colour.js";
import { ageOf } from "viewer/cues.js";
import { add } from "viewer/maths.js";
import { wordsOf } from "viewer/words.js";

/** @import { Actor } from "viewer/actors.js" */
/** @import { Cue } from "viewer/cues.js" */
/** @import { Looks } from "viewer/looks.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { Shot } from "viewer/stage.js" */

export const FONT = 'ui-rounded, "SF Pro Rounded", system-ui, sans-serif';
/** With more creatures than this in view, only players and those that were given names wear tags. */
const FEW = 16;
const UNREMARKABLE = new Set(["", "idle", "go"]);
const [MOST_TAGS, LONGEST, TAG_HEIGHT] = [60, 28, 17];

/** @param {string} text */
function shortened(text) {
  const letters = [...text.slice(0, 4 * LONGEST)];
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : text;
}

/** The pixel just over an actor's head. @param {Shot} shot @param {Actor} actor */
export const overhead = ({ camera }, { at, height, width }) => camera.project(add(at, [0, height + width * 0.15, 0]));

/** @param {Cue} cue @param {Looks} looks */
function speechOf({ type, name = "" }, looks) {
  if (type === "sound") return name.startsWith("mimic.") ? `♪ like a ${wordsOf(name.slice(6))}` : wordsOf(name);
  if (type === "refusal") return `no ${looks.wordsFor("item", name)}, thanks`;
  return type === "fuse" ? "tsss…" : "";
}

/** The latest thing that each creature said. @param {Shot} shot */
export function drawBubbles(shot) {
  const { pen, scene, visible, time } = shot;
  const latest = new Map(scene.cues.filter((cue) => speechOf(cue, scene.looks)).map((cue) => [cue.id, cue]));
  for (const actor of visible) {
    const cue = latest.get(actor.id);
    if (!cue) continue;
    const { age, alpha } = ageOf(cue, time);
    pen.globalAlpha = alpha;
    drawBubble(pen, add(overhead(shot, actor), [8, -25 - age * 5]), speechOf(cue, scene.looks));
  }
  pen.globalAlpha = 1;
}

/**
 * A word in a bubble, whose tail points at a pixel.
 * @param {CanvasRenderingContext2D} pen @param {Vec} pixel @param {string} text
 */
function drawBubble(pen, [x, y], text) {
  const words = shortened(text);
  Object.assign(pen, { font: `italic 600 12px ${FONT}`, textAlign: "left", textBaseline: "middle" });
  pen.beginPath();
  pen.roundRect(x, y - 22, pen.measureText(words).width + 16, 22, [11, 11, 11, 1]);
  Object.assign(pen, { fillStyle: WHITE, strokeStyle: INK, lineWidth: 1.25 });
  pen.fill();
  pen.stroke();
  pen.fillStyle = INK;
  pen.fillText(words, x + 8, y - 10.5);
}

/** @typedef {{id: string, x: number, y: number, width: number}} Tag */

/** @param {Tag} tag @param {Vec} pixel */
export const isOnTag = ({ x, y, width }, [left, top]) =>
  Math.abs(left - x) * 2 <= width && Math.abs(top - y) * 2 <= TAG_HEIGHT;

/** Tags go in order of importance, and one that would cover another moves up, or is left out. @param {Shot} shot */
export function drawTags(shot) {
  const { pen, camera, scene, visible, selected, hovered } = shot;
  const isRoomy = visible.length <= FEW && camera.unit > 24;
  /** @param {Actor} actor */
  const rankOf = ({ id, state, figure }) => {
    if (id === selected || id === hovered) return 3;
    if (state.kind === "player") return 2;
    return state.name || (isRoomy && !figure.isThing && !state.riding) ? 1 : 0;
  };
  const tagged = visible.filter(rankOf).sort((a, b) => rankOf(b) - rankOf(a));
  /** @type {Tag[]} */
  const taken = [];
  Object.assign(pen, { font: `600 11px ${FONT}`, textAlign: "center", textBaseline: "middle" });
  for (const actor of tagged.slice(0, MOST_TAGS)) {
    const { id, state, pose } = actor;
    const doing = id === selected && !UNREMARKABLE.has(pose.activity) ? ` · ${wordsOf(pose.activity)}` : "";
    const count = state.count > 1 ? ` × ${state.count}` : "";
    const text = shortened(nameOf(state, scene.looks)) + count + shortened(doing);
    const [[x, top], width] = [overhead(shot, actor), pen.measureText(text).width + 13];
    const isFree = (/** @type {number} */ y) =>
      taken.every((tag) => Math.abs(tag.x - x) * 2 > tag.width + width || Math.abs(tag.y - y) > TAG_HEIGHT);
    const y = [top - 14, top - 24, top - 34].find(isFree);
    if (y === undefined) continue;
    taken.push({ id, x, y, width });
    pen.beginPath();
    pen.roundRect(x - width / 2, y - TAG_HEIGHT / 2, width, TAG_HEIGHT, TAG_HEIGHT / 2);
    pen.fillStyle = id === selected ? "#c9501f" : faded(state.kind === "player" ? INK : WHITE, 0.85);
    pen.fill();
    pen.fillStyle = id === selected || state.kind === "player" ? WHITE : INK;
    pen.fillText(text, x, y + 0.5);
  }
  return taken;
}
