// How guests have asked for their species, blocks and items to be drawn and named.

import { sentence, wordsOf } from "viewer/words.js";

/** @typedef {{kind: "spots" | "stripes" | "saddle" | "blaze", colour: string}} Marking */
/** @typedef {Partial<Record<"coat" | "belly" | "face" | "paws" | "accent" | "eyes", string>>} Colours */
/**
 * @typedef {object} SpeciesLook
 * @property {"beast" | "bird" | "biped" | "fish" | "spider" | "grub" | "cube" | "drifter"} [plan]
 * @property {Colours} [colours]
 * @property {Marking[]} [markings]
 * @property {"pointed" | "round" | "floppy" | "long" | "none"} [ears]
 * @property {"thin" | "bushy" | "thick" | "stub" | "none"} [tail]
 * @property {"short" | "medium" | "long"} [legs]
 * @property {("wings" | "horns" | "spines" | "mane")[]} [extras]
 */
/**
 * @typedef {object} ThingLook The look of a block or an item.
 * @property {string} [label]
 * @property {string} [colour]
 * @property {"cube" | "slab" | "ball" | "bowl" | "cushion" | "post" | "stick" | "gem"} [shape]
 */
/**
 * @typedef {object} LooksByName
 * @property {Record<string, SpeciesLook>} [species]
 * @property {Record<string, ThingLook>} [blocks]
 * @property {Record<string, ThingLook>} [items]
 */

/** It never changes, so whatever was drawn with it stays good until a scene has another. */
export class Looks {
  /** @type {Map<string, SpeciesLook>} */
  species = new Map();
  /** @type {Map<string, ThingLook>} */
  #blocks = new Map();
  /** @type {Map<string, ThingLook>} */
  #items = new Map();

  /**
   * These looks, with those of a `petwright:looks` event over them. One that the event lacks is kept, so that what an
   * unloaded guest left behind is still drawn.
   * @param {LooksByName} event
   * @returns {Looks}
   */
  with({ species, blocks, items }) {
    const merged = new Looks();
    merged.species = new Map([...this.species, ...Object.entries(species ?? {})]);
    merged.#blocks = new Map([...this.#blocks, ...Object.entries(blocks ?? {})]);
    merged.#items = new Map([...this.#items, ...Object.entries(items ?? {})]);
    return merged;
  }

  /** An item with no look of its own has that of its block. @param {"block" | "item"} sort @param {string} name */
  of(sort, name) {
    return (sort === "item" ? this.#items.get(name) : undefined) ?? this.#blocks.get(name);
  }

  /** What to call a block or an item, such as `Pet bed`. @param {"block" | "item"} sort @param {string} name */
  labelOf(sort, name) {
    return this.of(sort, name)?.label || sentence(wordsOf(name));
  }

  /** The same, for the middle of a sentence. @param {"block" | "item"} sort @param {string} name */
  wordsFor(sort, name) {
    return this.of(sort, name)?.label || wordsOf(name);
  }
}

export const NO_LOOKS = new Looks();
