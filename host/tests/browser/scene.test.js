// The viewer's model of a run, and what it finds under the pointer. These need no browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { accountOf } from "../../viewer/account.js";
import { Camera } from "../../viewer/camera.js";
import { Landscape } from "../../viewer/landscape.js";
import { placeAt } from "../../viewer/motion.js";
import { pick } from "../../viewer/picking.js";
import { fieldsOf } from "../../viewer/playground/schema.js";
import { Scene, parse } from "../../viewer/scene.js";

const world = "overworld";
const SKY = { event: "sky", world, ground: "grass", time: 23990, cycle: true, moon: "new", rain: false };
const fill = (block, at, to = at, state = {}) => ({ event: "block", world, block, at, to, ...state });
const pet = (id, more) => ({ event: "state", id, kind: "wolf", world, at: [0.5, 0, 0.5], yaw: 0, ...more });
const HOUSE = [fill("stone", [-5, -1, -5], [5, 3, 5]), fill("air", [-4, 0, -4], [4, 2, 4])];

/** A scene that has had each list of events as a frame, one a tick. */
function sceneOf(first, ...later) {
  const scene = new Scene();
  [[SKY, ...first], ...later].forEach((events, tick) => scene.applyFrame({ tick, events }));
  return scene;
}

/** What is hit at the pixel that shows `point`, with the camera on it and the ground floor open. */
function hitAt(scene, point, bodies = []) {
  const camera = Object.assign(new Camera(), { width: 800, height: 600, centre: point });
  const landscape = new Landscape();
  landscape.update(scene.worlds.get(world), camera, 0);
  return pick(camera.project(point), camera, landscape, bodies, (cell) => scene.blockAt(world, cell).block === "air");
}

test("a state changes only the keys that it has, and null takes one away", () => {
  const changes = { event: "state", id: "rex", mood: 9, leash: null };
  const scene = sceneOf([pet("rex", { mood: 50, hunger: 20, leash: "ana" })], [changes]);
  const rex = { id: "rex", kind: "wolf", world, at: [0.5, 0, 0.5], yaw: 0, mood: 9, hunger: 20 };
  assert.deepEqual(scene.entities.get("rex"), rex);
});

test("what is hidden or removed is gone, and a late change doesn't bring it back", () => {
  const gone = [{ event: "hide", id: "a" }, { event: "remove", id: "b" }];
  const scene = sceneOf([pet("a"), pet("b"), pet("c")], gone, [{ event: "state", id: "a", mood: 1 }]);
  assert.deepEqual([...scene.entities.keys()], ["c"]);
});

test("a reason outlasts the unloading of its pet's chunk, but not that of its guest", () => {
  const told = { event: "nap", guest: "mine", id: "rex", activity: "nap", story: "naps", why: "it is sunny" };
  const away = [[pet("rex"), told], [{ event: "remove", id: "rex", reason: "unloaded" }]];
  const back = [{ event: "spawn", id: "rex" }, pet("rex")];
  const reasons = (scene) => accountOf(scene, scene.entities.get("rex")).reasons;
  assert.deepEqual(reasons(sceneOf(...away, back)), ["it is sunny"]);
  assert.deepEqual(reasons(sceneOf(...away, back, [{ event: "guest", guest: "mine", state: "unloaded" }])), []);
});

test("a step is drawn as a glide, and a teleport as a jump", () => {
  const halfway = (event) => {
    const scene = sceneOf([pet("rex")], [{ event, id: "rex", world, at: [2.5, 0, 0.5] }]);
    return placeAt(scene.motions.get("rex"), scene.entities.get("rex").at, scene.tick, 0.5).at;
  };
  assert.deepEqual(halfway("state"), [1.5, 0, 0.5]);
  assert.deepEqual(halfway("teleport"), [2.5, 0, 0.5]);
});

test("a clone and its original each go their own way", () => {
  const scene = sceneOf([pet("rex"), fill("planks", [0, 0, 0])]);
  const clone = scene.clone();
  scene.applyFrame({ tick: 20, events: [{ event: "remove", id: "rex" }, fill("air", [0, 0, 0])] });
  clone.applyFrame({ tick: 1, events: [fill("glass", [1, 0, 0])] });
  const summary = (of) => [
    of.entities.size,
    of.worlds.get(world).sky.time,
    ...[0, 1].map((x) => of.blockAt(world, [x, 0, 0]).block),
  ];
  assert.deepEqual(summary(scene), [0, 10, "air", "air"]);
  assert.deepEqual(summary(clone), [1, 23991, "planks", "glass"]);
});

