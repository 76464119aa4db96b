// Draws creatures and furniture over the backdrop, far ones first, each behind the blocks that hide it.

import { modelOf } from "viewer/art/model.js";
import { paint } from "viewer/art/paint.js";
import { silhouette } from "viewer/camera.js";
import { add, distance, TURN } from "viewer/maths.js";
import { Sprites } from "viewer/sprites.js";

/** @import { Actor } from "viewer/actors.js" */
/** @import { Model } from "viewer/art/model.js" */
/** @import { Finish } from "viewer/art/paint.js" */
/** @import { Piece } from "viewer/cutaway.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { Stock } from "viewer/sprites.js" */
/** @import { Shot } from "viewer/stage.js" */
/**
 * @typedef {object} Part Anything that is drawn as a model.
 * @property {string} name
 * @property {string} [entity] A part is an entity, or else a piece of furniture.
 * @property {Piece} [piece]
 * @property {Vec} at
 * @property {number} depth
 * @property {number} radius
 * @property {number} height
 * @property {number} scale
 * @property {number} alpha
 * @property {boolean} showsThroughWalls
 * @property {Finish} finish
 * @property {() => Stock} stock The nearest of a few poses, which a crowd can share.
 * @property {() => Model} [exact] Its very pose, if there is time to paint that.
 */

/**
 * @typedef {object} Drawn A part as it is in the picture.
 * @property {Part} part
 * @property {() => Model} model
 * @property {{min: Vec, max: Vec}[]} walls Those in front of it.
 */

/** With more creatures than this in view, only the chosen one is painted afresh on each frame. */
const CROWD = 16;
/** How much is seen of a creature through a wall, or in a storey that is cut away. */
const GHOST = 0.4;
/** How much is seen of a player's own body, when there is a pet behind it. */
const IN_THE_WAY = 0.55;
/** A figure's outline, and a little more, counts as the figure. In pixels. */
const RIM = 3;
/** A crowd's stock poses have this many headings, and this many steps to a stride. */
const [YAWS, STRIDES] = [8, 4];

/** Depth counts height for little, so that a tall thing behind doesn't cover a small one in front. @param {Vec} at */
const depthOf = ([x, y, z]) => x + z + y * 0.2;

/** @param {number} angle @param {number} steps */
const stepOf = (angle, steps) => (((Math.round((angle / TURN) * steps) % steps) + steps) % steps) * (TURN / steps);

/** Whether something tall at this place hides any of an actor. @param {Vec} at @param {Actor} actor */
function screens(at, { at: [x, y, z], width }) {
  const [behind, aside] = [at[0] - x + at[2] - z, at[0] - x - at[2] + z];
  return behind > 0 && behind < 3.5 && Math.abs(aside) < 0.7 + width && Math.abs(at[1] - y) < 2;
}

export class Cast {
  #sprites = new Sprites();
  /** Far ones first. @type {Drawn[]} */
  #drawn = [];

  /** @param {Shot} shot @returns {boolean} Whether all is up to date, or else should be drawn again soon. */
  draw(shot) {
    const { camera, landscape, visible, scene, time } = shot;
    const hurt = new Set(scene.cues.filter((cue) => cue.type === "hurt" && time - cue.tick < 6).map((cue) => cue.id));
    const pieces = landscape.pieces.filter((piece) => camera.shows(camera.project(piece.min), 2));
    const parts = [
      ...pieces.map((piece) => furniturePart(piece, shot)),
      ...visible.map((actor) => actorPart(actor, shot, hurt.has(actor.id))),
    ];
    this.#sprites.beginFrame();
    this.#drawn = parts.sort((a, b) => a.depth - b.depth).map((part) => this.#drawPart(part, shot));
    return !this.#sprites.isBehind;
  }

  /** Those whose very figures cover a pixel, the nearest first. @param {Vec} pixel @param {Shot} shot */
  drawnAt(pixel, { pen, camera }) {
    /** @param {Drawn} drawn */
    const covers = ({ part: { at, radius, height, scale }, model }) => {
      const origin = camera.project(at);
      if (distance(pixel, origin) > (height + 4 * radius + 1) * camera.unit) return false;
      const unit = camera.unit * scale;
      const [x, y] = add(pixel, origin, -1).map((length) => length / unit);
      pen.lineWidth = (2 * RIM) / unit;
      return model().shapes.some(({ path }) => pen.isPointInPath(path, x, y) || pen.isPointInStroke(path, x, y));
    };
    pen.save();
    pen.lineJoin = "round";
    const found = this.#drawn.filter(covers).reverse();
    pen.restore();
    return found;
  }

