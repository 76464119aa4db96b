// The blocks in view. Only chunks that have been built on and are on the screen cost anything.

import { materialOf } from "viewer/art/materials.js";
import { ACROSS, DOWN, UP } from "viewer/camera.js";
import { ABOVE, BELOW, CHUNK, MARGIN } from "viewer/chunk-grid.js";
import { cutAway, surfaceFor } from "viewer/cutaway.js";
import { NO_LOOKS } from "viewer/looks.js";
import { areSame, remember } from "viewer/maths.js";

/** @import { Camera } from "viewer/camera.js" */
/** @import { Chunk, Cube, Piece } from "viewer/cutaway.js" */
/** @import { Looks } from "viewer/looks.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { World } from "viewer/scene.js" */
/** @import { Edit } from "viewer/terrain.js" */

/** How far past the edges of the picture it reaches, in pixels, so that a small pan needs nothing new. */
export const OVERSCAN = 160;

const chunkOf = (/** @type {number} */ coordinate) => Math.floor(coordinate / CHUNK);

export class Landscape {
  /** Far ones first. @type {Cube[]} */
  cubes = [];
  /** The cubes that shine. @type {Cube[]} */
  lamps = [];
  /** @type {Piece[]} */
  pieces = [];
  /** The corners of cells where the ground's surface is open. @type {Vec[]} */
  holes = [];
  ground = "none";
  /** What the ground is made of, if there is any. */
  earth = materialOf(this.ground);
  /** The height of the ground's surface. */
  surface = 0;
  /** The height of the floor that is being looked at. */
  floor = 0;
  /** Whether buildings are left whole. */
  hasRoofs = false;
  /** @type {Map<string, {inputs: unknown[], chunk: Chunk}>} */
  #chunks = new Map();
  /** Cubes by x - z, which is their column on the screen. @type {Map<number, Cube[]>} */
  #columns = new Map();
  /** @type {unknown[]} */
  #inputs = [];

  /** @param {World} world @param {Camera} camera @param {number} floor @param {Looks} [looks] */
  update({ sky: { ground }, blocks }, camera, floor, looks = NO_LOOKS) {
    const [right, bottom] = [camera.width + OVERSCAN, camera.height + OVERSCAN];
    const [low, high] = [floor - BELOW, floor + ABOVE];
    const [x0, , z0] = [0, 1, 2].map((axis) => camera.unproject([axis ? right : -OVERSCAN, -OVERSCAN], low)[axis]);
    const [x1, , z1] = [0, 1, 2].map((axis) => camera.unproject([axis ? -OVERSCAN : right, bottom], high)[axis]);
    const bounds = [x0, z0, x1, z1].map(chunkOf);
    const inputs = [blocks.latest, ground, floor, looks, this.hasRoofs, ...bounds];
    if (areSame(inputs, this.#inputs)) return;
    this.#inputs = inputs;

    const min = [bounds[0] * CHUNK - MARGIN, low, bounds[1] * CHUNK - MARGIN];
    const max = [(bounds[2] + 1) * CHUNK + MARGIN, high, (bounds[3] + 1) * CHUNK + MARGIN];
    const known = this.#chunks;
    this.#chunks = new Map();
    for (const [key, { corner, edits }] of byChunk(blocks.within(min, max), bounds, floor)) {
      const [old, inputs] = [known.get(key), [ground, floor, looks, this.hasRoofs, ...edits]];
      const isCurrent = old && areSame(old.inputs, inputs);
      this.#chunks.set(key, isCurrent ? old : { inputs, chunk: cutAway(edits, corner, ground, looks, this.hasRoofs) });
    }
    [this.ground, this.floor, this.surface] = [ground, floor, surfaceFor(floor)];
    this.earth = materialOf(ground, looks);
    if (!areSame([...known.values()], [...this.#chunks.values()])) this.#gather();
  }

  /**
   * The cubes that may be within `reach` blocks of a point, across the screen.
   * @param {Vec} point @param {number} reach
   */
  cubesInLine([x, , z], reach) {
    const found = [];
    const spread = Math.min(reach, 64) / ACROSS + 1;
    for (let column = Math.ceil(x - z - spread); column <= x - z + spread; column++) {
      found.push(this.#columns.get(column) ?? []);
    }
    return found;
  }

  /**
   * The cubes that stand between the viewer and some of an upright body.
   * @param {Vec} at Its feet. @param {number} radius @param {number} height
   */
  cubesBefore(at, radius, height) {
    const [[x, y, z], reach] = [at, radius * 1.5 + 0.35];
    /** @param {Cube} cube */
    const isBefore = ({ min, max, material, ornament }) => {
      if (max[1] <= y + 0.05 || max[0] <= x || max[2] <= z || material.alpha || ornament) return false;
      const top = (min[0] - x + min[2] - z) * DOWN - (max[1] - y) * UP;
      const bottom = (max[0] - x + max[2] - z) * DOWN - (min[1] - y) * UP;
      return top < reach / 2 && bottom > -height * UP - reach / 2;
    };
    return this.cubesInLine(at, reach).flatMap((column) => column.filter(isBefore));
  }

  /** Whether a point is in a storey that has been cut away. @param {Vec} point */
  isCutOff(point) {
    return point[1] >= Math.max(this.floor + 2, this.#ceilingOver(point));
  }

  /** Whether a roof has been taken off this place. @param {Vec} point */
  isIndoors(point) {
    return this.#ceilingOver(point) < Infinity;
  }

  /** @param {Vec} point */
  #ceilingOver([x, , z]) {
    const chunk = this.#chunks.get(`${chunkOf(x)},${chunkOf(z)}`)?.chunk;
    const [column, row] = [x, z].map((value) => Math.floor(value) - chunkOf(value) * CHUNK);
    const ceiling = chunk?.ceilings[column * CHUNK + row] ?? Infinity;
    return ceiling < this.floor + ABOVE ? ceiling : Infinity;
  }

  #gather() {
    const chunks = [...this.#chunks.values()].map(({ chunk }) => chunk);
    this.cubes = chunks.flatMap((chunk) => chunk.cubes);
    this.cubes.sort(({ cell: a }, { cell: b }) => a[1] - b[1] || a[0] + a[2] - b[0] - b[2]);
    this.lamps = this.cubes.filter((cube) => cube.material.light);
    this.pieces = chunks.flatMap((chunk) => chunk.pieces);
    this.holes = chunks.flatMap((chunk) => chunk.holes);
    this.#columns.clear();
    for (const cube of this.cubes) remember(this.#columns, cube.cell[0] - cube.cell[2], () => []).push(cube);
  }
}

/** @param {Edit[]} edits @param {number[]} bounds The first and last chunks' x and z. @param {number} floor */
function byChunk(edits, [x0, z0, x1, z1], floor) {
  /** @type {Map<string, {corner: Vec, edits: Edit[]}>} */
  const chunks = new Map();
  for (const edit of edits) {
    const { min, max } = edit;
    for (let x = Math.max(x0, chunkOf(min[0] - MARGIN)); x <= Math.min(x1, chunkOf(max[0] + MARGIN)); x++) {
      for (let z = Math.max(z0, chunkOf(min[2] - MARGIN)); z <= Math.min(z1, chunkOf(max[2] + MARGIN)); z++) {
        remember(chunks, `${x},${z}`, () => ({ corner: [x * CHUNK, floor, z * CHUNK], edits: [] })).edits.push(edit);
      }
    }
  }
  return chunks;
}
