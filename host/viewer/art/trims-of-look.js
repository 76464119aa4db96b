// The trims that a look's markings, ears and extras ask for. They fit any body plan.

import { darker } from "viewer/art/colour.js";
import { all, blaze, ears, horns, patch, ridge, ruff, saddle, spots, stripes, wings } from "viewer/art/trims.js";

/** @import { Trim } from "viewer/art/trims.js" */
/** @import { Marking, SpeciesLook } from "viewer/looks.js" */
/**
 * @typedef {object} Build How trims sit on a body of some shape.
 * @property {Record<Exclude<Marking["kind"], "blaze">, (colour: string, index: number) => Trim>} markings
 * @property {number[]} spines
 * @property {number[]} wingRoot
 * @property {number} wingSpan
 */

const IVORY = "#efe2c4";
const SQUARE_SPOTS = [[-0.7, 0.7], [0.6, 0.75], [0.75, -0.3], [-0.6, -0.65], [0.25, -0.75]];

/** Each later marking has fewer spots, so that it leaves some of an earlier one's to see. */
const roundSpots = (/** @type {string} */ colour, /** @type {number} */ index) => spots(colour, 13 - index * 3, 0.2);

/** @type {Record<"level" | "upright" | "square", Build>} */
const BUILDS = {
  level: {
    markings: { spots: roundSpots, stripes, saddle },
    spines: [-0.2, 0.25, 0.7, 1.1],
    wingRoot: [0.55, 0.85, 0.15],
    wingSpan: 2.5,
  },
  upright: {
    markings: {
      spots: roundSpots,
      stripes: (colour) => (_m, _pose, mark) => {
        for (const v of [-0.4, 0, 0.4]) for (const u of [0.7, -0.7, 2.4, -2.4]) mark(u, v, [0.6, 0.08], colour);
      },
      saddle: (colour) => all(...[1.3, -1.3, Math.PI].map((u) => patch(u, 0.55, [1, 0.6], colour))),
    },
    spines: [1, 1.45, 1.9],
    wingRoot: [0.35, 0.45, -0.9],
    wingSpan: 2.6,
  },
  square: {
    markings: {
      spots: (colour, index) => all(...SQUARE_SPOTS.slice(index).map(([u, v]) => patch(u, v, 0.13, colour))),
      stripes: (colour) => all(...[-0.7, 0.5, 0.8].map((v) => patch(0, v, [1, 0.07], colour))),
      saddle: (colour) => patch(0, 0.75, [1, 0.25], colour),
    },
    spines: [-0.5, 0, 0.5],
    wingRoot: [1, 0.5, -0.3],
    wingSpan: 1.7,
  },
};

/** @param {SpeciesLook} look @param {string} coat @param {keyof typeof BUILDS} shape */
export function bodyTrim({ colours, markings = [], extras = [] }, coat, shape) {
  const [build, accent] = [BUILDS[shape], colours?.accent ?? darker(coat, 0.3)];
  return all(
    ...markings.map(({ kind, colour }, index) => kind !== "blaze" && build.markings[kind](colour, index)),
    extras.includes("spines") && ridge(accent, build.spines),
    extras.includes("wings") && wings(accent, coat, build.wingRoot, build.wingSpan),
  );
}

/** @param {SpeciesLook} look @param {string} coat @param {boolean} [isSquare] @returns {Trim} */
export function headTrim({ colours, markings = [], ears: sort = "none", extras = [] }, coat, isSquare = false) {
  const accent = colours?.accent;
  const trim = all(
    ...markings.map(({ kind, colour }) => kind === "blaze" && blaze(colour)),
    sort !== "none" && ears(sort, accent ?? darker(coat, 0.1)),
    extras.includes("horns") && horns([0.4, 0.8, -0.05], [0.6, 1.6, -0.55], 0.2, accent ?? IVORY),
    extras.includes("mane") && ruff(accent ?? darker(coat, 0.3)),
  );
  // A cube's corners stand out further than a ball does.
  return (m, pose, mark) => m.within({ scale: isSquare ? 1.25 : 1 }, () => trim(m, pose, mark));
}
