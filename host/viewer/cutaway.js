// Works out what is seen of one 16 x 16 column of the world, with roofs taken off and near walls lowered.

import { materialOf } from "viewer/art/materials.js";
import { BELOW, CHUNK, LAYERS, MARGIN, SIDE, X, Z } from "viewer/chunk-grid.js";
import { cubeOf, fillingOf } from "viewer/fillings.js";
import { add } from "viewer/maths.js";
import { STUB, cutHeights } from "viewer/rooms.js";

/** @import { Ornament } from "viewer/art/boxes.js" */
/** @import { Joins, Prop } from "viewer/art/furniture.js" */
/** @import { Material } from "viewer/art/materials.js" */
/** @import { Filling } from "viewer/fillings.js" */
/** @import { Looks } from "viewer/looks.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { Block, Edit } from "viewer/terrain.js" */
/**
 * @typedef {object} Cube A plain block, or one box of a shaped one, with a face in view.
 * @property {Vec} cell
 * @property {Vec} min
 * @property {Vec} max
 * @property {Material} material
 * @property {Ornament} [ornament] What is drawn in its place.
 * @property {boolean[]} faces Whether each of +x, +y and +z shows.
 * @property {boolean} isCut Whether its top is a cut through a wall.
 * @property {boolean[]} shaded Whether a wall stands over its top's -x and -z edges.
 */
/**
 * @typedef {{min: Vec, max: Vec, block: Block, prop: Prop, joins: Joins, key: string}} Piece
 *   A block with a shape of its own. Those that look alike have the same key.
 */
/** @typedef {{cubes: Cube[], pieces: Piece[], holes: Vec[], ceilings: Float64Array}} Chunk */

/** The steps to the cells on each side, in the order of `Joins`, and in that of the compass. */
const [SIDES, AROUND] = [[X, -X, Z, -Z], [-Z, X, Z, -X]];

/** The height of the ground's surface. Over a floor that is deep down, all is sliced off. @param {number} floor */
export const surfaceFor = (floor) => (floor < -3 ? floor + 1 : 0);

/**
 * @param {Edit[]} edits Those that touch the chunk or its margin, oldest first.
 * @param {Vec} corner The chunk's least x and z, and between them the floor's y.
 * @param {string} ground
 * @param {Looks} looks
 * @param {boolean} hasRoofs Whether buildings are left whole.
 * @returns {Chunk}
 */
