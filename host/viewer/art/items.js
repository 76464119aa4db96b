import { colourOf } from "viewer/art/colour.js";

/** @import { Model } from "viewer/art/model.js" */

/** @param {string} name */
export const isItem = (name) => name === "bone";

/** @param {Model} m @param {string} name */
export function buildItem(m, name) {
  m.ball([0, 0.3, 0], 0.3, colourOf(name));
}
