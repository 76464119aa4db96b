// What the guest wants to be called for, and the events that it adds.

import * as check from "./check.js";
import * as host from "./host.js";

/** @import { Call, Event, Failure, Json, Pattern } from "./types.js" */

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

/** @param {(now: number) => void} run Runs on each tick, with the clock. There are 20 ticks in a second. */
export function onTick(run) {
  registered.tickers.push(check.callable(run, "run"));
}

/** @param {(cause: string) => void} run Runs last, except after a fault or a crash. */
export function onStop(run) {
  registered.stoppers.push(check.callable(run, "run"));
}

/**
 * Runs for each such event whose subject matches the pattern.
 * @param {string} event
 * @param {Pattern} pattern
 * @param {(event: Event) => void} run
 */
export function onEvent(event, pattern, run) {
  const subscription = host.events.listen(check.text(event, "event"), check.jsonObject(pattern, "pattern"));
  registered.listeners.set(subscription, check.callable(run, "run"));
}

/**
 * Implements a command that the manifest declares.
 * @param {string} command
 * @param {(call: Call) => Json} run
 */
export function onCommand(command, run) {
  registered.commands.set(check.text(command, "command"), check.callable(run, "run"));
}

/**
 * Lets another guest call `run`. Returns the handler to put in a request to that guest.
 * @param {string} provider
 * @param {string} name
 * @param {(message: Json) => Json} run
 */
export function callback(provider, name, run) {
  registered.callbacks.set(`${check.text(provider, "provider")}/${check.text(name, "name")}`, check.callable(run, "run"));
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
