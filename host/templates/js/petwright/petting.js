// The service `petting`. Registering makes entries under its topics, so it works whether or not the engine is loaded.
// Using a key again replaces what it named.

import * as check from "./check.js";
import { Entity } from "./entity.js";
import { callback, handler } from "./handlers.js";
import * as registry from "./registry.js";
import { query, requestNow } from "./requests.js";

/** @import { Json, NotAsync, Pattern } from "./types.js" */

/** @typedef {"Tap" | "Hold"} Mode */
/** @typedef {"Local" | "Synced" | "Manual"} Source */
/** @typedef {"Released" | "Timeout" | "TargetLost" | "Replaced" | "WorldUnload" | "Manual"} Reason */
/** @typedef {{applied: boolean, code: string, reason?: string}} Outcome */
/** @typedef {{display_name?: string, allow_world_pet?: boolean, show_chat_button?: boolean, button_text?: string}} Definition */
/** @typedef {{definition?: Definition, priority?: number}} Terms The lower priority number wins. The default is 100. */

/**
 * What a hook's function sees.
 * @typedef {object} Petting
 * @property {Entity} patter
 * @property {Entity} target By the end it may have gone.
 * @property {string} patterLabel
 * @property {string} targetLabel
 * @property {Source} source
 * @property {number} tick
 * @property {string} issuer The owner that applied the pet.
 * @property {Mode | null} mode For `PetStart`.
 * @property {Reason | null} reason For `PetEnd`.
 */

/**
 * What each hook's function answers. Those that answer may only read.
 * @typedef {{CanPet: boolean | {cancel: string}, ReachAngle: number | null} & Record<"PetStart" | "PetHold" | "PetEnd", NotAsync>} Hooks
 */

/**
 * What each sort of rule tests.
 * @typedef {{Npc: Entity, Player: Entity, PlayerRequirement: Entity, Hand: string}} Rules
 */

/**
 * A pattern, which costs no call, or a function, which may only read.
 * @template Subject
 * @typedef {{[key: string]: {} | null} | ((subject: Subject) => boolean)} Predicate
 */

/**
 * @typedef {object} Session
 * @property {Entity} patter
 * @property {Entity} target
 * @property {Source} source
 * @property {string} issuer
 * @property {number} startedTick
 * @property {number} lastRefreshTick
 */

const ENGINE = "petting";
const API_VERSION = 2;
const HIGH_PRIORITY = 0;
const KIND_KEY = "definition";
const HOOKS = ["CanPet", "ReachAngle", "PetStart", "PetHold", "PetEnd"];
const RULES = ["Npc", "Player", "PlayerRequirement", "Hand"];
const SOURCES = ["Local", "Synced", "Manual"];

/** @param {string} hook */
const hookTopic = (hook) => `${ENGINE}/hook/${check.oneOf(hook, "hook", HOOKS)}`;

/** @param {string} rule */
const ruleTopic = (rule) => `${ENGINE}/rule/${check.oneOf(rule, "rule", RULES)}`;

/** @param {string} kind It is spelt here as the host spells species. */
function kindTopic(kind) {
  const folded = check.text(kind, "kind").trim().toLowerCase().replace(/[- ]/g, "_");
  return `${ENGINE}/kind/${folded.replace(/^minecraft:/, "")}`;
}

/**
 * The engine passes over an entry that it can't read, so a mistake must be caught here.
 * @param {Definition} definition
 */
function checkedDefinition(definition = {}) {
  check.options(definition, "definition", ["display_name", "allow_world_pet", "show_chat_button", "button_text"]);
  for (const [key, value] of Object.entries(definition)) {
    const checkValue = key === "display_name" || key === "button_text" ? check.text : check.flag;
    if (value !== undefined) checkValue(value, `definition.${key}`);
  }
  return definition;
}

/**
 * Makes an entry, with its predicate as the entry's condition or as a callback.
 * @type {(topic: string, key: string, data: object, priority?: number, predicate?: Predicate<any>) => void}
 */
function put(topic, key, data, priority, predicate) {
  if (typeof predicate !== "function") return registry.put(topic, key, data, { priority, condition: predicate });
  const name = `${topic} ${key} predicate`;
  callback(ENGINE, name, (subject) => Boolean(check.notAsync(predicate(subject.item ?? new Entity(subject.id)))));
  registry.put(topic, key, { ...data, predicate: name }, { priority });
}

/** @type {<Subject>(value: Predicate<Subject>, name: string) => Predicate<Subject>} */
const checkedPredicate = (value, name) => (typeof value === "function" ? value : check.object(value, name));

/**
 * Makes a species pettable, and any that is `like` it. Doing so again changes only the definition.
 * @param {string} kind
 * @param {Terms} options
 */
export function addKind(kind, options = {}) {
  const { definition, priority } = check.options(options, "options", ["definition", "priority"]);
  const topic = kindTopic(kind);
  const [earlier] = registry.entries(topic);
  put(topic, KIND_KEY, { definition: checkedDefinition(definition) }, earlier?.priority ?? priority);
}

/** @param {string} kind */
export const removeKind = (kind) => registry.remove(kindTopic(kind), KIND_KEY);

/**
 * @template {keyof Rules} Rule
 * @param {Rule} rule
 * @param {string} key
 * @param {Predicate<Rules[Rule]>} predicate
 * @param {Terms} options For an `Npc` rule.
 */
