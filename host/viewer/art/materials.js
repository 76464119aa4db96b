// What plain blocks are made of.

import { colourOf, dyeOf } from "viewer/art/colour.js";
import { minecraftSurface } from "viewer/art/minecraft-materials.js";
import { isMinecraftBlock } from "viewer/block-forms.js";
import { lookUp, remember } from "viewer/maths.js";

/** @import { Looks } from "viewer/looks.js" */
/**
 * @typedef {object} Material
 * @property {string} name No two materials have the same.
 * @property {string} colour
 * @property {"plain" | "specks" | "masonry" | "bricks" | "cobbles" | "boards" | "bark" | "foliage" | "ripples" | "pane"
 *   | "weave" | "lawn" | "books" | "panel" | "lattice" | "writing"} grain
 * @property {string} [side] The colour of its sides, if that differs.
 * @property {"east" | "south"} [end] The face that looks as its top would, if it lies on its side.
 * @property {number} [alpha] For what can be seen through.
 * @property {boolean} [isLoose] Whether it makes neither a wall nor a roof.
 * @property {string} [light] The colour that it shines.
 */

/** @type {Record<string, Omit<Material, "name">>} */
const MATERIALS = {
  grass: { colour: "#9bcb72", side: "#a97c55", grain: "lawn" },
  moss: { colour: "#7aa758", grain: "foliage" },
  dirt: { colour: "#b1855c", grain: "specks" },
  farmland: { colour: "#8a6244", grain: "bark" },
  mud: { colour: "#7a6558", grain: "specks" },
  sand: { colour: "#eedca8", grain: "specks" },
  gravel: { colour: "#b3aca6", grain: "specks" },
  stone: { colour: "#e6dac4", grain: "masonry" },
  cobblestone: { colour: "#b4b0ab", grain: "masonry" },
  bedrock: { colour: "#6a676e", grain: "specks" },
  obsidian: { colour: "#43365a", grain: "specks" },
  netherrack: { colour: "#9c4f4b", grain: "specks" },
  brick: { colour: "#cf8368", grain: "masonry" },
  bricks: { colour: "#cf8368", grain: "masonry" },
  planks: { colour: "#e2b67e", grain: "boards" },
  wood: { colour: "#b98756", grain: "bark" },
  log: { colour: "#d9b382", side: "#96704a", grain: "bark" },
  leaves: { colour: "#6cb060", grain: "foliage", isLoose: true },
  hay: { colour: "#ebc85e", grain: "bark" },
  wool: { colour: "#f4efe4", grain: "weave" },
  carpet: { colour: "#d9837a", grain: "weave" },
  snow: { colour: "#f5f8fb", grain: "specks" },
  ice: { colour: "#b5dff2", grain: "pane", alpha: 0.85 },
  glass: { colour: "#cfeaf2", grain: "pane", alpha: 0.5 },
  water: { colour: "#58b2e2", grain: "ripples", alpha: 0.78, isLoose: true },
  lava: { colour: "#f5802e", grain: "ripples", isLoose: true, light: "#ff8a30" },
  glowstone: { colour: "#f8d878", grain: "specks", light: "#ffd88a" },
};

/** @type {Map<string, Material>} */
const known = new Map();

/**
 * The entry for a name, or else for the last of its words that has one: `oak_planks` are planks.
 * @template T @param {Record<string, T>} table @param {string} name
 */
export const lookUpByWord = (table, name) =>
  lookUp(table, name) ?? name.split(/[_:]/).map((word) => lookUp(table, word)).findLast(Boolean);

/** @param {string} name */
export const isMaterial = (name) => lookUpByWord(MATERIALS, name) !== undefined;

/** @param {string} name @param {Looks} [looks] @returns {Material} */
export function materialOf(name, looks) {
  const colour = looks?.of("block", name)?.colour;
  const key = colour ? `${name} ${colour}` : name;
  return remember(known, key, () => {
    const surface = isMinecraftBlock(name) && !lookUp(MATERIALS, name) && minecraftSurface(name);
    if (surface) return { ...surface, name: key, colour: colour ?? surface.colour };
    const material = lookUpByWord(MATERIALS, name) ?? { colour: colourOf(name), grain: "weave" };
    return { ...material, name: key, colour: colour ?? dyeOf(name) ?? material.colour };
  });
}

/** A flat colour. @param {string} colour @param {string} [light] @returns {Material} */
export const paintOf = (colour, light) => ({ name: `paint ${colour} ${light}`, colour, light, grain: "plain" });

/** @param {Material} material @param {Material["grain"]} grain @returns {Material} */
export const regrained = (material, grain) => ({ ...material, name: `${material.name} ${grain}`, grain });

/** A log or a pillar, as its `axis` has it lie. @param {Material} material @param {unknown} axis @returns {Material} */
export function laidAlong(material, axis) {
  if (axis !== "x" && axis !== "z") return material;
  return { ...material, name: `${material.name} ${axis}`, end: axis === "x" ? "east" : "south" };
}
