// Minecraft's blocks, as both pages draw them and as clicks find them.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { click, look, press, ready, serve, until } from "./playing.js";
import { folderOf, launch, open, petwright, WORKSPACE } from "./support.js";

const browser = await launch();
after(() => browser.close());

const TABLE = JSON.parse(readFileSync(join(WORKSPACE, "host/src/world/terrain/minecraft.json"), "utf8"));
const DOOR = { facing: "north", hinge: "left", open: false };
/** Its floor is a step up, and its roof has eaves all round, as in a village. */
const COTTAGE = [
  { block: "cobblestone", at: [0, 0, 0], to: [6, 0, 6] },
  { block: "oak_planks", at: [0, 1, 0], to: [6, 3, 6] },
  { block: "cave_air", at: [1, 1, 1], to: [5, 3, 5] },
  { block: "spruce_slab", at: [-1, 4, -1], to: [7, 4, 7] },
  { block: "red_carpet", at: [2, 1, 2], to: [3, 1, 3] },
  { block: "oak_door", at: [3, 1, 6], state: { ...DOOR, half: "lower" } },
  { block: "oak_door", at: [3, 2, 6], state: { ...DOOR, half: "upper" } },
  { block: "stone_slab", at: [3, 0, 7] },
];

/** A page in which `picture(block)` draws a block at the origin, and `boxesOf(block)` lists what it is made of. */
async function studio(t) {
  const folder = folderOf(t, { "empty.json": { guests: [], steps: [] } });
  petwright(folder, ["run", "empty.json", "--report", "report.html"]);
  const page = await open(t, browser, pathToFileURL(join(folder, "report.html")).href);
  await page.evaluate(async () => {
    const names = ["scene", "stage", "landscape", "camera"];
    const [{ Scene }, { Stage }, { Landscape }, { Camera }] = await Promise.all(
      names.map((name) => import(`viewer/${name}.js`)),
    );
    const canvas = document.body.appendChild(document.createElement("canvas"));
    canvas.style.cssText = "position: fixed; inset: 0; width: 160px; height: 160px";
    const stage = new Stage(canvas);
    const sceneOf = (block) => {
      const scene = new Scene();
      scene.applyFrame({ tick: 0, events: [{ event: "block", world: "w", at: [0, 0, 0], ...block }] });
      return scene;
    };
    window.picture = (block) => {
      stage.draw(sceneOf(block), 1);
      return canvas.toDataURL();
    };
    window.boxesOf = (block) => {
      const landscape = new Landscape();
      landscape.update(sceneOf(block).worlds.get("w"), Object.assign(new Camera(), { centre: [8, 0, 8] }), 0);
      return landscape.cubes.filter(({ min }) => min[1] >= 0);
    };
  });
  return page;
}

