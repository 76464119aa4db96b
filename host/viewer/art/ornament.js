// Puts a small model where a box would be.

import { column } from "viewer/art/boxes.js";
import { paintOf } from "viewer/art/materials.js";

/** @import { Box } from "viewer/art/boxes.js" */
/** @import { Model } from "viewer/art/model.js" */

/**
 * @param {string} key Those that look alike have the same.
 * @param {number[]} size Its width, bottom and top in sixteenths, for clicks.
 * @param {(m: Model) => void} build @param {string} [light] The colour that it shines.
 * @returns {Box}
 */
export const ornament = (key, [width, bottom, top], build, light) => ({
  ...column(paintOf("#000000", light), width, bottom, top),
  ornament: { key, build },
});