test("the latest edit of a cell wins, whatever its size", () => {
  const door = fill("door", [5, 0, 0], [5, 1, 0], { open: true });
  const scene = sceneOf([fill("hay", [1, 0, 1]), ...HOUSE, door, fill("pet_bed", [2, 0, 2])]);
  assert.deepEqual(scene.blockAt(world, [5.5, 1.2, 0.5]), { block: "door", open: true });
  const cells = [[1, 0, 1], [2, 0, 2], [-5, 3, 5], [6, 0, 0], [6, -1, 0]];
  const names = cells.map((cell) => scene.blockAt(world, cell).block);
  assert.deepEqual(names, ["air", "pet_bed", "stone", "air", "grass"]);
});

test("names that mean something to JavaScript are only names", () => {
  const state = JSON.parse(`{"id": "__proto__", "kind": "constructor", "__proto__": 7, "activity": "toString"}`);
  const scene = sceneOf([{ ...pet(""), ...state }, fill("constructor", [0, 0, 0])]);
  const { name, doing, details } = accountOf(scene, scene.entities.get("__proto__"));
  assert.deepEqual([name, doing, details[0]], ["__proto__", "toString", ["__proto__", "7"]]);
  assert.deepEqual(hitAt(scene, [0.5, 1, 0.5]).block, [0, 0, 0]);
});

test("an account gives the guest's reason for an activity, and then the needs that press", () => {
  const eats = { event: "activity", id: "rex", activity: "eat", story: "eats", why: "it is hungry" };
  const fed = { event: "state", id: "rex", activity: "eat", hunger: 70 };
  const scene = sceneOf([pet("rex", { hunger: 20, bladder: 80, activity: "go" })], [eats, fed]);
  const { doing, reasons } = accountOf(scene, scene.entities.get("rex"));
  assert.deepEqual([doing, reasons], ["eats", ["it is hungry", "bladder is up to 80"]]);
});

test("an account has a mod's needs and activity, and the host's attributes in words", () => {
  const legend = '{"boredom": {"label": "Ennui", "best": 0}, "__proto__": {}, "constructor": {"best": 0}}';
  const needs = JSON.parse('{"boredom": 80.4, "__proto__": 50, "unloaded": 5}');
  const more = { "life:needs": needs, "life:legend": legend, "life:activity": "yarn:batting", "activity": "idle" };
  const scene = sceneOf([pet("tom", { ...more, "hunger": 90, "petwright:max_health": 30, "talents:level": 2 })]);
  const account = accountOf(scene, scene.entities.get("tom"));
  const shown = account.needs.map(({ label, value, level }) => `${label} ${value} ${level}`);
  assert.deepEqual(shown, ["hunger 90 good", "Ennui 80 poor", "__proto__ 50 good"]);
  assert.deepEqual([account.doing, account.reasons], ["batting", ["ennui is up to 80"]]);
  assert.deepEqual(account.details.map(([key]) => key), ["max health", "talents:level", "at"]);
});

test("needs and legends of the wrong type show nothing", () => {
  const good = { "life:needs": { 0: 5 }, "life:legend": '{"0": {}}' };
  const needsWith = (more) => {
    const scene = sceneOf([pet("tom", { ...good, ...more })]);
    return accountOf(scene, scene.entities.get("tom")).needs;
  };
  assert.equal(needsWith({}).length, 1);
  for (const legend of [7, {}, "", "{", "null", "[{}]", '"0"', '{"0": null}', '{"0": 1}']) {
    assert.deepEqual(needsWith({ "life:legend": legend }), [], legend);
  }
  for (const needs of [7, "5", [5], { 0: "5" }, { 0: 101 }]) assert.deepEqual(needsWith({ "life:needs": needs }), []);
});

