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

const PLANS = ["beast", "bird", "biped", "fish", "spider", "grub", "cube", "drifter"];
/** The parts of a look that each plan has nothing to draw for. docs/reports.md has the same table. */
const IGNORED = {
  beast: [],
  bird: ["wings"],
  biped: [],
  fish: ["paws", "legs"],
  spider: ["tail"],
  grub: ["paws", "tail", "legs"],
  cube: ["paws", "tail", "legs"],
  drifter: ["tail"],
};

test("each part of a look changes each plan that has such a part", async (t) => {
  const colour = "#f010e0";
  /** For each part, looks that must all differ. */
  const parts = [
    ...["coat", "belly", "face", "paws", "eyes"].map((part) => [part, [{}, { colours: { [part]: colour } }]]),
    ["accent", [{ ears: "round" }, { ears: "round", colours: { accent: colour } }]],
    ...["spots", "stripes", "saddle", "blaze"].map((kind) => [kind, [{}, { markings: [{ kind, colour }] }]]),
    ["ears", ["pointed", "round", "floppy", "long", "none"].map((ears) => ({ ears }))],
    ["tail", ["thin", "bushy", "thick", "stub", "none"].map((tail) => ({ tail }))],
    ["legs", ["short", "medium", "long"].map((legs) => ({ legs }))],
    ...["wings", "horns", "spines", "mane"].map((extra) => [extra, [{}, { extras: [extra] }]]),
  ];
  const page = await studio(t);
  const found = await page.evaluate(([plans, parts]) => {
    const imp = { event: "state", id: "imp", kind: "imp" };
    const frontAndBack = [imp, { ...imp, id: "other", at: [1, 0, -1], yaw: 180 }];
    const picture = (look) => window.picture([{ event: "petwright:looks", species: { imp: look } }, ...frontAndBack]);
    const areAllDrawn = (looks) => new Set(looks.map(picture)).size === looks.length;
    const ignoredBy = (plan) => parts.filter(([, looks]) => !areAllDrawn(looks.map((look) => ({ plan, ...look }))));
    const ignored = Object.fromEntries(plans.map((plan) => [plan, ignoredBy(plan).map(([part]) => part)]));
    return { ignored, plansDiffer: areAllDrawn(plans.map((plan) => ({ plan }))) };
  }, [PLANS, parts]);
  assert.deepEqual(found, { ignored: IGNORED, plansDiffer: true });
});

test("each plan draws the poses that docs/reports.md lists", async (t) => {
  const poses = {
    beast: ["sit", "lying", "crouch", "head-down", "squat", "leap", "rolling", "hind-legs", "curled", "legs-folded"],
    biped: ["sit", "lying", "crouch"],
    bird: ["head-down"],
  };
  const page = await studio(t);
  for (const [plan, drawn] of Object.entries(poses)) {
    const pictures = await page.evaluate(([plan, poses]) => {
      const looks = { event: "petwright:looks", species: { imp: { plan } } };
      return poses.map((pose) => [pose, window.picture([looks, { event: "state", id: "it", kind: "imp", pose }])]);
    }, [plan, ["stand", ...drawn, "unheard-of"]]);
    assert.deepEqual(lookalikes(pictures), ["unheard-of"], plan);
  }
});

test("a coat recolours every built-in species", async (t) => {
  const page = await studio(t);
  const unchanged = await page.evaluate(async (kinds) => {
    const [{ icon }, { NO_LOOKS }] = await Promise.all([import("viewer/icons.js"), import("viewer/looks.js")]);
    const picture = (like, coat) => {
      const looks = NO_LOOKS.with({ species: { imp: { colours: { coat } } } });
      return icon("species", "imp", 24, looks, { width: 1, height: 1, like }).toDataURL();
    };
    return kinds.filter((kind) => picture(kind, "#f010e0") === picture(kind, "#10f0e0"));
  }, [...MOBS, "lavae"]);
  assert.deepEqual(unchanged, []);
});

test("each shape and colour changes a block, and its item on the floor, in a hand and in a mouth", async (t) => {
  const shapes = ["cube", "slab", "ball", "bowl", "cushion", "post", "stick", "gem"];
  const looks = [{}, { colour: "#10f0e0" }, ...shapes.map((shape) => ({ shape, colour: "#f010e0" }))];
  const places = [
    { event: "block", block: "toy" },
    { event: "state", id: "it", kind: "item", item: "toy" },
    { event: "state", id: "it", kind: "player", holding: "toy" },
    { event: "state", id: "it", kind: "wolf", inventory: { toy: 1 } },
  ];
  const page = await studio(t);
  for (const place of places) {
    const pictures = await page.evaluate(
      ([place, events]) => events.map((event) => [event, window.picture([event, place])]),
      [place, looks.map((toy) => ({ event: "petwright:looks", blocks: { toy } }))],
    );
    assert.deepEqual(lookalikes(pictures), [], JSON.stringify(place));
  }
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
