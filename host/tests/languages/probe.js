// Tries the helper. The scenarios beside it hold the expectations.

import {
  Entity, Intents, Refusal, World, attempt, callback, column, consume, emit, guard, itemMatches, life, log, now,
  onCommand, onEvent, onStop, onTick, petting, query, random, refusal, registry, request, requestNow, rows, species,
  store, table, unguard,
} from "./petwright/index.js";
import { giveFault, shown, sweep, tellUnset } from "./mistakes.js";

const COPIES = {
  "probe:flag": "sneaking",
  "probe:text": "name",
  "probe:item": "holding",
  "probe:words": "tags",
  "probe:counts": "inventory",
  "probe:entity": "riding",
};

/** @import { Json, Start, Vec3 } from "./petwright/index.js" */

/** @type {<T>(found: T | null | undefined) => T} */
function must(found) {
  if (!found) throw refusal("the scenario names something that isn't there");
  return found;
}

const entity = (/** @type {string} */ label) => must(Entity.find(label));
const world = (/** @type {string} */ name) => must(World.find(name));
const entry = (/** @type {string} */ key) => must(registry.entries("probe/news").find((found) => found.key === key));
const point = (/** @type {number[]} */ [x, y, z]) => ({ x, y, z });
const listed = (/** @type {Vec3 | null} */ at) => at && [at.x, at.y, at.z];
const tell = (/** @type {Json} */ what) => emit("probed", { what });
const tellCode = (/** @type {{code: string}} */ { code }) => tell(code);

/** @type {Iterable<{id: Entity, world: World, at: Vec3, health: number}>} */
let opened = [];

/**
 * The commands of conformance.json. Each is given the items of `args`.
 * @type {Record<string, (...args: any[]) => Json>}
 */
