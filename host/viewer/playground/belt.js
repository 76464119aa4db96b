// The tool belt: a bare hand, items to use and throw, furniture to place, and a way to break it.

import { el } from "viewer/dom.js";
import { icon } from "viewer/icons.js";
import { MATERIALS } from "viewer/playground/building.js";
import { glyph } from "viewer/playground/glyphs.js";
import { byId, showShelves, tile } from "viewer/playground/widgets.js";
import { sentence } from "viewer/words.js";

/** @import { Looks } from "viewer/looks.js" */
/** @import { Session } from "viewer/playground/session.js" */
/** @typedef {{sort: "hand" | "item" | "block" | "break", name: string}} Tool */

/** @type {Tool[]} */
const [HAND, BREAK] = [{ sort: "hand", name: "hand" }, { sort: "break", name: "break" }];
/** What the belt starts with, of the things that this world has. */
const FAVOURITES = ["meat", "water_bucket", "lead", "ash", "stick", "pet_bed"];
const SLOTS = 9;
const CAPTIONS = {
  hand: "Click the floor to walk, or use W A S D. Click a pet to pat it, and hold to stroke.",
  item: "Click a pet or some furniture to use it. Right-click to throw it. Shift-click to use it on the floor.",
  block: "Click to place it. Right-click to break something.",
  break: "Click some furniture or a wall to break it.",
};

/** @param {Tool} tool @returns {(other: Tool) => boolean} */
const isSameAs = (tool) => (other) => other.sort === tool.sort && other.name === tool.name;

/** @param {Tool} tool @param {number} size @param {Looks} looks */
function pictureOf({ sort, name }, size, looks) {
  return sort === "item" || sort === "block" ? icon(sort, name, size, looks) : glyph(sort, size);
}

/** @param {Tool} tool @param {Looks} looks */
function labelOf({ sort, name }, looks) {
  return sort === "item" || sort === "block" ? looks.labelOf(sort, name) : sentence(name);
}

export class Belt {
  tool = HAND;
  #session;
  /** @type {Tool[]} */
  #slots = [];
  /** Those that the belt was drawn with. @type {Looks | undefined} */
  #looks;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    session.on("frame", ({ isFirst }) => {
      if (session.scene.looks !== this.#looks) this.#draw();
      if (!isFirst) return;
      const wares = [HAND, BREAK, ...this.#items(), ...this.#blocks()];
      const favourites = FAVOURITES.flatMap((name) => wares.find((tool) => tool.name === name) ?? []);
      /** @type {{slots: Tool[], tool: Tool}} */
      const { slots, tool } = session.recall("belt") ?? { slots: [HAND, ...favourites, BREAK], tool: HAND };
      this.#slots = slots.filter((slot) => wares.some(isSameAs(slot)));
      this.#take(this.#slots.find(isSameAs(tool)) ?? HAND);
    });
  }

  /** @param {number} index */
  takeSlot(index) {
    if (index in this.#slots) this.#take(this.#slots[index]);
  }

  /** Items never run out here: one that was used up is replaced. */
  refill() {
    if (this.#session.me?.holding !== this.#item) this.#session.hold(this.#item);
  }

  showEverything() {
    const { looks } = this.#session.scene;
    /** @param {Tool} tool */
    const ware = (tool) => ({
      label: labelOf(tool, looks),
      picture: () => pictureOf(tool, 44, looks),
      choose: () => this.#take(tool),
    });
    const isMaterial = (/** @type {Tool} */ { name }) => MATERIALS.includes(name);
    showShelves("Items and furniture", [
      ["Furniture", this.#blocks().filter((tool) => !isMaterial(tool)).map(ware)],
      ["Items", this.#items().map(ware)],
      ["Blocks", this.#blocks().filter(isMaterial).map(ware)],
    ]);
  }

  get #item() {
    return this.tool.sort === "item" ? this.tool.name : undefined;
  }

  /** @returns {Tool[]} */
  #items() {
    return this.#session.status.items.map((name) => ({ sort: "item", name }));
  }

  /** @returns {Tool[]} */
  #blocks() {
    const names = [...new Set(this.#session.status.blocks)].filter((name) => name !== "air");
    return names.map((name) => ({ sort: "block", name }));
  }

  /** One that isn't on the belt goes in its last slot. @param {Tool} tool */
  #take(tool) {
    const known = this.#slots.find(isSameAs(tool));
    if (!known) this.#slots = [...this.#slots.slice(0, SLOTS - 1), tool];
    this.tool = known ?? tool;
    this.#session.hold(this.#item);
    this.#session.keep("belt", { slots: this.#slots, tool: this.tool });
    this.#draw();
  }

  #draw() {
    const looks = (this.#looks = this.#session.scene.looks);
    const tiles = this.#slots.map((slot, index) => {
      const props = { "aria-pressed": slot === this.tool, "onclick": () => this.#take(slot) };
      const button = tile(pictureOf(slot, 36, looks), labelOf(slot, looks), props);
      button.append(el("kbd", null, index + 1));
      return button;
    });
    const more = tile(glyph("more", 36), "More", { onclick: () => this.showEverything() });
    more.append(el("kbd", null, "E"));
    byId("tools").replaceChildren(...tiles, more);
    byId("caption").textContent = CAPTIONS[this.tool.sort];
  }
}
