// A world's blocks, kept as the edits that made them, so that a fill of millions costs no more than one block.

/** @import { Vec } from "viewer/maths.js" */
/** @typedef {{block: string, [key: string]: any}} Block Its name, and the keys of its state. */
/** @typedef {{min: Vec, max: Vec, block: Block, order: number}} Edit A box of cells, with both ends included. */

/** @param {Edit} edit @param {Vec} cell */
const covers = ({ min, max }, cell) => cell.every((value, axis) => value >= min[axis] && value <= max[axis]);

/** How many of the latest fills a new one is checked against, to forget those that it buries. */
const RECENT_FILLS = 32;

export class Terrain {
  /** @type {Map<string, Edit>} */
  #cells = new Map();
  /** @type {Edit[]} */
  #fills = [];
  /** Whether a clone has the same two collections, which must then be copied before a change. */
  #isShared = false;
  /** The last edit, which tells one version of the terrain from another. @type {Edit | null} */
  latest = null;

  /** @param {Vec} from @param {Vec} to @param {Block} block */
  fill(from, to, block) {
    if (this.#isShared) [this.#cells, this.#fills, this.#isShared] = [new Map(this.#cells), [...this.#fills], false];
    const [min, max] = [Math.min, Math.max].map((end) => from.map((value, axis) => end(value, to[axis])));
    const edit = (this.latest = { min, max, block, order: (this.latest?.order ?? 0) + 1 });
    if (min.every((value, axis) => value === max[axis])) {
      this.#cells.set(min.join(), edit);
    } else {
      const recent = this.#fills.splice(-RECENT_FILLS);
      this.#fills.push(...recent.filter((old) => !covers(edit, old.min) || !covers(edit, old.max)), edit);
    }
  }

  /** What was last put in a cell, if anything was. @param {Vec} cell */
  at(cell) {
    const single = this.#cells.get(cell.join());
    const fill = this.#fills.findLast((edit) => covers(edit, cell));
    return (fill && fill.order > (single?.order ?? 0) ? fill : single)?.block;
  }

  /** The edits that touch a box, oldest first. @param {Vec} min @param {Vec} max */
  within(min, max) {
    return [...this.#fills, ...this.#cells.values()]
      .filter((edit) => min.every((low, axis) => edit.max[axis] >= low && edit.min[axis] <= max[axis]))
      .sort((a, b) => a.order - b.order);
  }

  clone() {
    const copy = new Terrain();
    [copy.#cells, copy.#fills, copy.latest] = [this.#cells, this.#fills, this.latest];
    copy.#isShared = this.#isShared = true;
    return copy;
  }
}
