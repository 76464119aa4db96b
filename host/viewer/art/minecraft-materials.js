// The colour and grain of Minecraft's blocks, by the words in their names.

import { darker, dyeOf, lighter, mix } from "viewer/art/colour.js";

/** @import { Material } from "viewer/art/materials.js" */
/** @typedef {Omit<Material, "name">} Surface */

/** Each tree's planks, bark and leaves. Longer names come before those that they hold. */
const TREES = Object.entries({
  dark_oak: ["#6b4a2f", "#4a3725", "#4f9147"],
  pale_oak: ["#eadfd8", "#77706b", "#a3ae9b"],
  oak: ["#cfa568", "#84653f", "#6cb060"],
  spruce: ["#8d6740", "#54402b", "#4f8563"],
  birch: ["#e6d5a0", "#e4e2d8", "#8db765"],
  jungle: ["#c08d68", "#6e5a2e", "#56ad46"],
  acacia: ["#c9703f", "#7d766c", "#86a947"],
  cherry: ["#ebbdb5", "#50323f", "#f3b3d0"],
  mangrove: ["#94463f", "#66503a", "#5f9e45"],
  bamboo: ["#dcc562", "#8fa63f", "#6cb060"],
  crimson: ["#86445f", "#74303a", "#a3302f"],
  warped: ["#3c8882", "#4a4a6b", "#2a9590"],
});

/** The first that matches counts. @type {[RegExp, string, Material["grain"], Partial<Surface>?][]} */
const SURFACES = [
  [/^grass_block/, "#9bcb72", "lawn", { side: "#a97c55" }],
  [/^podzol/, "#85613a", "lawn", { side: "#a97c55" }],
  [/^mycelium/, "#8f7f8b", "lawn", { side: "#a97c55" }],
  [/^crimson_nylium/, "#a8383a", "lawn", { side: "#9c4f4b" }],
  [/^warped_nylium/, "#3a8f80", "lawn", { side: "#9c4f4b" }],
  [/_path$/, "#c8a968", "lawn", { side: "#a97c55" }],
  [/dirt/, "#a47c58", "specks"],
  [/^soul_s/, "#6b5443", "specks"],
  [/mud_brick|packed_mud/, "#a5856a", "masonry"],
  [/^pale_.*moss/, "#9ba595", "foliage"],
  [/^moss_/, "#7aa758", "foliage"],
  [/azalea/, "#77a84e", "foliage", { isLoose: true }],
  [/^tinted_glass/, "#4d4258", "pane", { alpha: 0.75 }],
  [/^barrier/, "#f0b0a8", "pane", { alpha: 0.15, isLoose: true }],
  [/glass|beacon/, "#cfeaf2", "pane", { alpha: 0.5 }],
  [/_ice$/, "#a5c8f0", "specks"],
  [/snow/, "#f5f8fb", "specks"],
  [/^(redstone|lapis|gold|diamond|emerald|coal|iron|copper)_ore/, "#a09c98", "specks"],
  [/red_sandstone/, "#cc7a3e", "masonry"],
  [/red_sand/, "#d3823f", "specks"],
  [/sandstone/, "#e6d6a2", "masonry"],
  [/end_stone|end_portal/, "#e4e6ae", "masonry"],
  [/blackstone/, "#463f49", "masonry"],
  [/deepslate/, "#5d5c63", "masonry"],
  [/red_nether_brick/, "#722a2e", "bricks"],
  [/nether_brick/, "#4d2d35", "bricks"],
  [/^nether_.*ore|wart_block/, "#9c4540", "specks"],
  [/mossy_cobble/, "#8b9b7a", "cobbles"],
  [/cobblestone/, "#a19f9d", "cobbles"],
  [/mossy_stone/, "#939f88", "masonry"],
  [/stone_brick/, "#a5a4a4", "masonry"],
  [/smooth_stone/, "#bcbcbb", "weave"],
  [/andesite/, "#a4a6a4", "specks"],
  [/diorite|calcite/, "#dddcda", "specks"],
  [/granite/, "#b3806b", "specks"],
  [/tuff/, "#85877d", "masonry"],
  [/basalt/, "#66656b", "bark"],
  [/dripstone/, "#a08570", "specks"],
  [/quartz|bone_block|mushroom_stem|skull/, "#efe9df", "weave"],
  [/dark_prismarine/, "#42756a", "masonry"],
  [/prismarine/, "#73b5a8", "masonry"],
  [/purpur|chorus|^shulker/, "#b68cb6", "masonry"],
  [/amethyst/, "#a07fd6", "specks"],
  [/resin/, "#dd752e", "bricks"],
  [/^brick/, "#b96f58", "bricks"],
  [/^terracotta|_pot$|^potted/, "#b5714f", "plain"],
  [/^clay/, "#aab0bd", "specks"],
  [/oxidized/, "#5fae90", "weave"],
  [/weathered/, "#7aa37c", "weave"],
  [/exposed/, "#b08b74", "weave"],
  [/copper|lightning_rod/, "#cf7d5a", "weave"],
  [/anvil|cauldron|hopper|chain$|netherite|spawner|vault|heavy_core/, "#57555d", "plain"],
  [/iron|heavy_weighted/, "#d5d6d9", "weave"],
  [/gold|^bell|light_weighted/, "#f5d04c", "weave"],
  [/diamond/, "#74e0d8", "weave"],
  [/emerald/, "#4ccb78", "weave"],
  [/lapis/, "#3558ab", "specks"],
  [/^redstone_lamp/, "#b07a45", "pane"],
  [/redstone|^tnt|red_mushroom/, "#cc4437", "specks"],
  [/coal|dragon|obsidian|enchanting|ender_|respawn/, "#38323f", "specks"],
  [/sculk/, "#1f4450", "specks"],
  [/^magma/, "#a8482a", "cobbles", { light: "#ff8a30" }],
  [/sea_lantern|froglight|end_rod/, "#e2efe4", "pane", { light: "#e6f6ee" }],
  [/shroomlight|jack_o/, "#f5a44a", "bark", { light: "#ffc070" }],
  [/pumpkin/, "#e58e2e", "bark"],
  [/melon|cactus|^bamboo$|dripleaf|lily_pad|pickle|pitcher|creeper|zombie/, "#6aa246", "bark"],
  [/kelp/, "#48553a", "bark"],
  [/slime/, "#86cf70", "pane", { alpha: 0.8 }],
  [/honey|^bee/, "#e8b04a", "boards"],
  [/sponge|^hay/, "#dcc050", "bark"],
  [/^dead_/, "#98908a", "specks"],
  [/tube_coral/, "#4a68d6", "specks"],
  [/brain_coral/, "#dc72ac", "specks"],
  [/bubble_coral/, "#b040b0", "specks"],
  [/fire_coral/, "#c23c44", "specks"],
  [/horn_coral/, "#e0cf50", "specks"],
  [/bookshelf/, "#cfa568", "books"],
  [/chest|barrel|composter|jukebox|note_block|campfire|cocoa|debris|brown_mushroom/, "#a5773f", "boards"],
  [/_table$|loom|lectern|ladder|sign$|scaffolding|daylight/, "#bd9359", "boards"],
  [/cake|candle|egg|target|ghast/, "#f1e6cf", "plain"],
  [/furnace|smoker|dispenser|dropper|observer|piston|crafter/, "#8a898b", "cobbles"],
  [/stone|repeater|comparator|lever|brewing/, "#a5a4a4", "specks"],
];

