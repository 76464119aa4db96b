// How much of its cell each of Minecraft's blocks fills, by the table that the host moves pets by.

import { lookUp } from "viewer/maths.js";
import table from "viewer/minecraft-table.js";

/** @import { Block } from "viewer/terrain.js" */
/**
 * @typedef {object} Form
 * @property {"open" | "solid" | "water" | "burning" | "stairs" | "door" | "fence"} shape
 * @property {number} bottom From the floor of its cell.
 * @property {number} top
 * @property {string[]} traits
 */
/** @typedef {{keys: Record<string, string>, forms: Record<string, Partial<Form>>, names: string}} Family */

const FAMILIES = new Map(
  /** @type {Family[]} */ (/** @type {unknown} */ (table.blocks)).flatMap((family) =>
    family.names.split(" ").map((name) => [name, family]),
  ),
);
const INVISIBLE = new Set(["air", "cave_air", "void_air", "light", "structure_void", "moving_piston"]);

/** @param {string} name */
export const isMinecraftBlock = (name) => FAMILIES.has(name);

/** Whether it is air, or as good as air. @param {Block} block */
export const isInvisible = ({ block }) => INVISIBLE.has(block);

/**
 * A door's form is that of a shut one. As in the host, a value that the game doesn't have counts as the default.
 * @param {Block} block @returns {Form | undefined}
 */
export function formOf(block) {
  const family = FAMILIES.get(block.block);
  if (!family) return undefined;
  const { keys, forms } = family;
  const values = Object.entries(keys).map(([key, usual]) => String(block[key] ?? usual).toLowerCase());
  const form = lookUp(forms, values.join(" ")) ?? forms[Object.values(keys).join(" ")];
  return { shape: "solid", bottom: 0, top: 1, traits: [], ...form };
}

/** Whether a body can safely be in its cell. @param {Block} block */
export function isPassable(block) {
  const shape = formOf(block)?.shape;
  return shape === "open" || shape === "water" || (block.open === true && (shape ?? "door") === "door");
}

/** Whether it is half of a door, rather than a gate or a trapdoor. @param {Block} block */
export function isDoor(block) {
  const form = formOf(block);
  return block.block === "door" || (form?.shape === "door" && form.bottom === 0 && form.top === 1);
}