export function addRule(rule, key, predicate, options = {}) {
  const { definition, priority } = check.options(options, "options", ["definition", "priority"]);
  put(ruleTopic(rule), key, { definition: checkedDefinition(definition) }, priority, checkedPredicate(predicate, "predicate"));
}

/** @type {(rule: keyof Rules, key: string) => boolean} */
export const removeRule = (rule, key) => registry.remove(ruleTopic(rule), key);

/**
 * @template {keyof Hooks} Hook
 * @param {Hook} hook
 * @param {string} key
 * @param {(petting: Petting) => Hooks[Hook]} run
 * @param {{priority?: number, targetKind?: "Player" | "Npc", filter?: Predicate<Entity>}} options
 */
export function subscribe(hook, key, run, options = {}) {
  const topic = hookTopic(hook);
  check.callable(run, "run");
  const { priority, targetKind, filter } = check.options(options, "options", ["priority", "targetKind", "filter"]);
  if (targetKind !== undefined) check.oneOf(targetKind, "targetKind", ["Player", "Npc"]);
  if (filter !== undefined) checkedPredicate(filter, "filter");
  const called = callback(ENGINE, `${hook} ${check.text(key, "key")}`, (message) => {
    const answer = check.notAsync(run(pettingOf(message)));
    return hook === "CanPet" || hook === "ReachAngle" ? answer : null;
  });
  put(topic, key, { handler: called, target_kind: targetKind }, priority, filter);
}

/** @type {(message: Json) => Petting} */
function pettingOf({ patter, target, source, tick, issuer, mode = null, reason = null }) {
  const labels = { patterLabel: patter.label, targetLabel: target.label };
  return { patter: new Entity(patter.id), target: new Entity(target.id), ...labels, source, tick, issuer, mode, reason };
}

/** @type {(hook: keyof Hooks, key: string) => boolean} */
export const unsubscribe = (hook, key) => registry.remove(hookTopic(hook), key);

/**
 * Refuses taps on the targets that match. It needs no callback, so it holds while this guest is faulted.
 * @type {(key: string, pattern: Pattern, reason: string) => void}
 */
export function refuse(key, pattern, reason) {
  const data = { handler: { cancel: check.text(reason, "reason") } };
  put(hookTopic("CanPet"), key, data, HIGH_PRIORITY, check.object(pattern, "pattern"));
}

/** Removes all of this guest's kinds, rules and hooks. Returns how many there were. */
export const clear = () => registry.clear(ENGINE);

/**
 * A target's open sessions. It needs no request, so it works inside a hook too.
 * @param {Entity} target
 * @returns {Session[]}
 */
export function sessions(target) {
  const prefix = `session/${check.instance(target, "target", Entity).id}/`;
  if (!registry.isLoaded(ENGINE)) return [];
  return query(ENGINE, prefix).map(([, session]) => ({
    patter: new Entity(session.patter.id),
    target,
    source: session.source,
    issuer: session.issuer,
    startedTick: session.started_tick,
    lastRefreshTick: session.last_refresh_tick,
  }));
}

/**
 * Runs one of the engine's commands, with the version put in front of `args`.
 * @type {(command: string, args: Json[], then?: (result: Json) => NotAsync) => void}
 */
export function request(command, args, then) {
  requestNow(ENGINE, command, [API_VERSION, ...check.list(args, "args", (arg) => arg)], then);
}

/** @type {(patter: Entity, target: Entity) => Entity[]} */
const pair = (patter, target) => [check.instance(patter, "patter", Entity), check.instance(target, "target", Entity)];

/**
 * A hold is checked only for a living target: ask `mayHold` first, and apply it again every 10 ticks.
 * @type {(patter: Entity, target: Entity, options?: {mode?: Mode, source?: Source}, then?: (outcome: Outcome) => NotAsync) => void}
 */
export function apply(patter, target, options = {}, then = undefined) {
  const { mode = "Tap", source = "Local" } = check.options(options, "options", ["mode", "source"]);
  const how = [check.oneOf(mode, "mode", ["Tap", "Hold"]), check.oneOf(source, "source", SOURCES)];
  request("ApplyPet", [...pair(patter, target), ...how], then);
}

/** @type {(patter: Entity, target: Entity, options?: {source?: Source}, then?: (wasOpen: boolean) => NotAsync) => void} */
export function release(patter, target, options = {}, then = undefined) {
  const { source = "Local" } = check.options(options, "options", ["source"]);
  request("EndPet", [...pair(patter, target), "Released", check.oneOf(source, "source", SOURCES)], then);
}

/**
 * Runs `then` if the patter can pet with what they hold, and the target's definition has `allow_world_pet`. The engine
 * leaves both checks to its consumers. With no engine loaded, nothing runs.
 * @type {(patter: Entity, target: Entity, then: () => NotAsync) => void}
 */
export function mayTouch(patter, target, then) {
  pair(patter, target);
  const run = handler(then, "then");
  if (!registry.isLoaded(ENGINE)) return;
  request("IsPetHand", [patter], (isPetHand) => {
    if (isPetHand) request("GetDefinition", [target], (definition) => definition?.allow_world_pet && run());
  });
}

/**
 * As `mayTouch`, but it must also pass every check that the engine makes of a tap, except the cooldown.
 * @type {(patter: Entity, target: Entity, then: () => NotAsync) => void}
 */
export function mayHold(patter, target, then) {
  const run = handler(then, "then");
  mayTouch(patter, target, () => request("CanPet", [patter, target], (canPet) => canPet && run()));
}