/** @param {string} name @returns {Surface | undefined} */
function dyedSurface(name) {
  const colour = dyeOf(name);
  if (!colour) return undefined;
  if (name.includes("glass")) return { colour, grain: "pane", alpha: 0.6 };
  if (name.endsWith("glazed_terracotta")) return { colour, grain: "pane" };
  if (name.endsWith("terracotta")) return { colour: mix(colour, "#96604a", 0.45), grain: "plain" };
  if (name.endsWith("powder")) return { colour: lighter(colour, 0.12), grain: "specks" };
  if (/(concrete|bed|banner|candle|cake)$/.test(name)) return { colour, grain: "plain" };
  return /(wool|carpet|box)$/.test(name) ? { colour, grain: "weave" } : undefined;
}

/** @param {string} name @returns {Surface | undefined} */
function woodenSurface(name) {
  const tree = TREES.find(([tree]) => name.includes(`${tree}_`));
  if (!tree || /nylium|^potted/.test(name)) return undefined;
  const [planks, bark, leaves] = tree[1];
  if (/leaves|wart/.test(name)) return { colour: leaves, grain: "foliage", isLoose: true };
  const side = name.startsWith("stripped") ? darker(planks, 0.06) : bark;
  if (/(log|stem|block)$/.test(name)) return { colour: planks, side, grain: "bark" };
  if (/(wood|hyphae|roots)$/.test(name)) return { colour: side, grain: "bark" };
  return { colour: planks, grain: "boards" };
}

/** @param {string} name @returns {Surface | undefined} */
export function minecraftSurface(name) {
  const found = dyedSurface(name) ?? woodenSurface(name);
  if (found) return found;
  const row = SURFACES.find(([words]) => words.test(name));
  return row && { colour: row[1], grain: row[2], ...row[3] };
}