export function cutAway(edits, [left, floor, back], ground, looks, hasRoofs) {
  const origin = [left - MARGIN, floor - BELOW, back - MARGIN];
  const earth = ground === "none" ? undefined : cubeOf({ block: ground }, materialOf(ground, looks));
  const cells = rasterise(edits, origin, earth, looks);
  const cutOf = cutHeights(cells);
  const slice = earth && surfaceFor(floor) < 0 ? BELOW + 1 : LAYERS;
  /** For each column, how many layers are kept of its walls, and of what hangs in it. */
  const [tops, hangings] = [new Float64Array(SIDE * SIDE), new Float64Array(SIDE * SIDE)];
  for (let x = -1; x <= CHUNK; x++) {
    for (let z = -1; z <= CHUNK; z++) {
      const column = (x + MARGIN) * SIDE + z + MARGIN;
      const cut = hasRoofs ? { top: LAYERS, hanging: LAYERS } : cutOf(column * LAYERS);
      [tops[column], hangings[column]] = [Math.min(slice, cut.top), cut.hanging];
    }
  }
  /** How much of a cell's height is left. @param {number} cell */
  const remnant = (cell) => Math.min(1, tops[Math.floor(cell / LAYERS)] - (cell % LAYERS));
  /** @param {number} cell @param {Material} material @param {number} height */
  const hides = (cell, material, height) => {
    const other = cells[cell]?.material;
    return other !== undefined && (!other.alpha || other === material) && remnant(cell) >= height;
  };

  /** The boxes of a shaped block that are in view. @param {number} cell @param {Vec} at @param {number} height */
  const cubesOf = (cell, at, height) => {
    const joins = AROUND.map((step) => Boolean(cells[cell + step]?.isJoined));
    const boxes = cells[cell]?.boxes?.(joins, cells[cell - 1]?.block.block === cells[cell]?.block.block) ?? [];
    return boxes.flatMap(({ min, max, material, ornament }) => {
      const top = Math.min(max[1], height);
      if (top <= min[1] || (ornament && top < max[1])) return [];
      const isTopmost = cell % LAYERS === LAYERS - 1;
      const faces = [
        max[0] < 1 || !hides(cell + X, material, top),
        top < 1 || isTopmost || !hides(cell + 1, material, STUB / 2),
        max[2] < 1 || !hides(cell + Z, material, top),
      ];
      if (!faces.includes(true)) return [];
      const corners = { min: add(at, min), max: add(at, [max[0], top, max[2]]) };
      return [{ cell: at, ...corners, material, ornament, faces, isCut: top < max[1], shaded: [] }];
    });
  };

  /** @type {Chunk} */
  const chunk = { cubes: [], pieces: [], holes: [], ceilings: new Float64Array(CHUNK * CHUNK) };
  const turf = surfaceFor(floor) - 1;
  for (let x = 0; x < CHUNK; x++) {
    for (let z = 0; z < CHUNK; z++) {
      const base = (x + MARGIN) * X + (z + MARGIN) * Z;
      chunk.ceilings[x * CHUNK + z] = origin[1] + tops[base / LAYERS];
      for (let layer = 0; layer < LAYERS; layer++) {
        const [cell, y] = [base + layer, origin[1] + layer];
        const filling = cells[cell];
        const height = remnant(cell);
        const isSealed = height === 1 && (filling === earth || (filling?.material && !filling.material.alpha));
        if (earth && y === turf && !isSealed) chunk.holes.push([left + x, y + 1, back + z]);
        if (!filling) continue;
        const { block, prop, material } = filling;
        // A door stands at its full height in a lowered wall, so that one sees whether it is open.
        const isStanding = filling.isDoor && layer < Math.floor(tops[base / LAYERS]) + 2 && layer < BELOW + 3;
        if (filling.boxes && (isStanding || (height > 0 && (filling.isWall || layer < hangings[base / LAYERS])))) {
          chunk.cubes.push(...cubesOf(cell, [left + x, y, back + z], isStanding ? 1 : height));
        }
        if (prop && (height > 0 || isStanding)) {
          const min = [left + x, y, back + z];
          const max = [min[0] + 1, y + prop.height, min[2] + 1];
          const joins = joinsOf(cells, cell);
          const key = JSON.stringify([block, joins, looks.of("block", block.block)]);
          chunk.pieces.push({ min, max, block, prop, joins, key });
        }
        if (!material || height <= 0) continue;
        const isTopmost = layer === LAYERS - 1;
        const isTurf = filling === earth && y === turf && height === 1;
        const isOpen = !isTurf && (isTopmost || !hides(cell + 1, material, STUB / 2));
        const [east, south] = [!hides(cell + X, material, height), !hides(cell + Z, material, height)];
        if (!isOpen && !east && !south) continue;
        const isCut = height < 1 || (!isTopmost && Boolean(cells[cell + 1]?.isWall) && remnant(cell + 1) <= 0);
        const shaded = [X, Z].map((step) => !isTopmost && hides(cell + 1 - step, material, STUB / 2));
        const [min, max] = [[left + x, y, back + z], [left + x + 1, y + height, back + z + 1]];
        const seen = filling === earth && y < -1 && ground === "grass" ? materialOf("dirt") : material;
        chunk.cubes.push({ cell: min, min, max, material: seen, faces: [east, isOpen, south], isCut, shaded });
      }
    }
  }
  return chunk;
}

/** @param {Edit[]} edits @param {Vec} origin @param {Filling | undefined} earth @param {Looks} looks */
function rasterise(edits, origin, earth, looks) {
  /** @type {(Filling | undefined)[]} */
  const cells = new Array(SIDE * SIDE * LAYERS).fill(undefined);
  /** @param {Vec} min @param {Vec} max @param {Filling | undefined} filling */
  const fill = (min, max, filling) => {
    const from = min.map((value, axis) => Math.max(0, value - origin[axis]));
    const to = max.map((value, axis) => Math.min(axis === 1 ? LAYERS : SIDE, value + 1 - origin[axis]));
    for (let x = from[0]; x < to[0] && from[1] < to[1]; x++) {
      for (let z = from[2]; z < to[2]; z++) cells.fill(filling, x * X + z * Z + from[1], x * X + z * Z + to[1]);
    }
  };
  fill([-Infinity, -Infinity, -Infinity], [Infinity, -1, Infinity], earth);
  for (const { min, max, block } of edits) {
    // A build's own lawn runs on from the world's, with no edge.
    const isLawn = block.block === "grass_block" && earth?.block.block === "grass" && !looks.of("block", block.block);
    fill(min, max, isLawn ? earth : fillingOf(block, looks));
  }
  return cells;
}

/** @param {(Filling | undefined)[]} cells @param {number} cell @returns {Joins} */
function joinsOf(cells, cell) {
  const isAlike = (/** @type {number} */ step) => cells[cell + step]?.block.block === cells[cell]?.block.block;
  return {
    alike: SIDES.map(isAlike),
    walls: SIDES.map((step) => Boolean(cells[cell + step]?.isWall)),
    rising: SIDES.map((step) => isAlike(step + 1) || isAlike(-step - 1)),
    above: isAlike(1),
    below: isAlike(-1),
  };
}
