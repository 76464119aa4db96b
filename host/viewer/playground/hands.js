// What a click on the world does, which depends on the tool in hand.

import { propOf } from "viewer/art/furniture.js";
import { formOf, isDoor } from "viewer/block-forms.js";
import { add } from "viewer/maths.js";
import { tidy } from "viewer/playground/legs.js";

/** @import { Vec } from "viewer/maths.js" */
/** @import { Hit } from "viewer/picking.js" */
/** @import { Belt } from "viewer/playground/belt.js" */
/** @import { Legs } from "viewer/playground/legs.js" */
/** @import { Session } from "viewer/playground/session.js" */
/** @import { Stage } from "viewer/stage.js" */

/** A press that lasts this long is a hold, unless it has moved this far and so is a drag. */
const [HOLD_MS, DRAG_PIXELS] = [300, 5];
const RIGHT_BUTTON = 2;

export class Hands {
  #session;
  #stage;
  #legs;
  #belt;
  /** The press on an entity, while the button is down. @type {{timer: number, held?: string} | null} */
  #press = null;
  /** Whether the click that ends this press has been spent on a hold. */
  #wasHold = false;

  /** @param {Session} session @param {Stage} stage @param {HTMLElement} canvas @param {Legs} legs @param {Belt} belt */
  constructor(session, stage, canvas, legs, belt) {
    this.#session = session;
    this.#stage = stage;
    this.#legs = legs;
    this.#belt = belt;
    stage.onClick = (hit, event) => this.#wasHold || this.#click(hit, event);
    stage.onHover = (hit) => (stage.cursor = (hit && this.#cellAimedAt(hit)) ?? null);

    let [downX, downY] = [0, 0];
    canvas.addEventListener("pointerdown", ({ button, offsetX, offsetY }) => {
      this.#release();
      [downX, downY, this.#wasHold] = [offsetX, offsetY, false];
      const id = button === 0 && belt.tool.sort === "hand" ? stage.hitAt([offsetX, offsetY])?.entity : undefined;
      if (id !== undefined) this.#press = { timer: setTimeout(() => this.#hold(id), HOLD_MS) };
    });
    canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
      if (Math.hypot(offsetX - downX, offsetY - downY) > DRAG_PIXELS) clearTimeout(this.#press?.timer);
    });
    for (const end of ["pointerup", "pointercancel", "blur"]) addEventListener(end, () => this.#release());
  }

  /** @param {Hit} hit */
  #cellAimedAt({ block, free }) {
    const { sort } = this.#belt.tool;
    if (sort === "block") return free;
    return block && (sort === "break" ? this.#isBreakable(block) : this.#isFurniture(block)) ? block : undefined;
  }

  /** @param {Hit} hit @param {MouseEvent} event */
  #click(hit, { button, shiftKey }) {
    const { sort, name } = this.#belt.tool;
    const [isRight, { entity, block, free, point }] = [button === RIGHT_BUTTON, hit];
    if (sort === "item" && isRight) return this.#withTool({ do: "throw", to: tidy(point) });
    if (entity !== undefined) return isRight ? (this.#stage.selected = entity) : this.#touch(entity);
    if (!block) return;
    if (sort === "break" || (sort === "block" && isRight)) return this.#break(block);
    if (sort === "block") return free && this.#place(name, free);
    if (shiftKey || this.#isFurniture(block)) return this.#useBlock(block);
    this.#stage.follow = this.#session.you;
    if (formOf(this.#blockAt(block))?.shape === "open") return this.#legs.walkTo(add(block, [0.5, 0, 0.5]));
    return this.#legs.walkTo(free && free[1] === block[1] ? add(free, [0.5, 0, 0.5]) : point);
  }

  /** @param {string} id */
  async #touch(id) {
    if (!(await this.#goTo(id))) return;
    const isLying = this.#session.scene.entities.get(id)?.kind === "item";
    await (isLying ? this.#session.act({ do: "pick-up", target: id }) : this.#withTool({ do: "use", on: id }));
  }

  /** @param {string} id */
  async #hold(id) {
    const press = this.#press;
    this.#wasHold = true;
    if (!press || !(await this.#goTo(id))) return;
    // If the button came up on the way there, it was only a slow click.
    if (press !== this.#press) return this.#touch(id);
    press.held = id;
    await this.#withTool({ do: "use", on: id, hold: true });
  }

  #release() {
    clearTimeout(this.#press?.timer);
    if (this.#press?.held !== undefined) this.#session.manages({ do: "use", hold: false });
    this.#press = null;
  }

  /** @param {string} id */
  async #goTo(id) {
    this.#stage.selected = id;
    return id !== this.#session.you && this.#legs.approach(() => this.#session.scene.entities.get(id)?.at);
  }

  /** @param {Vec} cell */
  async #useBlock(cell) {
    const [x, y, z] = cell;
    const beside = () => [x + 0.5, Math.min(y + 1, Math.max(y - 1, this.#session.me?.at[1] ?? y)), z + 0.5];
    if (await this.#legs.approach(beside)) await this.#withTool({ do: "use", on: cell });
  }

  /** @param {string} block @param {Vec} at */
  async #place(block, at) {
    const cells = isDoor({ block }) ? [at, add(at, [0, 1, 0])] : [at];
    await Promise.all(cells.map((cell) => this.#session.act({ do: "place", block, at: cell })));
  }

  /** @param {Vec} at */
  async #break(at) {
    if (!this.#isBreakable(at)) return;
    const block = this.#blockAt(at);
    const sides = block.half === "lower" ? [1] : block.half === "upper" ? [-1] : [1, -1];
    const halves = isDoor(block) ? sides.map((up) => add(at, [0, up, 0])) : [];
    const cells = [at, ...halves.filter((half) => this.#blockAt(half).block === block.block)];
    await Promise.all(cells.map((cell) => this.#session.act({ do: "break", at: cell })));
  }

  /** @param {object} request */
  #withTool(request) {
    this.#belt.refill();
    return this.#session.act(request);
  }

  /** The floor is spared, as a near miss would otherwise dig a pit. @param {Vec} cell */
  #isBreakable(cell) {
    return cell[1] >= 0 || this.#isFurniture(cell);
  }

  /** @param {Vec} cell */
  #isFurniture(cell) {
    const block = this.#blockAt(cell);
    const form = formOf(block);
    if (form?.shape === "door" || form?.traits.includes("fence")) return true;
    return Boolean(propOf(block.block, this.#session.scene.looks)) && !["stairs", "snow"].includes(block.block);
  }

  /** @param {Vec} cell */
  #blockAt(cell) {
    return this.#session.scene.blockAt(this.#stage.world ?? "", cell);
  }
}
