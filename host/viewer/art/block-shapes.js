// Chooses how each of Minecraft's blocks is made. Its form gives its sort and heights, and its name only refines that.

import * as fittings from "viewer/art/fittings.js";
import * as joinery from "viewer/art/joinery.js";
import * as lamps from "viewer/art/lamps.js";
import * as plants from "viewer/art/plants.js";

/** @import { Maker } from "viewer/art/boxes.js" */
/** @import { Form } from "viewer/block-forms.js" */
/**
 * @typedef {object} BlockShape
 * @property {Maker} make
 * @property {boolean} [isWall] Whether it makes walls and roofs, as the cutaway sees them.
 * @property {boolean} [isJoined] Whether fences and panes reach for it.
 */

/** What is walked through. Anything else of that sort is a plant. @type {[RegExp, Maker][]} */
const OPEN = [
  [/torch$/, lamps.torch],
  [/sign$/, fittings.sign],
  [/banner$/, fittings.banner],
  [/^ladder$/, joinery.ladder],
  [/button$|^lever$|hook$/, fittings.button],
  [/rail$/, fittings.rail],
  [/^nether_portal$/, fittings.portal],
  [/plate$|carpet$|^cake$|^end_|_bud$/, fittings.mat(14)],
  [/^powder_snow$/, fittings.mat(16)],
  [/^vine$|lichen$|vein$|clump$/, plants.vine],
  [/wire$|petals$|litter$|^wildflowers$|^frogspawn$/, plants.litter],
];

/** What is in the way, but is narrower than its cell or has parts. @type {[RegExp, Maker][]} */
const SOLID = [
  [/_bed$/, fittings.bed],
  [/chest$/, fittings.chest],
  [/sign$/, fittings.sign],
  [/_shelf$/, fittings.shelf],
  [/chain$|_rod$/, fittings.rod],
  [/anvil$|^lectern$|^brewing_stand$/, fittings.pedestal],
  [/cauldron$|^composter$|^hopper$/, fittings.tub],
  [/^scaffolding$/, fittings.scaffolding],
  [/(?<!sea_|jack_o_)lantern$/, lamps.lantern],
  [/candle$|^sea_pickle$/, lamps.candles],
  [/campfire$/, lamps.campfire],
  [/^potted_|^flower_pot$/, plants.pot],
  [/^bamboo$/, fittings.ofWidth(3)],
  [/(?<!piston)_head$|skull$|_bud$|cluster$|^(bell|cocoa|conduit|heavy_core|pointed_dripstone)$/, fittings.ofWidth(8)],
  [/egg$|statue$|^(grindstone|chorus_plant|dried_ghast|pitcher_crop)$/, fittings.ofWidth(10)],
  [/cake$|^(cactus|lily_pad|decorated_pot)$/, fittings.ofWidth(14)],
];

/** @param {[RegExp, Maker][]} table @param {string} name */
const makerIn = (table, name) => table.find(([words]) => words.test(name))?.[1];

/** A cube or a liquid has none. @param {string} name @param {Form} form @returns {BlockShape | undefined} */
export function blockShapeOf(name, { shape, bottom, top, traits }) {
  switch (shape) {
    case "open":
      return { make: makerIn(OPEN, name) ?? plants.plant };
    case "stairs":
      return { make: joinery.stairs, isWall: true };
    case "fence":
      return traits.includes("fence")
        ? { make: joinery.fence, isJoined: true }
        : { make: joinery.wall, isWall: true, isJoined: true };
    case "door":
      if (top > 1) return { make: joinery.gate, isJoined: true };
      return top - bottom === 1 ? { make: joinery.door, isWall: true } : { make: joinery.trapdoor };
    case "solid": {
      if (name.endsWith("_pane")) return { make: joinery.pane, isWall: true, isJoined: true };
      if (name.endsWith("_bars")) return { make: joinery.bars, isWall: true, isJoined: true };
      const make = makerIn(SOLID, name);
      if (make) return { make };
      return bottom === 0 && top >= 1 ? undefined : { make: fittings.ofWidth(16), isWall: top - bottom >= 0.5 };
    }
    default:
      return undefined;
  }
}
