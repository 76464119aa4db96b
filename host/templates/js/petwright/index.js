// A thin, typed layer over the host's imports. Register tables and handlers in the guest's `start`.

import entity from "petwright:plugin/entity@1.0.0";
import events from "petwright:plugin/events@1.0.0";
import motion from "petwright:plugin/motion@1.0.0";
import requests from "petwright:plugin/requests@1.0.0";
import tables from "petwright:plugin/tables@1.0.0";

/**
 * @typedef {any} Json
 * @typedef {Record<string, Json>} Pattern Matches entities, such as `{ kind: "wolf", health: { max: 5 } }`.
 * @typedef {{x: number, y: number, z: number}} Vec3 A position. One block is one unit, and y is up.
 * @typedef {null | boolean | number | string | Entity | Vec3 | string[] | Map<string, number>} Value
 * @typedef {{cause: "load" | "reload" | "fault" | "restart", config: Json}} Start
 * @typedef {{subject: Entity | null, other: Entity | null, details: Json}} Event See `listen` in wit/subscriptions.wit.
 * @typedef {{args: Json, owner: string, isGuest: boolean, player: Entity | null}} Call
 */

/**
 * An error to throw for a command that fails, or a guest that won't start. The host's refusals have the same
 * `payload`. Uncaught, such an error is logged, and is no fault.
 * @param {string} message
 */
export function refusal(message, code = "failed") {
  return Object.assign(new Error(message), { payload: { code, message } });
}

/** @type {(a: Vec3, b: Vec3) => number} */
export const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);

/** Only its driver may move an entity. Compare two by `id`. */
export class Entity {
  /** @param {number | bigint} id */
  constructor(id) {
    /** What the WIT's functions take. */
    this.id = BigInt(id);
  }

  /**
   * The entity that scenarios and traces call this, or null.
   * @param {string} label
   */
  static find(label) {
    const id = entity.find(checked(label, "string"));
    return id ? new Entity(id) : null;
  }

  /** @returns {string} What scenarios and traces call it. */
  label() {
    return entity.label(this.id);
  }

  /** @returns {string} */
  kind() {
    return entity.kind(this.id);
  }

  /** @returns {Vec3} */
  at() {
    return entity.bodyOf(this.id).at;
  }

  /**
   * The matching entities within `range` of it, nearest first. It is among them if it matches.
   * @param {number} range
   * @param {Pattern} pattern
   * @returns {Entity[]}
   */
  nearest(range, pattern, limit = 16) {
    const { world, at } = entity.bodyOf(this.id);
    const ids = entity.nearest(world, at, checked(range, "number"), JSON.stringify(checked(pattern, "object")), limit);
    return Array.from(ids, (/** @type {bigint} */ id) => new Entity(id));
  }

  /**
   * @param {string} attribute
   * @returns {any}
   */
  get(attribute) {
    const { tag, val = null } = entity.get(this.id, handleOf(attribute));
    if (tag === "entity") return new Entity(val);
    return tag === "counts" ? new Map(val) : val;
  }

  /**
   * @param {string} attribute
   * @param {Value} value `null` restores the default.
   */
  set(attribute, value) {
    entity.set(this.id, handleOf(attribute), tagged(value));
  }

  /**
   * Sets off along a path. The event `arrived` or `blocked` tells how it ended.
   * @param {Vec3} to
   * @param {number} speed In blocks a second.
   */
  go(to, speed, within = 0) {
    motion.go(this.id, position(to), checked(speed, "number"), checked(within, "number"));
  }

  halt() {
    motion.halt(this.id);
  }

  /** @param {Vec3} at */
  look(at) {
    motion.look(this.id, position(at));
  }

  /**
   * Leaves it out of this guest's tables before that tick. Events about it still come.
   * @param {number} tick
   */
  skipUntil(tick) {
    tables.skip(this.id, BigInt(checked(tick, "number")));
  }

  /** @param {string} sound */
  sound(sound) {
    events.sound(this.id, checked(sound, "string"));
  }

  /** @param {string} particle */
  particle(particle) {
    events.particle(this.id, checked(particle, "string"));
  }

  /**
   * Sends a player text.
   * @param {string} key Stable, for translation.
   * @param {string} text
   */
  message(key, text) {
    events.message(this.id, checked(key, "string"), checked(text, "string"));
  }

  /**
   * Shows a player a form. The answer comes as a call of its `command`.
   * @param {{title?: string, fields: Json[], command?: string, submit?: string, context?: Json}} form
   */
  dialog(form) {
    events.dialog(this.id, JSON.stringify(checked(form, "object")));
  }
}

const NUMBERS_PER_INTENT = 7;
const INTENTS_PER_BATCH = 1024;