  /** @param {Part} part @param {Shot} shot @returns {Drawn} */
  #drawPart(part, shot) {
    const { pen, camera, landscape } = shot;
    const { at, radius, height, alpha, exact } = part;
    const walls = landscape.cubesBefore(at, radius, height);
    const isHidden = part.showsThroughWalls && walls.some((wall) => wall.max[1] > at[1] + 0.5);
    pen.save();
    // A ghost of the whole goes first. What no wall hides is then drawn over it, from the same sprite.
    if (isHidden) this.#copy(part, shot, GHOST * alpha);
    clipOut(shot, walls, at, 0.6 + 2 * radius + height);
    const isExact = exact && !isHidden && alpha === 1;
    if (isExact) {
      const [x, y] = camera.project(at);
      pen.translate(x, y);
      paint(pen, exact(), camera.unit * part.scale, part.finish);
    } else this.#copy(part, shot, alpha);
    pen.restore();
    return { part, model: isExact ? exact : () => part.stock().build(), walls };
  }

  /** @param {Part} part @param {Shot} shot @param {number} alpha */
  #copy({ name, at, scale, stock, finish }, { pen, camera, density }, alpha) {
    const [[x, y], unit] = [camera.project(at), camera.unit * scale];
    const { canvas, left, top, width, height } = this.#sprites.get(name, stock(), unit, density, finish);
    // On whole pixels a copy is both sharp and quick.
    const snap = (/** @type {number} */ length) => Math.round(length * density) / density;
    pen.globalAlpha = alpha;
    pen.drawImage(canvas, snap(x + left * unit), snap(y + top * unit), snap(width * unit), snap(height * unit));
  }
}

/** @param {Piece} piece @param {Shot} shot @returns {Part} */
function furniturePart(piece, { time, visible }) {
  const { min, block, prop, joins, key } = piece;
  const at = add(min, [0.5, 0, 0.5]);
  const beat = prop.isAlight ? Math.floor(time / 2 + min[0] * 3 + min[2] * 5) & 7 : 0;
  const build = () => modelOf((model) => prop.build(model, block, joins, (beat * TURN) / 8));
  return {
    name: `piece ${min}`,
    piece,
    at,
    // What is stood in, stood on or eaten from is drawn before whoever uses it.
    depth: depthOf(at) - (prop.seat !== undefined || prop.isDish ? 0.75 : 0),
    radius: 0.4,
    height: prop.height * (joins.above ? 2 : 1),
    scale: 1,
    // A dog that waits at the door must be seen to.
    alpha: block.block === "door" && visible.some((actor) => screens(at, actor)) ? GHOST : 1,
    showsThroughWalls: false,
    finish: prop.isFlat || prop.isAlight ? { outline: null } : {},
    stock: () => ({ key: key + beat, build }),
  };
}

/** @param {Actor} actor @param {Shot} shot @param {boolean} isHurt @returns {Part} */
function actorPart({ id, state, at, yaw, width, height, scale, figure, pose }, shot, isHurt) {
  const { landscape, visible, selected, hovered, viewer } = shot;
  const isBuried = landscape.ground !== "none" && at[1] + height < landscape.surface - 0.5 && at[1] < landscape.floor;
  const isFaint = state.vanished || state.mode === "spectator" || isBuried || landscape.isCutOff(at);
  const isPetBehind = (/** @type {Actor} */ other) => other.state.owner && !other.state.riding && screens(at, other);
  const isInTheWay = id === viewer && visible.some(isPetBehind);
  const stock = () => {
    const [gait, variant] = [pose.gait && stepOf(pose.gait, STRIDES), pose.variant % (figure.variants ?? 1)];
    const [rough, facing] = [{ ...pose, time: 1, gait, variant }, stepOf(yaw, YAWS)];
    const key = `${figure.name} ${facing} ${JSON.stringify(rough)}`;
    return { key, build: () => modelOf((model) => figure.build(model, rough), { yaw: facing }) };
  };
  const exact = () => modelOf((model) => figure.build(model, pose), { yaw });
  return {
    name: `actor ${id}`,
    entity: id,
    at,
    depth: depthOf(at),
    radius: width / 2,
    height,
    scale,
    alpha: isFaint ? GHOST : isInTheWay ? IN_THE_WAY : 1,
    showsThroughWalls: true,
    finish: { halo: isHurt ? "#ff5a4d" : state.glowing ? "#fff59a" : id === hovered ? "#ffffff" : undefined },
    stock,
    exact: visible.length <= CROWD || id === selected ? exact : undefined,
  };
}

/**
 * Keeps the pen off these boxes. They overlap on the screen, so each needs a clip of its own.
 * @param {Shot} shot @param {{min: Vec, max: Vec}[]} boxes
 * @param {Vec} at @param {number} reach The pen also stays within this many blocks of `at`: small clips are quick.
 */
export function clipOut({ pen, camera }, boxes, at, reach) {
  if (!boxes.length) return;
  const [[x, y], half] = [camera.project(at).map(Math.round), Math.round(reach * camera.unit)];
  const bounds = new Path2D();
  bounds.rect(x - half, y - half, 2 * half, 2 * half);
  pen.clip(bounds);
  for (const { min, max } of boxes) {
    const outside = new Path2D(bounds);
    camera.trace(outside, silhouette(min, max));
    pen.clip(outside, "evenodd");
  }
}
