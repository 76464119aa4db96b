// Where a player may place a block, and what a blow breaks.

import { nameIn } from "viewer/account.js";
import { propOf } from "viewer/art/furniture.js";
import { formOf, isDoor, isInvisible, isPassable } from "viewer/block-forms.js";
import { fillingOf } from "viewer/fillings.js";
import { add } from "viewer/maths.js";

/** @import { Vec } from "viewer/maths.js" */
/** @import { Session } from "viewer/playground/session.js" */
/** @import { State } from "viewer/scene.js" */

/** The world's own blocks. Whatever else is declared is a guest's furniture. */
export const MATERIALS =
  "stone planks glass door fence stairs bed grass dirt sand leaves snow water lava fire".split(" ");
const [UP, DOWN] = [[0, 1, 0], [0, -1, 0]];
const NO_ROOM = "There is no room for it there.";

export class Building {
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  /** @param {string} block @param {Vec | undefined} at */
  async place(block, at) {
    if (!at) return this.#session.announce(NO_ROOM);
    const obstacle = this.whyNotPlace(block, at);
    if (obstacle) return this.#session.announce(obstacle);
    await Promise.all(cellsOf(block, at).map((cell) => this.#session.act({ do: "place", block, at: cell })));
  }

  /** @param {string} block @param {Vec} at */
  whyNotPlace(block, at) {
    const { scene, you } = this.#session;
    const cells = cellsOf(block, at);
    if (!cells.every((cell) => isInvisible(this.blockAt(cell)))) return NO_ROOM;
    const needsFloor = propOf(block, scene.looks) || !MATERIALS.includes(block);
    if (needsFloor && !this.#bears(add(at, DOWN), block)) return "It needs a floor to stand on.";
    if (isPassable({ block }) || formOf({ block })?.shape === "burning") return undefined;
    const occupant = [...scene.entities.values()].find((state) => cells.some((cell) => this.#isIn(state, cell)));
    if (!occupant) return undefined;
    return occupant.id === you ? "You are standing there." : `${nameIn(scene, occupant.id)} is in the way.`;
  }

  /** @param {Vec} at */
  async break(at) {
    if (!this.isBreakable(at)) return this.#session.announce("The ground can't be broken here.");
    const block = this.blockAt(at);
    const sides = block.half === "lower" ? [UP] : block.half === "upper" ? [DOWN] : [UP, DOWN];
    const halves = isDoor(block) ? sides.map((side) => add(at, side)) : [];
    const cells = [at, ...halves.filter((half) => this.blockAt(half).block === block.block)];
    const above = add(at, UP);
    if (cells.length === 1 && this.isFurniture(above)) {
      const furniture = this.#session.scene.looks.wordsFor("block", this.blockAt(above).block);
      return this.#session.announce(`Break the ${furniture} on top of it first.`);
    }
    await Promise.all(cells.map((cell) => this.#session.act({ do: "break", at: cell })));
  }

  /** The floor is spared, as a near miss would otherwise dig a pit. @param {Vec} cell */
  isBreakable(cell) {
    return cell[1] >= 0 || this.isFurniture(cell);
  }

  /** @param {Vec} cell */
  isFurniture(cell) {
    const block = this.blockAt(cell);
    const form = formOf(block);
    if (form?.shape === "door" || form?.traits.includes("fence")) return true;
    return Boolean(propOf(block.block, this.#session.scene.looks)) && !["stairs", "snow"].includes(block.block);
  }

  /** In the player's own world. @param {Vec} cell */
  blockAt(cell) {
    return this.#session.scene.blockAt(this.#session.me?.world ?? "", cell);
  }

  /** Tall furniture can be stacked on its like. @param {Vec} cell @param {string} furniture */
  #bears(cell, furniture) {
    const block = this.blockAt(cell);
    const { prop } = fillingOf(block, this.#session.scene.looks) ?? {};
    if (prop) return prop.height >= 1 && block.block === furniture;
    const { shape, top } = formOf(block) ?? { shape: "solid", top: 1 };
    return !isInvisible(block) && (shape === "solid" || shape === "stairs") && top > 0.8;
  }

  /** @param {State} state @param {Vec} cell */
  #isIn({ kind, world, at: [x, y, z], scale = 100, online }, cell) {
    const { scene, me } = this.#session;
    if (kind === "item" || world !== me?.world || online === false) return false;
    const { width, height } = scene.speciesOf(kind);
    const [radius, top] = [(width * scale) / 200, y + (height * scale) / 100];
    const isBeside = Math.abs(x - cell[0] - 0.5) >= radius + 0.5 || Math.abs(z - cell[2] - 0.5) >= radius + 0.5;
    return !isBeside && y < cell[1] + 1 && top > cell[1];
  }
}

/** @param {string} block @param {Vec} at */
const cellsOf = (block, at) => (isDoor({ block }) ? [at, add(at, UP)] : [at]);