/** Gathers `Entity.go` and its like into batches, which is quicker for a tick that moves many entities. */
export class Intents {
  #numbers = new Float64Array(INTENTS_PER_BATCH * NUMBERS_PER_INTENT);
  #used = 0;
  /** @type {{who: Entity, code: string, message: string}[]} */
  #refused = [];

  /**
   * @param {Entity} who
   * @param {Vec3} to
   * @param {number} speed In blocks a second.
   */
  go(who, to, speed, within = 0) {
    this.#add(0, who, to, speed, within);
  }

  /** @param {Entity} who */
  halt(who) {
    this.#add(1, who, { x: 0, y: 0, z: 0 });
  }

  /**
   * @param {Entity} who
   * @param {Vec3} at
   */
  look(who, at) {
    this.#add(2, who, at);
  }

  /**
   * Puts it somewhere, with no path and no event.
   * @param {Entity} who
   * @param {Vec3} at
   * @param {number} yaw
   */
  place(who, at, yaw) {
    this.#add(3, who, at, yaw);
  }

  /**
   * @param {Entity} who
   * @param {number} tick
   */
  skipUntil(who, tick) {
    this.#add(4, who, { x: 0, y: 0, z: 0 }, tick);
  }

  /** Call this last. It has every intent done, in order, and returns those that were refused. */
  finish() {
    this.#send();
    return this.#refused.splice(0);
  }

  /**
   * @param {number} verb
   * @param {Entity} who
   * @param {Vec3} point
   */
  #add(verb, who, { x, y, z }, first = 0, second = 0) {
    this.#numbers.set([verb, Number(who.id), x, y, z, first, second], this.#used);
    this.#used += NUMBERS_PER_INTENT;
    if (this.#used === this.#numbers.length) this.#send();
  }

  #send() {
    const batch = this.#numbers.slice(0, this.#used);
    this.#used = 0;
    for (const [index, error] of motion.steer(new Uint8Array(batch.buffer))) {
      this.#refused.push({ who: new Entity(batch[index * NUMBERS_PER_INTENT + 1]), ...error });
    }
  }
}

/**
 * The runtime aborts on an argument of the wrong type, with no word of where. An exception has a stack.
 * @template T
 * @param {T} value
 * @param {string} type
 */
function checked(value, type) {
  if (typeof value !== type) throw new TypeError(`expected a value of type ${type}, found ${JSON.stringify(value)}`);
  return value;
}

/** @param {Vec3} at */
function position(at) {
  if ([at?.x, at?.y, at?.z].every((coordinate) => typeof coordinate === "number")) return at;
  throw new TypeError(`expected a position {x, y, z}, found ${JSON.stringify(at)}`);
}

/** @type {Map<string, number>} */
const handles = new Map();

/** @param {string} attribute */
function handleOf(attribute) {
  if (!handles.has(attribute)) handles.set(attribute, entity.attribute(checked(attribute, "string")));
  return handles.get(attribute);
}

/** @param {Value} value */
function tagged(value) {
  if (value === null) return { tag: "none" };
  if (typeof value === "boolean") return { tag: "flag", val: value };
  if (typeof value === "number") return { tag: "number", val: value };
  if (typeof value === "string") return { tag: "text", val: value };
  if (value instanceof Entity) return { tag: "entity", val: value.id };
  if (value instanceof Map) return { tag: "counts", val: [...value] };
  if (Array.isArray(value)) return { tag: "words", val: value };
  if (typeof value?.x === "number") return { tag: "position", val: value };
  throw new TypeError(`no attribute can hold ${value}`);
}

/**
 * Adds the columns that one field of a row needs, and returns what reads it from a table of `rows` rows.
 * @template T
 * @typedef {(columns: string[], prefix: string, key: string) => Reader<T>} Field
 */
/**
 * @template T
 * @typedef {(numbers: Float64Array, rows: number, row: number) => T} Reader
 */
/**
 * @template {Record<string, Field<unknown>>} Shape
 * @typedef {{[Key in keyof Shape]: ReturnType<ReturnType<Shape[Key]>>}} Row
 */

/**
 * @template T
 * @param {(number: number) => T} convert
 * @returns {(name?: string) => Field<T>}
 */
function single(convert) {
  return (name) => (columns, prefix, key) => {
    const index = columns.push(prefix + (name ?? key)) - 1;
    return (numbers, rows, row) => convert(numbers[index * rows + row]);
  };
}

/**
 * @template {Record<string, Field<unknown>>} Shape
 * @param {Shape} shape
 * @param {string[]} columns
 * @param {string} prefix
 * @returns {Reader<Row<Shape>>}
 */
function rowReader(shape, columns, prefix) {
  const keys = Object.keys(shape);
  const readers = keys.map((key) => shape[key](columns, prefix, key));
  return (numbers, rows, row) => {
    /** @type {any} */
    const fields = {};
    for (let index = 0; index < keys.length; index++) fields[keys[index]] = readers[index](numbers, rows, row);
    return fields;
  };
}

