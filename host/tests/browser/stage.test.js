// The stage and its art, in a real browser. A report's page lends them its modules.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { folderOf, launch, open, petwright, WORKSPACE } from "./support.js";

const browser = await launch();
after(() => browser.close());

const MOBS = Object.keys(JSON.parse(readFileSync(join(WORKSPACE, "host/src/world/entity/species/mobs.json"), "utf8")));

/** A page in which `picture(events)` draws a new scene on `stage`, which covers it, and returns the pixels. */
async function studio(t) {
  const folder = folderOf(t, { "empty.json": { guests: [], steps: [] } });
  petwright(folder, ["run", "empty.json", "--report", "report.html"]);
  const page = await open(t, browser, pathToFileURL(join(folder, "report.html")).href);
  await page.evaluate(async () => {
    const [{ Scene }, { Stage }] = await Promise.all([import("viewer/scene.js"), import("viewer/stage.js")]);
    const canvas = document.body.appendChild(document.createElement("canvas"));
    canvas.style.cssText = "position: fixed; inset: 0; z-index: 99; width: 400px; height: 300px";
    const stage = (window.stage = new Stage(canvas));
    window.picture = (events) => {
      const scene = new Scene();
      const placed = [{ event: "sky" }, ...events].map((event) => ({ world: "w", at: [0, 0, 0], ...event }));
      scene.applyFrame({ tick: 0, events: placed });
      stage.draw(scene, 1);
      return canvas.toDataURL();
    };
  });
  return page;
}

/** The names whose picture is the same as an earlier one's. */
const lookalikes = (pictures) =>
  pictures.filter(([, picture], index) => pictures.findIndex(([, other]) => other === picture) < index).map(([n]) => n);

test("every built-in species has a figure, and no two look the same", async (t) => {
  const page = await studio(t);
  const pictures = await page.evaluate(async (kinds) => {
    const [{ icon }, { isSpecies }] = await Promise.all([import("viewer/icons.js"), import("viewer/art/species.js")]);
    return kinds.map((kind) => [kind, isSpecies(kind) && icon("species", kind, 24).toDataURL()]);
  }, [...MOBS, "player", "lavae"]);
  assert.deepEqual(pictures.filter(([, picture]) => !picture), []);
  assert.deepEqual(lookalikes(pictures), []);
});

test("each state of a pet, of furniture and of the sky changes the picture", async (t) => {
  const rex = { event: "state", id: "rex", kind: "wolf", at: [0.5, 0, 0.5] };
  const poses = ["sit", "head-down", "lying", "chin-on-paws", "curled", "crouch", "leap", "rolling", "squat"];
  const traits = [{ baby: true }, { scale: 150 }, { glowing: true }, { burning: true }, { tied_to: [2, 0, 0] }];
  const blocks = [
    ...[0, 1, 4].flatMap((servings) => ["food_bowl", "water_bowl", "trough"].map((block) => ({ block, servings }))),
    ...[0, 33, 100].map((stain) => ({ block: "pee_pad", stain })),
    ...[[0, 0], [0, 3], [2, 3]].map(([waste, litter]) => ({ block: "litter_box", waste, litter })),
    ...[true, false].map((isOpen) => ({ block: "door", open: isOpen })),
    ...["puddle", "solid"].map((type) => ({ block: "pet_mess", type })),
  ];
  const changes = [
    { event: "log" },
    ...[...poses.map((pose) => ({ pose })), ...traits, { light_radius: 1 }].map((state) => ({ ...rex, ...state })),
    ...blocks.map((block) => ({ event: "block", at: [1, 0, -1], ...block })),
    ...[{ time: 18000 }, { rain: true }].map((sky) => ({ event: "sky", ...sky })),
    { event: "particle", id: "rex", particle: "heart" },
    { event: "sound", id: "rex", sound: "bark" },
  ];
  // This one must look like the first, or the pictures differ for some other reason.
  const control = { ...rex, "acme:unheard-of": 1 };
  const page = await studio(t);
  const pictures = await page.evaluate(
    ([rex, changes]) => changes.map((change) => [change, window.picture([rex, change])]),
    [rex, [...changes, control]],
  );
  assert.deepEqual(lookalikes(pictures), [control]);
});

test("a drag pans without clicking, and the wheel zooms about the pointer", async (t) => {
  const page = await studio(t);
  await page.evaluate(() => {
    window.picture([{ event: "state", id: "rex", kind: "wolf" }]);
    window.clicked = [];
    window.stage.onClick = (hit) => window.clicked.push(hit.entity);
  });
  const pixelOf = (point) => page.evaluate((point) => window.stage.project(point).map(Math.round), point);
  const [x, y] = await pixelOf([0, 0, 0]);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 60, y - 30, { steps: 3 });
  await page.mouse.up();
  assert.deepEqual(await pixelOf([0, 0, 0]), [x + 60, y - 30]);

  const [, top] = await pixelOf([0, 1, 0]);
  await page.mouse.wheel(0, -300);
  await page.waitForFunction((top) => window.stage.project([0, 1, 0])[1] < top - 10, top);
  const [left] = await pixelOf([0, 0, 0]);
  assert.ok(Math.abs(left - (x + 60)) <= 1, `it moved to ${left}`);
  await page.mouse.click(x + 60, y - 60);
  assert.deepEqual(await page.evaluate(() => window.clicked), ["rex"]);
});