const CONFORMANCE = {
  "log.write": (/** @type {keyof typeof log} */ level, text) => log[level](text),
  "log.last-words": crash,

  "world.now": now,
  "world.random": () => {
    const first = random();
    return [first, first !== random()];
  },
  "world.names": () => World.all().map((each) => each.name()),
  "world.sky": (name) => world(name).sky(),
  "world.species": (id) => species().find((each) => each.id === id),
  "world.block": (name, at) => world(name).block(point(at)),
  "world.set-block": (name, at, kind, state) => world(name).setBlock(point(at), kind, state),
  "world.block-matches": (name, at, kinds) => world(name).blockMatches(point(at), kinds),
  "world.item-matches": itemMatches,
  "world.find-blocks": (name, near, range, kinds, limit) => world(name).findBlocks(point(near), range, kinds, limit).map(listed),
  "world.is-under-sky": (name, at) => world(name).isUnderSky(point(at)),
  "world.attempt": (what, { who, target, at, world: name, ...rest }) =>
    attempt(what, {
      ...rest,
      who: who && entity(who),
      target: target && entity(target),
      at: at && point(at),
      world: name && world(name),
    }),
  "rules.guard": guard,
  "rules.unguard": unguard,

  "entity.attribute": (who, attribute) => entity(who).get(attribute),
  "entity.get": (who, attribute) => [entity(who).get(attribute)],
  "entity.set": (who, attribute, value) => entity(who).set(attribute, value),
  "get-numbers": (who, attribute) => ["x", "y"].map((name) => entity(who).getNumbers(attribute)[name]),
  "set-numbers": (who, attribute, numbers) => entity(who).setNumbers(attribute, numbers),
  "entity.find": (label) => [Entity.find(label)],
  "entity.kind": (who) => entity(who).kind(),
  "entity.body-of": (who) => ({ ...entity(who).body(), at: listed(entity(who).body().at) }),
  "entity.matches": (who, pattern) => entity(who).matches(pattern),
  "entity.all": Entity.all,
  "entity.nearest": (name, near, range, pattern, limit) => world(name).nearest(point(near), range, pattern, limit),
  "entity.has-permission": (who, permission) => entity(who).hasPermission(permission),
  "entity.spawn": (name, label, kind, at, options) => world(name).spawn(label, kind, point(at), options),
  "entity.remove": (who, reason) => entity(who).remove(reason),
  "entity.give": (who, item, count) => entity(who).give(item, count),
  "sight.in-line": (who, range) => entity(who).inLine(range),

  "motion.go": (who, to, speed, within) => entity(who).go(point(to), speed, within),
  "motion.halt": (who) => entity(who).halt(),
  "motion.look": (who, at) => entity(who).look(point(at)),
  "motion.place": (who, at, yaw) => entity(who).place(point(at), yaw),
  "motion.steer": (labels, at, yaw) => {
    const intents = new Intents();
    for (const label of labels) intents.place(entity(label), point(at), yaw);
    return intents.finish().map(({ who, code }) => [who, code]);
  },
  "motion.teleport": (who, to, name) => entity(who).teleport(point(to), name && world(name)),
  "motion.is-clear": (who, to) => entity(who).isClear(point(to)),
  "motion.nearest-reachable": (who, goals, within) => [listed(entity(who).nearestReachable(goals.map(point), within))],
  "motion.spot-beside": (who, preferred, needs) => [listed(entity(who).spotBeside(point(preferred), needs))],
  "motion.foothold": (who, near) => [listed(entity(who).foothold(point(near)))],
  "motion.leap": (who, to) => entity(who).leap(point(to)),
  "motion.nearest-outdoors": (who, floors, around, range) => [listed(entity(who).nearestOutdoors(floors, point(around), range))],
  "motion.hazard": (who, at) => [entity(who).hazard(point(at))],
  "motion.nearest-safe": (who, around, range, options) =>
    [listed(entity(who).nearestSafe(point(around), range, options && { maySwim: options.may_swim }))],

  "leases.take": (who, priority, ticks) => entity(who).borrow(priority, ticks),
  "leases.give-back": (who) => entity(who).giveBack(),
  "leases.insist": (who, priority) => entity(who).insist(priority),

  "tables.open": (pattern) => {
    opened = table({ id: column.entity(), world: column.world(), at: column.position(), health: column.number() }, pattern);
  },
  "tables.skip": (who, ticks) => entity(who).skipUntil(now() + ticks),
  table: () => [...opened].map((row) => [row.id, row.world, listed(row.at), row.health]),

  "events.listen": (event, pattern) => onEvent(event, pattern, ({ subject, other, details }) => tell([subject, other, details])),
  "events.consume": () => onEvent("used", {}, consume),
  "events.emit": emit,
  "events.sound": (who, sound) => entity(who).sound(sound),
  "events.particle": (who, particle) => entity(who).particle(particle),
  "events.message": (who, key, text) => entity(who).message(key, text),
  "events.dialog": (who, form) => entity(who).dialog(form),

  "rows.get": (key) => [rows.get(key)],
  "rows.set": (key, value = null) => rows.set(key, value),
  "rows.scan": rows.scan,
  "store.get": store.get,
  "store.merge": store.merge,
  "store.put": store.put,
  "store.unwatch": store.unwatch,
  "store-update": (key, more) => store.update(key, ({ coins }) => ({ coins: coins + more })),

  "registry.put": (topic, key, data, { for_caller, ...rest } = {}) =>
    registry.put(topic, key, data, { ...rest, forCaller: for_caller }),
  "registry.remove": (topic, key, options) => registry.remove(topic, key, { forCaller: options?.for_caller }),
  "registry.clear": (provider, options) => registry.clear(provider, { forCaller: options?.for_caller }),
  "registry.clear-all": registry.clearAll,
  "registry.entries": (topic) => registry.entries(topic).map(({ owner, key, priority, data }) => [owner, key, priority, data]),
  "registry.is-loaded": registry.isLoaded,
  "registry.holds-for": (key, who) => entry(key).holdsFor(entity(who)),
  "registry.holds-for-value": (key, value) => entry(key).holdsForValue(value),
  "registry.ask": (key, name, question) => [entry(key).ask(name, question)],
  "registry.notify": (key, name, notice) =>
    registry.notify([entry(key).recipient(name), registry.traced("probed", { what: "notified" })], notice),
  "requests.send": (guest, command, args) => requestNow(guest, command, args, tell, tellCode),
  "requests.send-when-loaded": (guest, command, args) => request(guest, command, args, tell, tellCode),
  "requests.query": query,

  "petting.add-kind": petting.addKind,
  "petting.remove-kind": petting.removeKind,
  "petting.add-rule": () => {
    petting.addRule("Npc", "ham", (target) => target.label() === "ham");
    petting.addRule("Hand", "brush", (item) => item === "brush");
    petting.addRule("Hand", "comb", { item: "comb" });
  },
  "petting.remove-rule": petting.removeRule,
  "petting.subscribe": () => {
    petting.subscribe("CanPet", "shy", (pet) => !pet.patter.get("sneaking") || { cancel: `${pet.targetLabel} is shy` }, {
      filter: { kind: "pig" },
    });
    petting.subscribe("PetStart", "tell", (pet) => tell(["PetStart", pet.patter, pet.target, pet.mode]), { targetKind: "Npc" });
    // What it returns isn't JSON, and must be dropped.
    petting.subscribe("PetStart", "careless", (pet) => pet.target.id);
    petting.subscribe("PetEnd", "tell", (pet) => tell(["PetEnd", pet.patterLabel, pet.targetLabel, pet.reason]), {
      filter: (target) => target.kind() === "pig",
    });
  },
  "petting.unsubscribe": petting.unsubscribe,
  "petting.refuse": petting.refuse,
  "petting.clear": petting.clear,
  "petting.sessions": (who) =>
    petting.sessions(entity(who)).map((it) => [it.patter, it.target, it.source, now() - it.startedTick]),
  "petting.apply": (patter, target, options) => petting.apply(entity(patter), entity(target), options, tell),
  "petting.release": (patter, target) => petting.release(entity(patter), entity(target), {}, tell),
  "petting.may-touch": (patter, target) => petting.mayTouch(entity(patter), entity(target), () => tell("may touch")),
  "petting.may-hold": (patter, target) => petting.mayHold(entity(patter), entity(target), () => tell("may hold")),
  "petting.request": (command, args) => petting.request(command, args, tell),

  "life.add-need": life.addNeed,
  "life.add-furniture": life.addFurniture,
  "life.add-food": life.addFood,
  "life.add-activity": () =>
    life.addActivity({
      name: "rolling", need: "itch", block: "moss", length: "2s", needs: { itch: -100 }, urgency: "errand",
      wants: ({ pet, petLabel }) => pet.label() === "rex" && { why: `${petLabel} itches` },
      on_start: ({ activity, pet, block }) => tell(["start", activity, pet, listed(block)]),
      on_end: ({ activity, petLabel, finished }) => tell(["end", activity, petLabel, finished]),
    }),
  "life.remove": (what, name) => life.remove(what, name, tell),
  "life.additions": () => life.additions(tell),
  "life.needs": (who) => life.needs(entity(who)),
  "life.status": (who) => life.status(entity(who), tell),
  "life.order": (who, order) => life.order(entity(who), order),
  "life.rest-spot": (who, at) => life.restSpot(entity(who), point(at), tell),
  "life.adjust": (who, needs) => life.adjust(entity(who), needs, tell),
  "life.doing": (who, doing) => life.doing(entity(who), doing),

  catch: () => {
    try {
      return new Entity(999).label();
    } catch (error) {
      return error instanceof Refusal && error.code;
    }
  },
  // @ts-expect-error The speed is text.
  "wrong-argument": () => entity("daisy").go({ x: 0, y: 0, z: 0 }, "fast"),
};

