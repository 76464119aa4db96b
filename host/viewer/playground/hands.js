// What a click on the world does, which depends on the tool in hand.

import { nameIn } from "viewer/account.js";
import { formOf } from "viewer/block-forms.js";
import { add } from "viewer/maths.js";
import { Building } from "viewer/playground/building.js";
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
const NOTHING_THERE = "There is nothing there.";

export class Hands {
  #session;
  #stage;
  #legs;
  #belt;
  #building;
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
    this.#building = new Building(session);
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
    const [{ sort, name }, building] = [this.#belt.tool, this.#building];
    if (sort === "block") return free && !building.whyNotPlace(name, free) ? free : undefined;
    return block && (sort === "break" ? building.isBreakable(block) : building.isFurniture(block)) ? block : undefined;
  }

  /** @param {Hit} hit @param {MouseEvent} event */
  #click(hit, { button, shiftKey }) {
    const { sort } = this.#belt.tool;
    const isRight = button === RIGHT_BUTTON;
    if (sort === "item" && isRight) return this.#legs.checkCanAct() && this.#throw(hit.point);
    const isBuilding = sort === "block" || sort === "break";
    const entity = isBuilding ? hit.entity : (hit.tagged ?? hit.entity);
    if (entity !== undefined) {
      this.#stage.selected = entity;
      if (isRight) return;
    }
    if (isBuilding) return this.#build(hit, sort === "break" || isRight);
    if (!this.#legs.checkCanAct()) return;
    if (entity !== undefined) return this.#touch(entity);
    if (!hit.block) return this.#session.announce(NOTHING_THERE);
    if (shiftKey || this.#building.isFurniture(hit.block)) return this.#useBlock(hit.block);
    return this.#walkOnto(hit.block, hit);
  }

  /** @param {Vec} block @param {Hit} hit */
  #walkOnto(block, { free, point }) {
    this.#stage.follow = this.#session.you;
    if (formOf(this.#building.blockAt(block))?.shape === "open") return this.#legs.walkTo(add(block, [0.5, 0, 0.5]));
    return this.#legs.walkTo(free && free[1] === block[1] ? add(free, [0.5, 0, 0.5]) : point);
  }

  /** @param {Hit} hit @param {boolean} isBreaking */
  #build({ entity, block, free }, isBreaking) {
    const session = this.#session;
    if (entity !== undefined) return session.announce(`${nameIn(session.scene, entity)} is in the way.`);
    if (!block) return session.announce(NOTHING_THERE);
    return isBreaking ? this.#building.break(block) : this.#building.place(this.#belt.tool.name, free);
  }

  /** @param {string} id */
  async #touch(id) {
    if (!(await this.#goTo(id))) return;
    if (this.#session.scene.entities.get(id)?.kind !== "item") return this.#use(id);
    const isPickedUp = await this.#session.act({ do: "pick-up", target: id });
    if (isPickedUp === false) this.#session.announce("A guest won't let you pick that up.");
  }

  /** @param {string} id */
  async #hold(id) {
    const press = this.#press;
    this.#wasHold = true;
    if (!press || !this.#legs.checkCanAct() || !(await this.#goTo(id))) return;
    // If the button came up on the way there, it was only a slow click.
    if (press !== this.#press) return this.#touch(id);
    press.held = id;
    await this.#use(id, true);
  }

  #release() {
    clearTimeout(this.#press?.timer);
    if (this.#press?.held !== undefined) this.#session.manages({ do: "use", hold: false });
    this.#press = null;
  }

  /** @param {string} id */
  async #goTo(id) {
    this.#stage.selected = id;
    return this.#legs.approach(() => this.#session.scene.entities.get(id)?.at);
  }

  /** @param {Vec} cell */
  async #useBlock(cell) {
    const [x, y, z] = cell;
    const beside = () => [x + 0.5, Math.min(y + 1, Math.max(y - 1, this.#session.me?.at[1] ?? y)), z + 0.5];
    if (await this.#legs.approach(beside)) await this.#use(cell);
  }

  /** @param {string | Vec} on @param {true} [hold] */
  #use(on, hold) {
    this.#belt.refill();
    return this.#session.use(on, hold);
  }

  /** @param {Vec} point */
  #throw(point) {
    this.#belt.refill();
    return this.#session.act({ do: "throw", to: tidy(point) });
  }
}