test("a block has the shape of its state, and what is walked through is no cube", async (t) => {
  const page = await studio(t);
  /** A block, a point of its floor, and from where to where it is filled over that point. */
  const cases = [
    [{ block: "oak_slab" }, [0.5, 0.5], [0, 0.5]],
    [{ block: "oak_slab", type: "top" }, [0.5, 0.5], [0.5, 1]],
    [{ block: "red_carpet" }, [0.5, 0.5], [0, 0.0625]],
    [{ block: "snow", layers: 5 }, [0.5, 0.5], [0, 0.5]],
    [{ block: "red_bed" }, [0.5, 0.5], [0.1875, 0.5625]],
    [{ block: "oak_stairs", facing: "east" }, [0.9, 0.5], [0, 1]],
    [{ block: "oak_stairs", facing: "east" }, [0.1, 0.5], [0, 0.5]],
    [{ block: "oak_stairs", facing: "east", half: "top" }, [0.1, 0.5], [0.5, 1]],
    [{ block: "oak_trapdoor", half: "top" }, [0.5, 0.5], [0.8125, 1]],
    [{ block: "oak_trapdoor", facing: "south", open: true }, [0.5, 0.1], [0, 1]],
    [{ block: "oak_door", facing: "east" }, [0.1, 0.5], [0, 1]],
    [{ block: "oak_door", facing: "east", open: true }, [0.1, 0.5], []],
    [{ block: "oak_fence_gate", facing: "north", open: true }, [0.45, 0.5], []],
    [{ block: "oak_fence", east: true }, [0.9, 0.5], [0.375, 0.9375]],
    [{ block: "glass_pane", east: true, west: true }, [0.5, 0.1], []],
    ...["cave_air", "light", "structure_void"].map((block) => [{ block }, [0.5, 0.5], []]),
  ];
  const found = await page.evaluate((cases) => cases.map(([block, [x, z]]) => {
    const over = window.boxesOf(block).filter(({ min, max }) => min[0] <= x && x < max[0] && min[2] <= z && z < max[2]);
    const heights = over.flatMap(({ min, max }) => [min[1], max[1]]);
    return [block, [x, z], over.length ? [Math.min(...heights), Math.max(...heights)] : []];
  }), cases);
  assert.deepEqual(found, cases);

  const isOpen = ({ keys, forms }) => forms[Object.values(keys).join(" ")].shape === "open";
  const passable = TABLE.blocks.filter(isOpen).flatMap(({ names }) => names.split(" "));
  const cubes = await page.evaluate(async (names) => {
    const [{ fillingOf }, { NO_LOOKS }] = await Promise.all([import("viewer/fillings.js"), import("viewer/looks.js")]);
    return names.filter((block) => fillingOf({ block }, NO_LOOKS)?.material);
  }, passable);
  assert.deepEqual(cubes, []);
});

test("each wood, stone and dye has its own colour, and every block can be drawn", async (t) => {
  const page = await studio(t);
  const blocks = [
    ...["oak", "spruce", "birch", "dark_oak", "cherry"].flatMap((wood) => [`${wood}_planks`, `${wood}_log`]),
    ...["stone_bricks", "deepslate_bricks", "bricks", "red_wool", "red_terracotta", "red_sandstone", "poppy", "torch"],
  ];
  const pictures = await page.evaluate((blocks) => blocks.map((block) => window.picture({ block })), blocks);
  assert.equal(new Set(pictures).size, blocks.length);
  const again = await page.evaluate((block) => window.picture({ block }), blocks[1]);
  assert.ok(again === pictures[1], "a block that is replaced leaves nothing behind");
  await page.evaluate(async (names) => {
    const { icon } = await import("viewer/icons.js");
    for (const name of names) icon("block", name, 4);
  }, TABLE.blocks.flatMap(({ names }) => names.split(" ")));
});

test("a cottage is cut open to show the dog on its carpet, and its oak door opens at a click", async (t) => {
  const entities = [
    { id: "ana", kind: "player", at: [4.5, 0, 9.5] },
    { id: "rex", kind: "wolf", at: [2.5, 1.0625, 2.5] },
  ];
  const { url } = await serve(t, { guests: [], worlds: { overworld: { blocks: COTTAGE } }, entities });
  const page = await ready(await open(t, browser, url));
  const hitAt = (point) => page.evaluate((point) => window.play.stage.hitAt(window.play.stage.project(point)), point);
  const carpet = [3.9, 1.0625, 3.2];
  assert.deepEqual(await hitAt(carpet), { block: [3, 1, 3], free: [3, 2, 3], point: [3.9, 1.063, 3.2] });
  assert.deepEqual((await hitAt([4.5, 3.5, 1])).block, [4, 3, 0], "a far wall stands, in spite of the eaves behind it");
  const feet = await look(page, async ({ session }) => {
    const { actorsIn } = await import("viewer/actors.js");
    return actorsIn(session.scene, "overworld", 1, () => true).get("rex").at[1];
  });
  assert.equal(feet, 1.063);

  await click(page, [3.5, 2.5, 7]);
  await until(page, ({ block }) => block([3, 1, 6]).open && block([3, 2, 6]).open);

  await press(page, "Roofs");
  await until(page, ({ stage }) => stage.hitAt(stage.project([5.5, 4.5, 1.5])).block?.[1] === 4);
});
