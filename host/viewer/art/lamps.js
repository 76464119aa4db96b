// Torches, lanterns, candles and campfires.

import { box, facingOf, heightsOf, turned } from "viewer/art/boxes.js";
import { darker, lighter, WOOD } from "viewer/art/colour.js";
import { ornament } from "viewer/art/ornament.js";
import { countOf, spiral } from "viewer/maths.js";

/** @import { Maker } from "viewer/art/boxes.js" */
/** @import { Model } from "viewer/art/model.js" */
/** @import { Vec } from "viewer/maths.js" */

const IRON = "#4d4b57";
const FLAMES = Object.entries({ soul: "#6fdce8", redstone: "#f0483a", copper: "#8fe08a" });

/** @param {string} name */
const flameOf = (name) => FLAMES.find(([word]) => name.includes(word))?.[1] ?? "#ffb13c";

/** @param {Model} m @param {Vec} at @param {number} size @param {string} colour */
function flame(m, [x, y, z], size, colour) {
  m.rod([x, y, z], [x, y + size * 2.4, z], size, colour, size * 0.1);
  m.rod([x, y, z], [x, y + size, z], size * 0.55, lighter(colour, 0.65), size * 0.1);
}

/** @type {Maker} */
export function torch({ block }) {
  const [colour, isOnWall, quarters] = [flameOf(block.block), block.block.includes("wall"), facingOf(block)];
  const lean = isOnWall ? 0.13 : 0;
  /** @param {Model} m */
  const build = (m) =>
    m.within({ yaw: (-quarters * Math.PI) / 2 }, () =>
      m.stacked(() => {
        m.rod([0, 0.04, lean], [0, 0.52, -lean], 0.05, darker(WOOD, 0.1));
        flame(m, [0, 0.58, -lean], 0.09, colour);
      }),
    );
  const upright = ornament(`torch ${colour} ${lean} ${quarters}`, [5, 0, 12], build, colour);
  if (!isOnWall) return [upright];
  return turned(quarters, [{ ...upright, ...box(upright.material, [5.5, 3, 11], [10.5, 15, 16]) }]);
}

/** @type {Maker} */
export function lantern({ block, form }) {
  const [colour, height] = [flameOf(block.block), form.top - form.bottom];
  /** @param {Model} m */
  const build = (m) =>
    m.stacked(() => {
      m.box([0, 0.025, 0], [0.19, 0.025, 0.19], IRON);
      m.box([0, 0.21, 0], [0.16, 0.16, 0.16], lighter(colour, 0.45));
      m.box([0, 0.4, 0], [0.19, 0.03, 0.19], IRON);
      m.box([0, (0.43 + height) / 2, 0], [0.1, (height - 0.43) / 2, 0.1], IRON);
      if (form.bottom > 0) m.rod([0, height, 0], [0, 1 - form.bottom, 0], 0.025, IRON);
    });
  return [ornament(`lantern ${colour} ${form.bottom}`, [6, ...heightsOf(form)], build, colour)];
}

/** @type {Maker} */
export function candles({ block, form, material: { colour } }) {
  const [count, isLit] = [countOf(block.candles ?? block.pickles, 4) || 1, block.lit === true];
  /** @param {Model} m */
  const build = (m) => {
    for (const [x, z] of spiral(count, 0.13)) {
      m.drum([x, 0, z], 0.065, form.top, colour);
      if (isLit) flame(m, [x, form.top + 0.06, z], 0.04, flameOf(""));
    }
  };
  const light = isLit ? flameOf("") : undefined;
  return [ornament(`candles ${colour} ${count} ${isLit}`, [6, ...heightsOf(form)], build, light)];
}

/** @type {Maker} */
export function campfire({ block, form }) {
  const light = form.traits.includes("harmful") ? flameOf(block.block) : undefined;
  /** @param {Model} m */
  const build = (m) =>
    m.stacked(() => {
      for (const x of [-0.27, 0.27]) m.box([x, 0.11, 0], [0.11, 0.11, 0.48], darker(WOOD, 0.4));
      for (const z of [-0.27, 0.27]) m.box([0, form.top - 0.11, z], [0.48, 0.11, 0.11], darker(WOOD, 0.3));
      if (light) flame(m, [0, form.top + 0.05, 0], 0.2, light);
    });
  return [ornament(`campfire ${light}`, [16, ...heightsOf(form)], build, light)];
}
