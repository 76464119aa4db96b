// Draws creatures and furniture over the backdrop, far ones first, each behind the blocks that hide it.

import { modelOf } from "viewer/art/model.js";
import { paint, spriteOf } from "viewer/art/paint.js";
import { silhouette } from "viewer/camera.js";
import { add, remember, TURN } from "viewer/maths.js";

/** @import { Actor } from "viewer/actors.js" */
/** @import { Model } from "viewer/art/model.js" */
/** @import { Finish } from "viewer/art/paint.js" */
/** @import { Piece } from "viewer/cutaway.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { Shot } from "viewer/stage.js" */
/**
 * @typedef {object} Part Anything that is drawn as a model.
 * @property {string} [id]
 * @property {Vec} at
 * @property {number} depth
 * @property {number} radius
 * @property {number} height
 * @property {number} scale
 * @property {number} alpha
 * @property {Finish} finish
 * @property {() => Model} exact
 * @property {() => {key: string, build: () => Model}} rough One of a few stock looks, which a crowd can share.
 */

/** With more parts than this in view, they are copied from sprites instead of painted one by one. */
const CROWD = 48;
const [SPRITES_KEPT, LARGEST_SPRITE_UNIT] = [2500, 200];
/** After this many milliseconds of a frame, a part keeps its last sprite rather than have a new one painted. */
const BUDGET = 8;
/** How much is seen of a creature through a wall, or in a storey that is cut away. */
const GHOST = 0.35;
const [YAWS, STRIDES] = [8, 4];

/** Depth counts height for little, so that a tall thing behind doesn't cover a small one in front. @param {Vec} at */
const depthOf = ([x, y, z]) => x + z + y * 0.2;

/** @param {number} angle @param {number} steps */
const stepOf = (angle, steps) => (((Math.round((angle / TURN) * steps) % steps) + steps) % steps) * (TURN / steps);

export class Cast {
  /** @type {Map<string, ReturnType<typeof spriteOf>>} */
  #sprites = new Map();
  /** @type {Map<string, ReturnType<typeof spriteOf>>} */
  #lastSprites = new Map();
  /** @type {Map<string, Model>} */
  #furniture = new Map();
  #deadline = 0;
  #isComplete = true;

  /** @param {Shot} shot @returns {boolean} Whether all is up to date, or else should be drawn again soon. */
  draw(shot) {
    const { pen, camera, landscape, visible, selected } = shot;
    const pieces = landscape.pieces.filter((piece) => camera.shows(camera.project(piece.min), 2));
    const parts = [
      ...pieces.map((piece) => this.#furniturePart(piece, shot.time)),
      ...visible.map((actor) => actorPart(actor, shot)),
    ].sort((a, b) => a.depth - b.depth);
    [this.#deadline, this.#isComplete] = [performance.now() + BUDGET, true];

    for (const part of parts) {
      const [x, y] = camera.project(part.at);
      const walls = landscape.cubesBefore(part.at, part.radius, part.height);
      const isRough = parts.length > CROWD && (part.id === undefined || part.id !== selected);
      const isGhost = part.id !== undefined && walls.some((wall) => wall.max[1] > part.at[1] + 0.5);
      pen.save();
      if (walls.length) {
        const hidden = new Path2D();
        for (const wall of walls) camera.trace(hidden, silhouette(wall.min, wall.max));
        if (isGhost) {
          pen.save();
          pen.clip(hidden);
          this.#copy(part, shot, [x, y], GHOST * part.alpha);
          pen.restore();
        }
        clipOut(shot, walls);
      }
      if (isRough || part.alpha < 1) {
        this.#copy(part, shot, [x, y], part.alpha);
      } else {
        pen.translate(x, y);
        paint(pen, part.exact(), camera.unit * part.scale, part.finish);
      }
      pen.restore();
    }
    return this.#isComplete;
  }

  /** @param {Part} part @param {Shot} shot @param {Vec} pixel @param {number} alpha */
  #copy(part, { pen, camera, density }, [x, y], alpha) {
    const unit = camera.unit * part.scale;
    const size = Math.min(LARGEST_SPRITE_UNIT, 2 ** (Math.ceil(Math.log2(unit) * 3) / 3));
    const { key, build } = part.rough();
    const name = `${size} ${density} ${part.finish.halo} ${key}`;
    const isLate = !this.#sprites.has(name) && performance.now() > this.#deadline;
    const stale = isLate && part.id !== undefined ? this.#lastSprites.get(part.id) : undefined;
    const make = () => spriteOf(build(), size, density, part.finish);
    const sprite = stale ?? remember(this.#sprites, name, make, SPRITES_KEPT);
    if (stale) this.#isComplete = false;
    if (this.#lastSprites.size > 4 * SPRITES_KEPT) this.#lastSprites.clear();
    if (part.id !== undefined) this.#lastSprites.set(part.id, sprite);
    pen.globalAlpha = alpha;
    const { canvas, left, top, width, height } = sprite;
    pen.drawImage(canvas, x + left * unit, y + top * unit, width * unit, height * unit);
  }

  /** @param {Piece} piece @param {number} time In ticks. @returns {Part} */
  #furniturePart({ min, block, prop, joins }, time) {
    const at = add(min, [0.5, 0, 0.5]);
    const beat = prop.isAlight ? Math.floor(time / 2 + min[0] * 3 + min[2] * 5) & 7 : 0;
    const key = JSON.stringify([block, joins, beat]);
    const make = () => modelOf((model) => prop.build(model, block, joins, (beat * TURN) / 8));
    const build = () => remember(this.#furniture, key, make, 500);
    // What is stood in or on is drawn before whatever stands there.
    const depth = depthOf(at) - (prop.seat === undefined ? 0 : 0.7);
    const finish = prop.isFlat || prop.isAlight ? { outline: null } : {};
    const rough = () => ({ key, build });
    return { at, depth, radius: 0.4, height: prop.height, scale: 1, alpha: 1, finish, exact: build, rough };
  }
}

/** @param {Actor} actor @param {Shot} shot @returns {Part} */
function actorPart({ id, state, at, yaw, width, height, scale, figure, look }, { landscape, hovered, scene, time }) {
  const isHurt = scene.cues.some(({ type, id: who, tick }) => who === id && type === "hurt" && time - tick < 6);
  const isFaint = state.vanished || state.mode === "spectator" || landscape.isCutOff(at);
  const halo = isHurt ? "#ff5a4d" : state.glowing ? "#fff59a" : id === hovered ? "#ffffff" : undefined;
  const rough = () => {
    const [gait, variant] = [look.gait && stepOf(look.gait, STRIDES), look.variant % (figure.variants ?? 1)];
    const stock = { ...look, time: 1, gait, variant };
    const facing = stepOf(yaw, YAWS);
    const key = `${figure.name} ${facing} ${Object.values(stock).join(" ")}`;
    return { key, build: () => modelOf((model) => figure.build(model, stock), { yaw: facing }) };
  };
  const exact = () => modelOf((model) => figure.build(model, look), { yaw });
  const alpha = isFaint ? GHOST : 1;
  return { id, at, depth: depthOf(at), radius: width / 2, height, scale, alpha, finish: { halo }, exact, rough };
}

/**
 * Keeps the pen off these boxes. They overlap on the screen, so each needs a clip of its own.
 * @param {Shot} shot @param {{min: Vec, max: Vec}[]} boxes
 */
export function clipOut({ pen, camera }, boxes) {
  for (const { min, max } of boxes) {
    pen.beginPath();
    pen.rect(0, 0, camera.width, camera.height);
    camera.trace(pen, silhouette(min, max));
    pen.clip("evenodd");
  }
}
