// Works out what is seen of one 16 x 16 column of the world, with roofs taken off and near walls lowered.

import { propOf } from "viewer/art/furniture.js";
import { materialOf } from "viewer/art/materials.js";

/** @import { Joins, Prop } from "viewer/art/furniture.js" */
/** @import { Material } from "viewer/art/materials.js" */
/** @import { Looks } from "viewer/looks.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { Block, Edit } from "viewer/terrain.js" */
/**
 * @typedef {object} Cube A plain block with a face in view.
 * @property {Vec} min
 * @property {Vec} max
 * @property {Material} material
 * @property {boolean[]} faces Whether each of +x, +y and +z shows.
 * @property {boolean} isCut Whether its top is a cut through a wall.
 * @property {boolean[]} shaded Whether a wall stands over its top's -x and -z edges.
 */
/**
 * @typedef {{min: Vec, max: Vec, block: Block, prop: Prop, joins: Joins, key: string}} Piece
 *   A block with a shape of its own. Those that look alike have the same key.
 */
/** @typedef {{cubes: Cube[], pieces: Piece[], holes: Vec[], ceilings: Float64Array}} Chunk */
/** @typedef {{block: Block, prop?: Prop, material?: Material, isWall: boolean}} Filling */

export const CHUNK = 16;
/** How far a chunk looks into its neighbours. */
export const MARGIN = 4;
/** How many layers are shown below and above the floor that is being looked at. */
export const [BELOW, ABOVE] = [12, 12];
const [SIDE, LAYERS] = [CHUNK + 2 * MARGIN, BELOW + ABOVE];
/** What is left of a near wall. */
const STUB = 0.3;
/** The steps to the next cell along x and z; the next one up is 1 away. */
const [X, Z] = [SIDE * LAYERS, LAYERS];
const SIDES = [X, -X, Z, -Z];

/** @param {Block} block @param {Looks} looks @returns {Filling | undefined} */
function fillingOf(block, looks) {
  if (block.block === "air") return undefined;
  const prop = propOf(block.block, looks);
  if (prop) return { block, prop, isWall: block.block === "door" };
  const material = materialOf(block.block, looks);
  return { block, material, isWall: !material.isLoose };
}

/** The height of the ground's surface. Over a floor that is deep down, all is sliced off. @param {number} floor */
export const surfaceFor = (floor) => (floor < -3 ? floor + 1 : 0);

/**
 * @param {Edit[]} edits Those that touch the chunk or its margin, oldest first.
 * @param {Vec} corner The chunk's least x and z, and between them the floor's y.
 * @param {string} ground
 * @param {Looks} looks
 * @returns {Chunk}
 */
export function cutAway(edits, [left, floor, back], ground, looks) {
  const origin = [left - MARGIN, floor - BELOW, back - MARGIN];
  const earth = ground === "none" ? undefined : fillingOf({ block: ground }, looks);
  const cells = rasterise(edits, origin, earth, looks);
  const heightOf = cutHeights(cells);
  const slice = earth && surfaceFor(floor) < 0 ? BELOW + 1 : LAYERS;
  const tops = new Float64Array(SIDE * SIDE);
  for (let x = -1; x <= CHUNK; x++) {
    for (let z = -1; z <= CHUNK; z++) {
      const column = (x + MARGIN) * SIDE + z + MARGIN;
      tops[column] = Math.min(slice, heightOf(column * LAYERS));
    }
  }
  /** How much of a cell's height is left. @param {number} cell */
  const remnant = (cell) => Math.min(1, tops[Math.floor(cell / LAYERS)] - (cell % LAYERS));
  /** @param {number} cell @param {Material} material @param {number} height */
  const hides = (cell, material, height) => {
    const other = cells[cell]?.material;
    return other !== undefined && (!other.alpha || other === material) && remnant(cell) >= height;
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
        if (prop && (height > 0 || (filling.isWall && layer < BELOW + 2))) {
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
        chunk.cubes.push({ min, max, material: seen, faces: [east, isOpen, south], isCut, shaded });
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
  for (const { min, max, block } of edits) fill(min, max, fillingOf(block, looks));
  return cells;
}

/**
 * @param {(Filling | undefined)[]} cells
 * @returns {(base: number) => number} How many layers to keep of the column that starts at a cell.
 */
function cutHeights(cells) {
  const isWall = (/** @type {number} */ cell) => Boolean(cells[cell]?.isWall);
  /** The first gap in a column from the floor up, and the roof over that. @param {number} base */
  const gapIn = (base) => {
    let gap = BELOW;
    while (gap < LAYERS && isWall(base + gap)) gap++;
    let roof = gap;
    while (roof < LAYERS && !isWall(base + roof)) roof++;
    return { gap, roof };
  };
  const columns = Array.from({ length: SIDE * SIDE }, (_, column) => gapIn(column * LAYERS));
  /** Whether a column has a roofed gap in this storey. One higher up is the next storey's. @param {number} base */
  const isRoofed = (base) => columns[base / LAYERS]?.roof < LAYERS && columns[base / LAYERS].gap <= BELOW + 2;
  // A doorway or a window is roofed too, but belongs to its wall. A passage has more roof at both ends.
  const ceilings = columns.map(({ gap, roof }, column) => {
    const base = column * LAYERS;
    /** @param {number} along @param {number} through */
    const isOpening = (along, through) =>
      isWall(base + gap + along) && isWall(base + gap - along) && isRoofed(base + through) !== isRoofed(base - through);
    return isRoofed(base) && !isOpening(X, Z) && !isOpening(Z, X) ? roof : 0;
  });
  const ceilingAt = (/** @type {number} */ base) => ceilings[base / LAYERS];

  return (base) => {
    if (ceilingAt(base)) return ceilingAt(base);
    const isThick = (/** @type {number} */ step) => isWall(base + BELOW - step) && ceilingAt(base - 2 * step);
    if ([X, Z, X + Z].some((step) => ceilingAt(base - step) || isThick(step))) {
      return isRoofed(base) || columns[base / LAYERS].gap > BELOW + 1 ? BELOW + STUB : LAYERS;
    }
    return Math.max(...[X, Z, X + Z, X - Z, Z - X].map((step) => ceilingAt(base + step))) || LAYERS;
  };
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