const OTHERS = `entity.label print sleep random copy rows nearest find form steer skip
  refuse stale crash forgotten mistakes stale-tick fault shown unset`.split(/\s+/);

export const manifest = {
  name: "probe",
  fuel: { base: 200_000_000 },
  grants: ["blocks", "spawn", "entities", "store"],
  config: { type: "object", properties: { word: { type: "string" } } },
  claims: [{ pattern: { kind: "cow" }, priority: 0 }],
  attributes: {
    ...Object.fromEntries(
      [...Object.keys(COPIES), "probe:position"].map((name) => [name, { holds: { type: name.split(":")[1] } }]),
    ),
    "probe:numbers": { holds: { type: "numbers", min: 0, max: 9 } },
  },
  blocks: { "probe:griddle": { traits: ["harmful"] }, "probe:shelf": { bottom: 0.25, top: 0.5 } },
  item_traits: { "probe:kibble": ["food"] },
  events: { probed: { keys: ["what"] } },
  commands: Object.fromEntries([...Object.keys(CONFORMANCE), ...OTHERS].map((name) => [name, {}])),
};

/** @param {Start} begun */
export function start(begun) {
  const cows = table({ id: column.entity(), at: column.position(), owner: column.linked({ id: column.entity() }) }, { kind: "cow" });
  onEvent("teleported", { kind: "cow" }, (event) => emit("probed", { what: event.subject?.label() }));
  onStop((cause) => emit("probed", { what: cause }));
  request("petting", "GetVersion", [], (version) => emit("probed", { what: version }));
  request("petting", "RegisterReachAngle", [2, callback("petting", "angle", () => 0.5)]);

  for (const [name, run] of Object.entries(CONFORMANCE)) onCommand(name, ({ args }) => run(...(args ?? [])));
  onCommand("entity.label", ({ player }) => player?.label());

  onCommand("print", () => {
    console.log(begun.config.word, "one\ntwo");
    console.warn("three");
  });
  onCommand("sleep", () => Date.now() / 1000);
  onCommand("random", () => Math.random());
  onCommand("copy", ({ player }) => {
    const cow = player?.get("riding");
    for (const [name, attribute] of Object.entries(COPIES)) cow.set(name, player?.get(attribute));
    cow.set("probe:position", player?.at());
    cow.set("probe:position", cow.get("probe:position"));
  });
  onCommand("rows", () => [...cows].map((cow) => [cow.id.label(), cow.at.z, cow.owner?.id.label()]));
  onCommand("steer", () => steer([...cows].map((cow) => cow.id)));
  onCommand("skip", ({ args: until }) => {
    const [[daisy, wild], intents] = [[...cows], new Intents()];
    daisy.id.skipUntil(until[0]);
    intents.skipUntil(wild.id, until[1]);
    intents.finish();
  });
  onCommand("refuse", () => {
    throw refusal("not today");
  });
  onCommand("nearest", ({ player }) => player?.nearest(9, { kind: "cow" }).map((cow) => cow.label()));
  onCommand("find", ({ args: label }) => Entity.find(label)?.kind());
  onCommand("form", ({ player }) => player?.dialog({ title: "Hello", fields: [{ text: "There" }] }));
  onCommand("stale", () => new Entity(999).label());
  onCommand("crash", crash);
  onCommand("mistakes", ({ args: [part, parts] }) => sweep(entity("daisy"), part, parts));
  onCommand("shown", () => shown(entity("daisy")));
  onCommand("unset", tellUnset);
  giveFault();
  onCommand("stale-tick", () => onTick(() => new Entity(999).label()));
}

/**
 * Gives more intents than one batch holds.
 * @param {Entity[]} cows
 */
function steer([daisy, wild]) {
  const intents = new Intents();
  for (let z = 0; z < 5000; z++) intents.place(daisy, { x: 3, y: 0, z }, 0);
  intents.go(daisy, { x: 0, y: 0, z: 0 }, 5);
  intents.halt(daisy);
  intents.look(daisy, { x: 9, y: 0, z: 4999 });
  intents.halt(new Entity(999));
  intents.go(wild, { x: 5, y: 0, z: 15 }, 5, 2);
  return intents.finish().map(({ who, code }) => [Number(who.id), code]);
}

function crash() {
  throw new RangeError("the bowl is empty");
}
