// Gives each parameter of each helper every sort of wrong value. mistakes.json holds the expectations.

import * as helper from "./petwright/index.js";
import { registered } from "./petwright/handlers.js";

const { Entity, Intents, Refusal, World, column, life, log, petting, registry, rows, store } = helper;

const AT = { x: 1, y: 0, z: 1 };
const NEVER_RIGHT = Symbol("wrong");
const SOMETIMES_RIGHT = [
  undefined, null, true, -1, 0.5, 2 ** 70, NaN, 1n, "\ud800", [null], { ...AT, z: "1" }, new Map([[1, -1]]),
];
const run = () => {};

/**
 * Each function, by its object and name, with right arguments in order.
 * @param {helper.Entity} pet
 * @returns {[any, string, Record<string, unknown>][]}
 */
function calls(pet) {
  const [world, intents] = [pet.world(), new Intents()];
  registry.put("probe/mistakes", "key", null);
  const [entry] = registry.entries("probe/mistakes");
  const pair = { patter: pet, target: pet };
  return [
    [Entity, "find", { label: "a" }],
    [Entity, "all", { pattern: {} }],
    [pet, "get", { attribute: "name" }],
    [pet, "set", { attribute: "name", value: "a" }],
    [pet, "getNumbers", { attribute: "probe:numbers" }],
    [pet, "setNumbers", { attribute: "probe:numbers", numbers: {} }],
    [pet, "matches", { pattern: {} }],
    [pet, "nearest", { range: 1, pattern: {}, limit: 1 }],
    [pet, "inLine", { range: 1 }],
    [pet, "hasPermission", { permission: "a" }],
    [pet, "give", { item: "a", count: 1 }],
    [new Entity(999), "remove", { reason: "a" }],
    [pet, "sound", { sound: "a" }],
    [pet, "particle", { particle: "a" }],
    [pet, "message", { key: "a", text: "a" }],
    [pet, "dialog", { form: {} }],
    [pet, "borrow", { priority: 1, ticks: 1 }],
    [pet, "insist", { priority: 1 }],
    [pet, "skipUntil", { tick: 1 }],
    [pet, "go", { to: AT, speed: 1, within: 1 }],
    [pet, "look", { at: AT }],
    [pet, "place", { at: AT, yaw: 1 }],
    [pet, "teleport", { to: AT, world }],
    [pet, "leap", { to: AT }],
    [pet, "isClear", { to: AT }],
    [pet, "nearestReachable", { goals: [AT], within: 1 }],
    [pet, "nearestOutdoors", { floors: ["grass"], around: AT, range: 1 }],
    [pet, "hazard", { at: AT }],
    [pet, "nearestSafe", { around: AT, range: 1, options: {} }],
    [pet, "foothold", { near: AT }],
    [pet, "spotBeside", { preferred: AT, needs: pet.body() }],
    [intents, "go", { who: pet, to: AT, speed: 1, within: 1 }],
    [intents, "halt", { who: pet }],
    [intents, "look", { who: pet, at: AT }],
    [intents, "place", { who: pet, at: AT, yaw: 1 }],
    [intents, "skipUntil", { who: pet, tick: 1 }],
    [World, "find", { name: "a" }],
    [world, "block", { at: AT }],
    [world, "setBlock", { at: AT, kind: "air", state: {} }],
    [world, "blockMatches", { at: AT, kinds: ["a"] }],
    [world, "findBlocks", { near: AT, range: 1, kinds: ["a"], limit: 1 }],
    [world, "isUnderSky", { at: AT }],
    [world, "nearest", { near: AT, range: 1, pattern: {}, limit: 1 }],
    [world, "spawn", { label: "daisy", kind: "cow", at: AT, options: {} }],
    [helper, "itemMatches", { item: "a", kinds: ["a"] }],
    [helper, "attempt", { what: "haunt", details: {} }],
    [helper, "guard", { key: "a", attempts: ["haunt"], role: "actor", pattern: {} }],
    [helper, "unguard", { key: "a" }],
    [helper, "table", { shape: { id: column.entity() }, pattern: {} }],
    [helper, "onTick", { run }],
    [helper, "onStop", { run }],
    [helper, "onEvent", { event: "species", pattern: {}, run }],
    [helper, "onCommand", { command: "a", run }],
    [helper, "callback", { provider: "a", name: "a", run }],
    [helper, "emit", { event: "probed", keys: {} }],
    [log, "debug", { text: "a" }],
    [rows, "get", { key: "a" }],
    [rows, "set", { key: "a", value: 1 }],
    [rows, "scan", { prefix: "a" }],
    [store, "get", { key: "a" }],
    [store, "merge", { key: "a", patch: {} }],
    [store, "put", { key: "a", value: 1, expected: 0 }],
    [store, "update", { key: "a", change: () => 1 }],
    [store, "unwatch", { key: "a" }],
    [helper, "request", { guest: "a", command: "a", args: 1, then: run, otherwise: run }],
    [helper, "query", { guest: "a", prefix: "a" }],
    [registry, "put", { topic: "a/a", key: "a", data: 1, options: {} }],
    [registry, "remove", { topic: "a/a", key: "a", options: {} }],
    [registry, "clear", { provider: "a", options: {} }],
    [registry, "entries", { topic: "a/a" }],
    [registry, "isLoaded", { owner: "a" }],
    [registry, "traced", { event: "probed", keys: {} }],
    [registry, "notify", { recipients: [], notice: 1 }],
    [entry, "holdsFor", { entity: pet }],
    [entry, "holdsForValue", { value: 1 }],
    [entry, "ask", { callback: "a", question: 1 }],
    [entry, "recipient", { callback: "a" }],
    [life, "addNeed", { need: {} }],
    [life, "addActivity", { activity: {} }],
    [life, "remove", { what: "need", name: "a" }],
    [life, "needs", { pet }],
    [life, "order", { pet, order: "stay" }],
    [life, "restSpot", { pet, at: AT }],
    [life, "adjust", { pet, needs: {} }],
    [petting, "addKind", { kind: "cow", options: {} }],
    [petting, "addRule", { rule: "Npc", key: "a", predicate: {}, options: {} }],
    [petting, "subscribe", { hook: "PetEnd", key: "a", run, options: {} }],
    [petting, "refuse", { key: "a", pattern: {}, reason: "a" }],
    [petting, "sessions", { target: pet }],
    [petting, "apply", { ...pair, options: {} }],
    [petting, "release", { ...pair, options: {} }],
    [petting, "request", { command: "GetVersion", args: [] }],
  ];
}

