import { between, noiseOf, remember } from "viewer/maths.js";

/** The colour of outlines and eyes. Every colour in the art is written as #rrggbb, so that it can be mixed. */
export const INK = "#3a2b33";
export const WHITE = "#fffaf0";
export const WOOD = "#c4915a";

/** @type {Map<string, string>} */
const mixed = new Map();

const channelsOf = (/** @type {string} */ colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** @param {number[]} channels Red, green and blue, from 0 to 255. */
export const hex = (channels) => `#${channels.map((part) => Math.round(part).toString(16).padStart(2, "0")).join("")}`;

/** @param {string} from @param {string} to @param {number} share */
export const mix = (from, to, share) =>
  remember(mixed, from + to + share, () => hex(between(channelsOf(from), channelsOf(to), share)), 4000);

/** Shadows lean to purple, and lights to cream. @param {string} colour */
export const darker = (colour, share = 0.2) => mix(colour, "#3b2444", share);

/** @param {string} colour */
export const lighter = (colour, share = 0.2) => mix(colour, "#fffbea", share);

/** @param {string} colour @param {number} alpha */
export const faded = (colour, alpha) => `rgb(${channelsOf(colour).join(" ")} / ${alpha})`;

/** A soft colour of its own for a name that the art doesn't know. @param {string} name */
export function colourOf(name) {
  const hue = noiseOf(name) * 2 * Math.PI;
  return hex([0, 2.1, 4.2].map((offset) => 172 + 58 * Math.cos(hue - offset)));
}

/** @type {Record<string, string>} */
const DYES = {
  light_blue: "#7cc4ea", light_gray: "#bfc0bd", white: "#f4f1e8", orange: "#f09a3e", magenta: "#cf6cc4",
  yellow: "#f5d44f", lime: "#9ed450", pink: "#f4a6bd", gray: "#74787f", cyan: "#3ea9ac", purple: "#9362c4",
  blue: "#4f6fd0", brown: "#8b5e3c", green: "#5d8f3e", red: "#d9534a", black: "#3d3942",
};

/** The colour that a name such as `red_wool` or `lime_dye` starts with. @param {string} name */
export const dyeOf = (name) => Object.entries(DYES).find(([dye]) => name.startsWith(`${dye}_`))?.[1];