/** The fields of a table's row. Each reads the column named by its key, or by `name` if that is given. */
export const column = {
  /** NaN if it is absent. */
  number: single((number) => number),
  flag: single((number) => number === 1),
  /** For `id`. For an attribute that may be unset, use `linked`. */
  entity: single((number) => new Entity(number || 0)),

  /** @type {(name?: string) => Field<Vec3>} */
  position: (name) => (columns, prefix, key) => {
    const x = columns.push(...["x", "y", "z"].map((axis) => `${prefix}${name ?? key}.${axis}`)) - 3;
    return (numbers, rows, row) => {
      const at = x * rows + row;
      return { x: numbers[at], y: numbers[at + rows], z: numbers[at + 2 * rows] };
    };
  },

  /**
   * A row of the entity that an attribute such as `owner` names, or null.
   * @template {Record<string, Field<unknown>>} Shape
   * @param {Shape} shape
   * @param {string} [name]
   * @returns {Field<Row<Shape> | null>}
   */
  linked(shape, name) {
    return (columns, prefix, key) => {
      const link = columns.push(prefix + (name ?? key)) - 1;
      const read = rowReader(shape, columns, `${columns[link]}.`);
      return (numbers, rows, row) => (Number.isNaN(numbers[link * rows + row]) ? null : read(numbers, rows, row));
    };
  },
};

/** What exports.js hands the host's calls to. */
export const registered = {
  /** @type {Uint8Array[]} */
  tables: [],
  /** @type {((now: number) => void)[]} */
  tickers: [],
  /** @type {((cause: string) => void)[]} */
  stoppers: [],
  /** @type {Map<number, (event: Event) => void>} */
  listeners: new Map(),
  /** @type {Map<string, (call: Call) => Json>} */
  commands: new Map(),
  /** @type {Map<string, (message: Json) => Json>} */
  callbacks: new Map(),
  /** @type {Map<bigint, (result: Json) => void>} */
  replies: new Map(),
};

/**
 * On each tick, a row for every entity that matches the pattern. Iterate over it.
 * @template {Record<string, Field<unknown>>} Shape
 * @param {Shape} shape
 * @param {Pattern} pattern
 * @returns {Iterable<Row<Shape>>}
 */
export function table(shape, pattern) {
  /** @type {string[]} */
  const columns = [];
  const read = rowReader(shape, columns, "");
  const index = tables.open(JSON.stringify(pattern), columns);
  return {
    *[Symbol.iterator]() {
      // The copy is aligned, which the bytes may not be.
      const numbers = new Float64Array(new Uint8Array(registered.tables[index] ?? []).buffer);
      const rows = numbers.length / columns.length;
      for (let row = 0; row < rows; row++) yield read(numbers, rows, row);
    },
  };
}

/** @param {(now: number) => void} run Runs on each tick, with the clock. There are 20 ticks in a second. */
export function onTick(run) {
  registered.tickers.push(run);
}

/** @param {(cause: string) => void} run Runs last, except after a fault or a crash. */
export function onStop(run) {
  registered.stoppers.push(run);
}

/**
 * Runs for each such event whose subject matches the pattern.
 * @param {string} event
 * @param {Pattern} pattern
 * @param {(event: Event) => void} run
 */
export function onEvent(event, pattern, run) {
  registered.listeners.set(events.listen(event, JSON.stringify(pattern)), run);
}

/**
 * Implements a command that the manifest declares.
 * @param {string} command
 * @param {(call: Call) => Json} run
 */
export function onCommand(command, run) {
  registered.commands.set(command, run);
}

/**
 * Lets another guest call `run`. Returns the handler to put in a request to that guest.
 * @param {string} provider
 * @param {string} name
 * @param {(message: Json) => Json} run
 */
export function callback(provider, name, run) {
  registered.callbacks.set(`${provider}/${name}`, run);
  return { callback: name };
}

/**
 * JSON would leave a function out, and nothing would ever call it.
 * @param {string} key
 * @param {unknown} value
 */
function refuseFunction(key, value) {
  if (typeof value === "function") throw new TypeError(`\`${key}\` is a function: wrap it in callback(guest, name, run)`);
  return value;
}

/**
 * Runs another guest's command after this call, or once that guest loads. A failure is logged.
 * @param {string} guest
 * @param {string} command
 * @param {Json} args
 * @param {(result: Json) => void} [then]
 */
export function request(guest, command, args, then) {
  const ticket = requests.sendWhenLoaded(guest, command, JSON.stringify(args ?? null, refuseFunction));
  if (then) registered.replies.set(ticket, then);
}

/**
 * Adds an event that the manifest declares to the trace.
 * @param {string} event
 * @param {Record<string, Json>} keys
 */
export function emit(event, keys = {}) {
  events.emit(event, JSON.stringify(keys));
}