test("any schema gives fields, or else leaves the arguments to be typed", () => {
  const sortsOf = (schema) => fieldsOf(schema, { entities: [], species: [] })?.map(({ sort }) => sort);
  const loop = { anyOf: [{ $ref: "#/$defs/loop" }, { $ref: "#/$defs/loop" }] };
  const strange = [
    null, true, false, 7, "text", [], { type: 7 }, { type: [[]] }, { enum: [] }, { enum: 7 }, { anyOf: {} },
    { $ref: "#" }, { $ref: "#/constructor/name" }, { $ref: "#/$defs/loop" }, { allOf: [{}, {}] }, { type: "array" },
  ];
  for (const schema of strange) {
    assert.equal(sortsOf(schema), undefined, JSON.stringify(schema));
    assert.deepEqual(sortsOf({ properties: { it: schema }, required: 7, $defs: { loop } }), ["json"]);
  }
  assert.deepEqual(sortsOf(JSON.parse('{"properties": {"__proto__": {"type": "string", "title": {}}}}')), ["text"]);
});

test("a click on open ground gives the block below and the cell above", () => {
  const hit = hitAt(sceneOf([]), [-3.25, 0, 7.5]);
  assert.deepEqual(hit, { block: [-4, -1, 7], free: [-4, 0, 7], point: [-3.25, 0, 7.5] });
});

test("a click passes the roof and the near walls, and stops at a far wall", () => {
  const upstairs = [fill("stone", [-5, 4, -5], [5, 7, 5]), fill("air", [-4, 4, -4], [4, 6, 4])];
  const inside = [fill("planks", [2, 0, -4], [2, 2, -1]), fill("hay", [-3, 0, 3])];
  for (const scene of [sceneOf([...HOUSE, ...inside]), sceneOf([...HOUSE, ...inside, ...upstairs])]) {
    assert.deepEqual(hitAt(scene, [0.5, 0, -3.5]).free, [0, 0, -4], "a partition is lowered");
    assert.deepEqual(hitAt(scene, [-2.5, 1, 3.5]).free, [-3, 1, 3], "a block on the floor isn't");
    assert.deepEqual(hitAt(scene, [3.5, 0, 3.5]).free, [3, 0, 3]);
    assert.deepEqual(hitAt(scene, [-4, 2.5, 0.5]), { block: [-5, 2, 0], free: [-4, 2, 0], point: [-4, 2.5, 0.5] });
    assert.deepEqual(hitAt(scene, [5.5, 0.3, 2.5]), { block: [5, 0, 2], point: [5.5, 0.3, 2.5] });
  }
});

test("a click finds furniture, and of two creatures the one that it is aimed at", () => {
  const scene = sceneOf([...HOUSE, fill("food_bowl", [-4, 0, 0])]);
  const ana = { id: "ana", at: [1, 0, 1], width: 0.6, height: 1.8 };
  const tom = { id: "tom", at: [0.6, 0, 0.6], width: 0.6, height: 0.6 };
  assert.deepEqual(hitAt(scene, [-3.5, 0.1, 0.5], [ana, tom]).block, [-4, 0, 0]);
  assert.equal(hitAt(scene, [0.6, 0.2, 0.6], [ana, tom]).entity, "tom");
  assert.equal(hitAt(scene, [1, 1.1, 1], [ana, tom]).entity, "ana");
});

test("a door and the dog that waits behind it can each be clicked", () => {
  const scene = sceneOf([...HOUSE, fill("door", [5, 0, 0], [5, 1, 0])]);
  const rex = { id: "rex", at: [4.5, 0, 0.3], width: 0.6, height: 1.2 };
  assert.deepEqual(hitAt(scene, [5.5, 1.1, 0.6], [rex]).block, [5, 1, 0]);
  assert.equal(hitAt(scene, [4.5, 0.5, 0.3], [rex]).entity, "rex");
});

test("a cave is opened in a fill as wide as the world, 30 million blocks out", () => {
  const [edge, far] = [30_000_000, 29_999_000];
  const scene = sceneOf([fill("stone", [-edge, 0, -edge], [edge, 3, edge]), fill("air", [far, 0, 0], [far + 9, 2, 9])]);
  assert.deepEqual(hitAt(scene, [far + 2.5, 0, 2.5]).free, [far + 2, 0, 2]);
  assert.deepEqual(hitAt(scene, [far - 20.5, 4, 2.5]).block, [far - 21, 3, 2]);
});

test("no value that the host sends throws as it becomes text or a number", () => {
  const { id, age, name } = parse('{"id":{"toString":1},"age":[{"toString":null}],"name":"\\"toString\\":"}');
  assert.deepEqual([String(id), Number(age), name], ['{"toString":1}', NaN, '"toString":']);
  assert.deepEqual(id, { toString: 1 });
});
