// Entries under topics, `<provider>/<anything>`: how one guest extends another's service.

import * as check from "./check.js";
import { Entity } from "./entity.js";
import { Refusal } from "./errors.js";
import * as host from "./host.js";

/** @import { Json, Pattern } from "./types.js" */

/**
 * @typedef {object} Whose
 * @property {boolean} [forCaller] It is about the entries of whoever asked for the running command.
 */

/** @type {(forCaller?: boolean) => Wit.Whose} */
const whose = (forCaller = false) => (check.flag(forCaller, "forCaller") ? "callers" : "own");

/** One step of a notice's delivery. `Entry.recipient` and `traced` make them. */
export class Recipient {
  /** @param {Wit.Recipient} wit */
  constructor(wit) {
    this.wit = wit;
  }
}

/** One owner's entry. Its methods are for the topic's provider. */
export class Entry {
  #id;

  /** @param {Wit.Entry} entry */
  constructor({ id, owner, key, priority, data }) {
    this.#id = id;
    this.owner = owner;
    this.key = key;
    this.priority = priority;
    /** @type {Json} */
    this.data = JSON.parse(data);
  }

  /**
   * Whether an entity meets its condition, if it has one.
   * @param {Entity} entity
   */
  holdsFor(entity) {
    return host.registry.holdsFor(this.#id, check.instance(entity, "entity", Entity).id);
  }

  /** @param {Json} value */
  holdsForValue(value) {
    return host.registry.holdsForValue(this.#id, check.json(value, "value"));
  }

  /**
   * Calls its owner back now. The callback may only read.
   * @param {string} callback
   * @param {Json} question
   * @returns {Json} Null if there is no answer.
   */
  ask(callback, question) {
    const answer = host.registry.ask(this.#id, check.text(callback, "callback"), check.json(question, "question"));
    try {
      return JSON.parse(answer ?? "null");
    } catch {
      // Another guest's answer is no reason for this one to fault.
      throw new Refusal(`the answer of \`${this.owner}\` isn't JSON`, "invalid");
    }
  }

  /** @param {string} callback Its owner's callback that takes a notice. */
  recipient(callback) {
    return new Recipient({ tag: "callback", val: [this.#id, check.text(callback, "callback")] });
  }
}

/**
 * Makes an entry, or replaces the one with this key.
 * @param {string} topic
 * @param {string} key
 * @param {Json} data
 * @param {Whose & {priority?: number, condition?: Pattern | null}} options
 */
export function put(topic, key, data, options = {}) {
  check.options(options, "options", ["priority", "condition", "forCaller"]);
  const { priority = 100, condition = null, forCaller } = options;
  host.registry.put(
    whose(forCaller),
    check.text(topic, "topic"),
    check.text(key, "key"),
    check.s32(priority, "priority"),
    condition === null ? null : check.jsonObject(condition, "condition"),
    check.json(data, "data"),
  );
}

/**
 * Returns whether it was there.
 * @param {string} topic
 * @param {string} key
 * @param {Whose} options
 */
export function remove(topic, key, options = {}) {
  const { forCaller } = check.options(options, "options", ["forCaller"]);
  return host.registry.remove(whose(forCaller), check.text(topic, "topic"), check.text(key, "key"));
}

/**
 * Removes the entries under all of a provider's topics. Returns how many there were.
 * @param {string} provider
 * @param {Whose} options
 */
export function clear(provider, options = {}) {
  const { forCaller } = check.options(options, "options", ["forCaller"]);
  return host.registry.clear(whose(forCaller), check.text(provider, "provider"));
}

/** Removes everyone's entries under this guest's topics, during a command that the operator asked for. */
export function clearAll() {
  return host.registry.clearAll();
}

/**
 * By priority, and then oldest first. A topic's provider sees them all, and any other guest its own.
 * @param {string} topic
 */
export function entries(topic) {
  return host.registry.entries(check.text(topic, "topic")).map((entry) => new Entry(entry));
}

/** @param {string} owner */
export function isLoaded(owner) {
  return host.registry.isLoaded(check.text(owner, "owner"));
}

/**
 * One of this guest's events, to be added to the trace in its turn.
 * @param {string} event
 * @param {Record<string, Json>} keys
 */
export function traced(event, keys = {}) {
  return new Recipient({ tag: "trace", val: [check.text(event, "event"), check.jsonObject(keys, "keys")] });
}

/**
 * Tells the recipients, in order, once this call has returned.
 * @param {Recipient[]} recipients
 * @param {Json} notice
 */
export function notify(recipients, notice) {
  const steps = check.list(recipients, "recipients", (item, name) => check.instance(item, name, Recipient).wit);
  host.registry.notify(steps, check.json(notice, "notice"));
}
