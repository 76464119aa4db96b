// What each entity is called at each moment of a run, so that every part of the page calls it the same.

import { nameOf } from "viewer/actors.js";
import { remember } from "viewer/maths.js";
import { lastUpTo } from "viewer/report/time.js";

/** @import { Frame } from "viewer/report/recording.js" */
/** @import { Scene } from "viewer/scene.js" */

export class Names {
  /** Each name that one has had, and the frame from which. @type {Map<string, {frame: number, name: string}[]>} */
  #byId = new Map();
  /** @type {Map<string, Set<string>>} */
  #idsByName = new Map();
  /** The ids of all but items and projectiles. @type {Set<string>} */
  creatures = new Set();

  /** @param {Frame} frame @param {number} index @param {Scene} scene With that frame applied. */
  note({ events }, index, scene) {
    for (const { event, id } of events) {
      const state = event === "state" && scene.entities.get(id);
      if (!state) continue;
      const [name, names] = [nameOf(state, scene.looks), remember(this.#byId, id, () => [])];
      if (names.at(-1)?.name === name) continue;
      names.push({ frame: index, name });
      remember(this.#idsByName, name, () => new Set()).add(id);
      if (!id.startsWith(`${state.kind}#`)) this.creatures.add(id);
    }
  }

  /** Its name, with its id if another entity shares that. @param {string} id @param {number} [frame] */
  at(id, frame) {
    const name = this.#plain(id, frame);
    return (this.#idsByName.get(name)?.size ?? 0) > 1 ? this.withId(id, frame) : name;
  }

  /** For where the scenario's own words are quoted. @param {string} id @param {number} [frame] */
  withId(id, frame) {
    const name = this.#plain(id, frame);
    return name === id ? id : `${name} (${id})`;
  }

  /** The entities that have this id, or ever have this name. @param {string} text In lower case. */
  find(text) {
    const isIt = (/** @type {string} */ word) => word.toLowerCase() === text;
    return [...this.#byId].filter(([id, names]) => isIt(id) || names.some(({ name }) => isIt(name))).map(([id]) => id);
  }

  /** The longer names and ids that have this text in them. @param {string} text In lower case, as they are. */
  containing(text) {
    const all = [...this.#byId.keys(), ...this.#idsByName.keys()].map((word) => word.toLowerCase());
    return all.filter((word) => word !== text && word.includes(text));
  }

  /** @param {unknown} value @returns {value is string} */
  isId(value) {
    return typeof value === "string" && this.#byId.has(value);
  }

  /** Before it appears, it goes by its first name. @param {string} id */
  #plain(id, frame = Infinity) {
    const names = this.#byId.get(id) ?? [];
    return names[Math.max(0, lastUpTo(names, frame, (name) => name.frame))]?.name ?? id;
  }
}
