// Keeps painted models, so that furniture and crowds are copied to the stage instead of painted on each frame.

import { spriteOf } from "viewer/art/paint.js";

/** @import { Model } from "viewer/art/model.js" */
/** @import { Finish } from "viewer/art/paint.js" */
/** @typedef {ReturnType<typeof spriteOf>} Sprite */
/** @typedef {{key: string, build: () => Model}} Stock A model, and a name that only its likes share. */

/** All are forgotten once they cover this many pixels. */
const MOST_PIXELS = 24e6;
/** A giant's sprite is painted at no more than this many pixels to a unit, and stretched. */
const LARGEST_UNIT = 300;
/** The milliseconds of a frame that may go on new sprites, when old ones could stand in. */
const BUDGET = 4;

export class Sprites {
  /** Whether an old sprite has stood in during this frame. */
  isBehind = false;
  /** @type {Map<string, Sprite>} */
  #painted = new Map();
  #pixels = 0;
  #spent = 0;
  /** What each wearer had in this frame. @type {Map<string, Sprite>} */
  #worn = new Map();
  /** @type {Map<string, Sprite>} */
  #wornBefore = new Map();

  beginFrame() {
    [this.#wornBefore, this.#worn, this.#spent, this.isBehind] = [this.#worn, new Map(), 0, false];
    if (this.#pixels < MOST_PIXELS) return;
    this.#painted.clear();
    this.#pixels = 0;
  }

  /** @param {string} wearer @param {Stock} stock @param {number} unit @param {number} density @param {Finish} finish */
  get(wearer, { key, build }, unit, density, finish) {
    const name = `${unit} ${density} ${finish.halo} ${key}`;
    let sprite = this.#painted.get(name);
    if (!sprite && this.#spent > BUDGET) {
      sprite = this.#wornBefore.get(wearer);
      this.isBehind ||= sprite !== undefined;
    }
    if (!sprite) {
      const start = performance.now();
      sprite = spriteOf(build(), Math.min(unit, LARGEST_UNIT), density, finish);
      this.#painted.set(name, sprite);
      this.#pixels += sprite.canvas.width * sprite.canvas.height;
      this.#spent += performance.now() - start;
    }
    this.#worn.set(wearer, sprite);
    return sprite;
  }
}