/** @param {() => void} call */
function typeErrorOf(call) {
  try {
    call();
  } catch (error) {
    if (error instanceof TypeError) return error.message;
    if (!(error instanceof Refusal)) throw error;
  }
  return "";
}

/**
 * Returns how many parameters were tried, and each mistake that passed or wasn't named, for one part of the calls.
 * @param {helper.Entity} pet
 * @param {number} part
 * @param {number} parts
 */
export function sweep(pet, part, parts) {
  let tried = 0;
  const unnamed = [];
  for (const [owner, method, args] of calls(pet).filter((_, index) => index % parts === part)) {
    for (const name of Object.keys(args)) {
      tried++;
      for (const wrong of [NEVER_RIGHT, ...SOMETIMES_RIGHT]) {
        const outcome = typeErrorOf(() => owner[method](...Object.values({ ...args, [name]: wrong })));
        const isNamed = outcome.includes(`\`${name}`);
        if (!isNamed && (outcome || wrong === NEVER_RIGHT)) unnamed.push(`${method}(${name} = ${String(wrong)}): ${outcome}`);
      }
    }
  }
  if (!typeErrorOf(() => store.merge("a", { coins: NaN })).includes("NaN, under `coins`")) unnamed.push("NaN was taken for null");
  if (part === 0) unnamed.push(...asyncHandlersThatPass(pet));
  return { tried, unnamed };
}

/**
 * Gives an async function wherever one is taken, and calls it as the host would.
 * @param {helper.Entity} pet
 */
function asyncHandlersThatPass(pet) {
  /** @type {any} */
  const late = async () => {};
  /** @type {any} */
  const message = { id: pet.id, pet, patter: pet, target: pet };
  /** @type {<Key, Run>(handlers: Map<Key, Run>) => Run | undefined} */
  const take = (handlers) => {
    const [key, last] = [...handlers].at(-1) ?? [];
    if (key !== undefined) handlers.delete(key);
    return last;
  };
  const callBack = () => take(registered.callbacks)?.(message);
  /** @type {Record<string, [() => void, () => void]>} */
  const ways = {
    onTick: [() => helper.onTick(late), () => registered.tickers.pop()?.(0)],
    onStop: [() => helper.onStop(late), () => registered.stoppers.pop()?.("unload")],
    onEvent: [() => helper.onEvent("sky", {}, late), () => take(registered.listeners)?.(message)],
    callback: [() => helper.callback("a", "late", late), callBack],
    then: [() => helper.request("a", "a", 1, late), () => take(registered.replies)?.then?.(1)],
    otherwise: [() => helper.request("a", "a", 1, run, late), () => take(registered.replies)?.otherwise(message)],
    hook: [() => petting.subscribe("PetHold", "late", late), callBack],
    predicate: [() => petting.addRule("Player", "late", late), callBack],
    wants: [() => life.addActivity({ name: "late", wants: late }), () => (take(registered.replies), callBack())],
    change: [run, () => store.update("a", late)],
    nested: [run, () => rows.set("a", [late()])],
  };
  return Object.keys(ways).filter((name) => {
    const [give, call] = ways[name];
    give();
    return !/async|Promise/.test(typeErrorOf(call));
  });
}

/** @type {Record<string, () => any>} */
const FAULTS = {
  async: async () => {},
  unwritable: () => 1n,
  "throw-value": () => {
    throw { reason: "odd" };
  },
  parse: () => JSON.parse("{"),
  recurse: () => FAULTS.recurse(),
};

/** The handler is given here, so each fault but the last must name this file. */
export function giveFault() {
  helper.onCommand("fault", ({ args: name }) => FAULTS[name]());
}

/**
 * An entity and a world as they are printed, and the error for an entity in place of a whole number.
 * @param {any} pet
 */
export const shown = (pet) => [pet, pet.world(), typeErrorOf(() => pet.give("bone", pet))];

/** Tells whether columns that are unset give null. */
export function tellUnset() {
  const cows = helper.table({ mount: column.entity("riding"), where: column.world("riding.world") }, { kind: "cow" });
  helper.onTick(() => {
    for (const { mount, where } of cows) helper.emit("probed", { what: [mount === null, where === null] });
  });
}
