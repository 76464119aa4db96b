// Finds the rooms in a chunk, and so how high to cut each column for them to be seen into.

import { BELOW, LAYERS, SIDE, X, Z } from "viewer/chunk-grid.js";
import { remember } from "viewer/maths.js";

/** @import { Filling } from "viewer/fillings.js" */
/**
 * @typedef {object} Cut In layers.
 * @property {number} top How much of a column is kept.
 * @property {number} hanging How high lamps, shutters and the like are kept. Any higher, they would hang from nothing.
 */

/** What is left of a near wall. */
export const STUB = 0.3;
/** A roof that reaches no further than this from a wall, with the open air beyond it, is eaves or a porch. */
const EAVES = 2;
/** How thick a wall may be, with the shelves that line it. */
const THICKEST = 3;
/** How many layers of a room keep what hangs in them. */
const HEADROOM = 3;
/** Under a pitched roof each column has another ceiling, so far walls are levelled off, or they look like ruins. */
const TALLEST_WALL = 5;
/** The steps that lead toward the viewer. */
const NEARER = [X, Z, X + Z];
const AROUND = [...NEARER, X - Z].flatMap((step) => [step, -step]);

/**
 * @param {(Filling | undefined)[]} cells
 * @returns {(base: number) => Cut} For the column that starts at a cell.
 */
export function cutHeights(cells) {
  const isWall = (/** @type {number} */ cell) => Boolean(cells[cell]?.isWall);
  /** The first gap in a column from the floor up, and the roof over that. @param {number} base */
  const gapIn = (base) => {
    let gap = BELOW;
    // A wall may stand on a trim, such as a trapdoor.
    if (!isWall(base + gap) && cells[base + gap]?.boxes && isWall(base + gap + 1)) gap++;
    while (gap < LAYERS && isWall(base + gap)) gap++;
    let roof = gap;
    while (roof < LAYERS && !isWall(base + roof)) roof++;
    return { gap, roof };
  };
  const columns = Array.from({ length: SIDE * SIDE }, (_, column) => gapIn(column * LAYERS));
  const gapAt = (/** @type {number} */ base) => columns[base / LAYERS]?.gap;
  /** Whether a column has a roofed gap in this storey. One higher up is the next storey's. @param {number} base */
  const isRoofed = (base) => columns[base / LAYERS]?.roof < LAYERS && gapAt(base) <= BELOW + 2;
  const isOutdoors = (/** @type {number} */ base) => !isRoofed(base) && gapAt(base) <= BELOW + 1;
  // A doorway or a window is roofed too, but belongs to its wall. A passage has more roof at both ends.
  const ceilings = columns.map(({ gap, roof }, column) => {
    const base = column * LAYERS;
    /** @param {number} along @param {number} through */
    const isOpening = (along, through) =>
      isWall(base + gap + along) && isWall(base + gap - along) && isRoofed(base + through) !== isRoofed(base - through);
    return isRoofed(base) && !isOpening(X, Z) && !isOpening(Z, X) ? roof : 0;
  });
  const ceilingAt = (/** @type {number} */ base) => ceilings[base / LAYERS];

  /** @param {number} base @param {number} step */
  const leadsOutdoors = (base, step) => {
    for (let far = 1; far <= EAVES; far++) {
      if (!ceilingAt(base + far * step)) return isOutdoors(base + far * step);
    }
    return false;
  };
  const rooms = ceilings.map((ceiling, column) => {
    return ceiling > 0 && ![X, -X, Z, -Z].some((step) => leadsOutdoors(column * LAYERS, step));
  });
  const isRoom = (/** @type {number} */ base) => rooms[base / LAYERS];

  /** The layer that is walked in, in the room that a wall hides, or 0 if it hides none. @param {number} base */
  const findHiddenFloor = (base) => {
    if (ceilingAt(base) || isOutdoors(base)) return 0;
    const floors = NEARER.flatMap((step) => {
      let behind = base - step;
      for (let depth = 1; depth < THICKEST && !isRoom(behind) && isWall(behind + BELOW); depth++) behind -= step;
      return isRoom(behind) ? [gapAt(behind)] : [];
    });
    return floors.length ? Math.min(BELOW + 1, ...floors) : 0;
  };
  /** @type {Map<number, number>} */
  const hiddenFloors = new Map();
  const hiddenFloorAt = (/** @type {number} */ base) => remember(hiddenFloors, base, () => findHiddenFloor(base));

  return (base) => {
    const floor = hiddenFloorAt(base);
    if (floor) return { top: floor + STUB, hanging: LAYERS };
    const lowered = AROUND.map((step) => hiddenFloorAt(base + step)).filter(Boolean);
    const ceiling = ceilingAt(base);
    const headroom = ceiling ? gapAt(base) + HEADROOM : LAYERS;
    // A room keeps its furniture. Outside, what clings to a lowered wall goes with it.
    const besideStub = isRoom(base) ? gapAt(base) + 1 : Math.max(...lowered, gapAt(base) + 1);
    const hanging = lowered.length ? besideStub : headroom;
    if (ceiling) return { top: ceiling, hanging };
    // A far wall is as high as its room, and a post as high as its porch.
    const beside = Math.max(...AROUND.map((step) => ceilingAt(base + step)));
    if (beside) return { top: Math.min(beside, BELOW + TALLEST_WALL), hanging };
    // The edge of a roof goes with the rest, even where it is over a thick wall.
    const { roof } = columns[base / LAYERS];
    const isByRoof = roof < LAYERS && AROUND.some((first) => AROUND.some((second) => ceilingAt(base + first + second)));
    return { top: isByRoof ? roof : LAYERS, hanging };
  };
}
