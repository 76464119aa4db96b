// The tool belt: a bare hand, items to use and throw, furniture to place, and a way to break it.

import { wordsOf } from "viewer/actors.js";
import { el } from "viewer/dom.js";
import { icon } from "viewer/icons.js";
import { glyph } from "viewer/playground/glyphs.js";
import { byId, sentence, showShelves, tile } from "viewer/playground/widgets.js";

/** @import { Session } from "viewer/playground/session.js" */
/** @typedef {{sort: "hand" | "item" | "block" | "break", name: string}} Tool */

/** @type {Tool[]} */
const [HAND, BREAK] = [{ sort: "hand", name: "hand" }, { sort: "break", name: "break" }];
/** What the belt starts with, of the things that this world has. */
const FAVOURITES = ["meat", "water_bucket", "lead", "ash", "stick", "pet_bed"];
/** The world's own blocks. Whatever else is declared is a guest's furniture. */
const MATERIALS = "stone planks glass door fence stairs bed grass dirt sand leaves snow water lava fire".split(" ");
const SLOTS = 9;
const CAPTIONS = {
  hand: "Click the floor to walk, or use W A S D. Click a pet to pat it, and hold to stroke.",
  item: "Click a pet or some furniture to use it. Right-click to throw it. Shift-click to use it on the floor.",
  block: "Click to place it. Right-click to break something.",
  break: "Click some furniture or a wall to break it.",
};

/** @param {Tool} tool @param {number} size */
function pictureOf({ sort, name }, size) {
  return sort === "item" || sort === "block" ? icon(name, size, sort) : glyph(sort, size);
}

export class Belt {
  tool = HAND;
  #session;
  /** @type {Tool[]} */
  #slots = [];

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    session.on("frame", ({ isFirst }) => {
      if (!isFirst) return;
      const wares = [...this.#items(), ...this.#blocks()];
      this.#slots = [HAND, ...FAVOURITES.flatMap((name) => wares.find((tool) => tool.name === name) ?? []), BREAK];
      this.#take(HAND);
    });
  }

  /** @param {number} index */
  takeSlot(index) {
    if (index in this.#slots) this.#take(this.#slots[index]);
  }

  /** Items never run out here: one that was used up is replaced. */
  refill() {
    if (this.#session.me?.holding !== this.#item) this.#session.act({ do: "hold", item: this.#item });
  }

  showEverything() {
    /** @param {Tool} tool */
    const ware = (tool) => ({
      label: sentence(wordsOf(tool.name)),
      picture: () => pictureOf(tool, 44),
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
    const known = this.#slots.find(({ sort, name }) => sort === tool.sort && name === tool.name);
    if (!known) this.#slots = [...this.#slots.slice(0, SLOTS - 1), tool];
    this.tool = known ?? tool;
    this.#session.act({ do: "hold", item: this.#item });

    const tiles = this.#slots.map((slot, index) => {
      const props = { "aria-pressed": slot === this.tool, "onclick": () => this.#take(slot) };
      const button = tile(pictureOf(slot, 36), sentence(wordsOf(slot.name)), props);
      button.append(el("kbd", null, index + 1));
      return button;
    });
    const more = tile(glyph("more", 36), "More", { onclick: () => this.showEverything() });
    more.append(el("kbd", null, "E"));
    byId("tools").replaceChildren(...tiles, more);
    byId("caption").textContent = CAPTIONS[this.tool.sort];
  }
}
