// A world's blocks, kept as the edits that made them, so that a fill of millions costs no more than one block.

/** @import { Vec } from "viewer/maths.js" */
/** @typedef {{block: string, [key: string]: any}} Block Its name, and the keys of its state. */
/** @typedef {{min: Vec, max: Vec, block: Block, order: number}} Edit A box of cells, with both ends included. */

/** Edits are filed under the smallest aligned cube that holds them, of those whose edge is a power of this. */
const FAN_OUT = 16;
/** Cubes start this far off, so that the origin, where most things are built, isn't on the edge of every one. */
const OFFSET = 0x88888880;
const LEVELS = 9;

/** @param {Vec} cell @param {number} level */
const shelfOf = (cell, level) => `${level} ${cell.map((value) => Math.floor((value + OFFSET) / FAN_OUT ** level))}`;

/** @param {Edit} edit @param {Vec} cell */
const covers = ({ min, max }, cell) => cell.every((value, axis) => value >= min[axis] && value <= max[axis]);

export class Terrain {
  /** Each list is oldest first, and is replaced rather than changed. @type {Map<string, Edit[]>} */
  #shelves = new Map();
  /** The levels that have any. @type {number[]} */
  #levels = [];
  /** Whether a clone has the same map, which must then be copied before a change. */
  #isShared = false;
  /** The last edit, which tells one version of the terrain from another. @type {Edit | null} */
  latest = null;

  /** @param {Vec} from @param {Vec} to @param {Block} block */
  fill(from, to, block) {
    if (this.#isShared) [this.#shelves, this.#isShared] = [new Map(this.#shelves), false];
    const [min, max] = [Math.min, Math.max].map((end) => from.map((value, axis) => end(value, to[axis])));
    const edit = (this.latest = { min, max, block, order: (this.latest?.order ?? 0) + 1 });
    let level = 0;
    while (level < LEVELS && shelfOf(min, level) !== shelfOf(max, level)) level++;
    if (!this.#levels.includes(level)) this.#levels = [...this.#levels, level];
    const shelf = shelfOf(min, level);
    const unburied = (this.#shelves.get(shelf) ?? []).filter((old) => !covers(edit, old.min) || !covers(edit, old.max));
    this.#shelves.set(shelf, [...unburied, edit]);
  }

  /** What was last put in a cell, if anything was. @param {Vec} cell */
  at(cell) {
    /** @type {Edit | undefined} */
    let last;
    for (const level of this.#levels) {
      const found = this.#shelves.get(shelfOf(cell, level))?.findLast((edit) => covers(edit, cell));
      if (found && found.order > (last?.order ?? 0)) last = found;
    }
    return last?.block;
  }

  /** The edits that touch a box, oldest first. @param {Vec} min @param {Vec} max */
  within(min, max) {
    const touches = (/** @type {Edit} */ edit) => min.every((low, i) => edit.max[i] >= low && edit.min[i] <= max[i]);
    return [...this.#shelves.values()].flatMap((edits) => edits.filter(touches)).sort((a, b) => a.order - b.order);
  }

  clone() {
    const copy = new Terrain();
    [copy.#shelves, copy.#levels, copy.latest] = [this.#shelves, this.#levels, this.latest];
    copy.#isShared = this.#isShared = true;
    return copy;
  }
}
