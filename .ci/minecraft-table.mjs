// Prints host/src/world/terrain/minecraft.json, from one version's folder of the npm package minecraft-data.
//
//   node .ci/minecraft-table.mjs package/minecraft-data/data/pc/26.1

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { argv, stdout } from "node:process";

/** @typedef {{name: string, type: string, values?: string[]}} StateKey */
/** @typedef {{name: string, states: StateKey[], minStateId: number, defaultState: number}} Block */
/** @typedef {Record<string, string>} State */
/** @typedef {{shape: string, bottom?: number, top?: number, traits?: string[]}} Form */

const folder = argv[2];
/** @param {string} file */
const read = (file) => JSON.parse(readFileSync(join(folder, `${file}.json`), "utf8"));
/** @type {Block[]} */
const blocks = read("blocks");
/** @type {{blocks: Record<string, number | number[]>, shapes: Record<number, number[][]>}} */
const collisions = read("blockCollisionShapes");

// The package has only names, states and boxes, so the rest goes by name.
const WOODS = "oak|spruce|birch|jungle|acacia|cherry|dark_oak|pale_oak|mangrove|bamboo|bamboo_mosaic";
const WATER = /^(water|bubble_column|kelp|kelp_plant|seagrass|tall_seagrass)$/;
const BURNING = /^(lava|fire|soul_fire)$/;
const TRAITS = {
  door: /_(door|fence_gate)$/,
  fence: /_fence$/,
  soil: /^(grass_block|(coarse_|rooted_)?dirt|podzol|mycelium|(red_)?sand)$/,
  flammable: new RegExp(
    `^(stripped_)?(${WOODS})_(log|wood|block|planks|mosaic|slab|stairs|fence|fence_gate|roots|shelf)$` +
      "|_(leaves|wool)$|(?<!moss)_carpet$" +
      "|^(hay_block|bookshelf|lectern|dried_kelp_block|scaffolding|vine|bamboo|(short|tall)_(dry_)?grass|(large_)?fern|dead_bush)$",
  ),
  harmful: /^(cactus|magma_block|(soul_)?campfire|sweet_berry_bush|wither_rose|powder_snow|lava_cauldron)$/,
};
/** The names that older builds have for a block. */
const OLD_NAMES = { iron_chain: "chain", dirt_path: "grass_path", oak_sign: "sign", oak_wall_sign: "wall_sign" };

/** In the order of their ids. @param {Block} block */
function statesOf(block) {
  /** @type {State[]} */
  let states = [{}];
  for (const { name, values = ["true", "false"] } of block.states) {
    states = states.flatMap((state) => values.map((value) => ({ ...state, [name]: value })));
  }
  return states;
}

/** A box that only lines one side of its cell, as a ladder does, leaves room to pass. @param {number[]} box */
const isInTheWay = ([west, , north, east, , south]) => west < 0.75 && east > 0.25 && north < 0.75 && south > 0.25;

/** @param {string} name @param {State} state @param {number[][]} boxes @returns {Form} */
function shapeOf(name, state, boxes) {
  if (BURNING.test(name)) return { shape: "burning" };
  if (/_(fence|wall)$/.test(name)) return { shape: "fence", top: 1.5 };
  if (name.endsWith("_stairs")) return { shape: "stairs" };
  const shape = swings(name) ? "door" : "solid";
  if (!swings(name) && !boxes.some(isInTheWay)) {
    return { shape: WATER.test(name) || state.waterlogged === "true" ? "water" : "open" };
  }
  const bottom = Math.max(0, Math.min(...boxes.map((box) => box[1])));
  const top = Math.max(...boxes.map((box) => box[4]));
  return { shape, ...(bottom > 0 && { bottom }), ...(top !== 1 && { top }) };
}

/** @param {string} name */
const swings = (name) => /_(door|trapdoor|fence_gate)$/.test(name);

/** @param {Block} block @param {State} state @param {number} index @returns {Form} */
function formOf({ name }, state, index) {
  const ids = collisions.blocks[name];
  const boxes = collisions.shapes[Array.isArray(ids) ? ids[index] : ids];
  const traits = Object.entries(TRAITS).filter(([trait, names]) => names.test(name) && (trait !== "harmful" || state.lit !== "false"));
  return { ...shapeOf(name, state, boxes), ...(traits.length > 0 && { traits: traits.map(([trait]) => trait) }) };
}

/** A block's form in each state, by only the keys that make a difference to it. @param {Block} block */
function describe(block) {
  const all = statesOf(block);
  const usual = all[block.defaultState - block.minStateId];
  // The host itself opens what swings.
  const cases = all.flatMap((state, index) =>
    swings(block.name) && state.open === "true" ? [] : [{ state, form: JSON.stringify(formOf(block, state, index)) }],
  );
  /** @param {string[]} keys */
  const formsBy = (keys) => new Map(cases.map(({ state, form }) => [keys.map((key) => state[key]).join(" "), form]));
  /** @param {string[]} keys */
  const suffice = (keys, forms = formsBy(keys)) =>
    cases.every(({ state, form }) => forms.get(keys.map((key) => state[key]).join(" ")) === form);
  let keys = Object.keys(usual).sort();
  for (const key of keys) {
    const others = keys.filter((other) => other !== key);
    if (suffice(others)) keys = others;
  }
  const forms = [...formsBy(keys)].map(([values, form]) => `"${values}":${form}`);
  return `"keys":${JSON.stringify(Object.fromEntries(keys.map((key) => [key, usual[key]])))},"forms":{${forms}}`;
}

/** @type {Map<string, string[]>} */
const groups = new Map();
for (const block of blocks) {
  const description = describe(block);
  const oldNames = Object.entries(OLD_NAMES).flatMap(([name, old]) => (name === block.name ? [old] : []));
  groups.set(description, [...(groups.get(description) ?? []), block.name, ...oldNames]);
}

/** @param {string} file @returns {string[]} */
const namesIn = (file) => read(file).map((/** @type {{name: string}} */ entry) => entry.name);
const blockNames = new Set(namesIn("blocks"));
const lines = [...groups].map(([description, names]) => `{${description},"names":"${names.sort().join(" ")}"}`);
stdout.write(`{
"source":"Minecraft ${basename(folder)}, derived by .ci/minecraft-table.mjs from PrismarineJS's minecraft-data (MIT licence)",
"blocks":[
${lines.join(",\n")}
],
"items":"${namesIn("items").filter((name) => !blockNames.has(name)).sort().join(" ")}",
"foods":"${namesIn("foods").filter((name) => !name.endsWith("_bucket")).sort().join(" ")}"
}
`);
