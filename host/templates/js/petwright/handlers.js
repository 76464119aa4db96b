// What the guest wants to be called for, and the events that it adds.

import * as check from "./check.js";
import * as host from "./host.js";

/** @import { Call, Event, Failure, Json, NotAsync, Pattern } from "./types.js" */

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
  /** @type {Map<bigint, {then?: (result: Json) => void, otherwise: (failure: Failure) => void}>} */
  replies: new Map(),
};

/**
 * Where the running handler was given, for a fault that has no line of its own.
 * @type {{origin?: {stack?: string}}}
 */
export const running = {};

/**
 * Checks a function that the guest gives, and wraps it to note its origin and to refuse a promise.
 * @template {unknown[]} Args
 * @template Result
 * @param {(...args: Args) => Result} run
 * @param {string} name
 * @param {{stack?: string}} origin
 * @returns {(...args: Args) => Result}
 */
export function handler(run, name, origin = new Error()) {
  check.callable(run, name);
  return (...args) => {
    running.origin = origin;
    return check.notAsync(run(...args));
  };
}

/** @param {(now: number) => NotAsync} run Runs on each tick, with the clock. There are 20 ticks in a second. */
export function onTick(run) {
  registered.tickers.push(handler(run, "run"));
}

/** @param {(cause: string) => NotAsync} run Runs last, except after a fault or a crash. */
export function onStop(run) {
  registered.stoppers.push(handler(run, "run"));
}

/**
 * Runs for each such event whose subject matches the pattern.
 * @param {string} event
 * @param {Pattern} pattern
 * @param {(event: Event) => NotAsync} run
 */
export function onEvent(event, pattern, run) {
  const subscription = host.events.listen(check.text(event, "event"), check.jsonObject(pattern, "pattern"));
  registered.listeners.set(subscription, handler(run, "run"));
}

/**
 * Implements a command that the manifest declares.
 * @param {string} command
 * @param {(call: Call) => NotAsync} run
 */
export function onCommand(command, run) {
  registered.commands.set(check.text(command, "command"), handler(run, "run"));
}

/**
 * Lets another guest call `run`. Returns the handler to put in a request to that guest.
 * @param {string} provider
 * @param {string} name
 * @param {(message: Json) => NotAsync} run
 */
export function callback(provider, name, run) {
  registered.callbacks.set(`${check.text(provider, "provider")}/${check.text(name, "name")}`, handler(run, "run"));
  return { callback: name };
}

/** While handling `used`: neither the remaining guests nor the world will see this click. */
export function consume() {
  host.events.consume();
}

/**
 * Adds an event that the manifest declares to the trace.
 * @param {string} event
 * @param {Record<string, Json>} keys
 */
export function emit(event, keys = {}) {
  host.events.emit(check.text(event, "event"), check.jsonObject(keys, "keys"));
}
