// The WIT's exports. They hand each of the host's calls to what the guest registered.

// First, so that the guest's top level has a console.
import { show } from "./globals.js";

import * as guest from "../guest.js";
import * as check from "./check.js";
import { Entity } from "./entity.js";
import { OwnRefusal, definitionOf, framesOf, located, refusal } from "./errors.js";
import { handler, registered, running } from "./handlers.js";
import * as host from "./host.js";

/** @import { Failure, NotAsync, Start } from "./types.js" */

/**
 * Hands a refusal to `onRefusal`. Reports any other exception and then traps, so that the host starts a
 * clean instance.
 * @template T
 * @param {() => T} run
 * @param {(error: {payload: Failure}) => T} onRefusal
 */
function guarded(run, onRefusal) {
  running.origin = undefined;
  try {
    return run();
  } catch (/** @type {any} */ error) {
    if (typeof error?.payload?.code === "string") return onRefusal(error);
    for (const { place, name } of framesOf(error)) console.warn(`${place} in ${name}`);
    host.log.lastWords(located(show(error), error, running.origin).toWellFormed());
    // This fits no WIT error, so the runtime traps.
    throw null;
  }
}

/** @type {(error: {payload: Failure}) => Failure} */
function withLine(error) {
  return { code: error.payload.code.toWellFormed(), message: located(error.payload.message, error).toWellFormed() };
}

/**
 * A player may read it, so the guest's own words are left as they are.
 * @type {(error: {payload: Failure}) => Failure}
 */
const forCaller = (error) => withLine(error instanceof OwnRefusal ? { payload: error.payload } : error);

/**
 * What an export throws is its WIT error.
 * @type {(error: object) => never}
 */
const fail = (error) => {
  throw error;
};

/** @type {(error: {payload: Failure}) => never} */
const failWithLine = (error) => fail(withLine(error));

/**
 * The world may have moved on since an event or a request, so a missing entity is no mistake.
 * @param {{payload: Failure}} error
 */
function logUnlessGone(error) {
  if (error.payload.code !== "gone") host.log.write("error", withLine(error).message);
}

/**
 * @template T
 * @param {T} value
 * @param {string} name
 */
function exported(value, name) {
  if (value === undefined) throw new TypeError(`the guest must export \`${name}\``);
  return value;
}

/** @param {bigint | null} id */
const some = (id) => (id ? new Entity(id) : null);

export const lifecycle = {
  declare() {
    host.connect();
    return guarded(() => JSON.stringify(exported(guest.manifest, "manifest")), failWithLine);
  },

  /** @type {(cause: Start["cause"], config: string) => void} */
  start(cause, config) {
    host.connect();
    /** @type {(start: Start) => NotAsync} */
    const start = guest.start;
    guarded(
      () => void handler(exported(start, "start"), "start", definitionOf(start))({ cause, config: JSON.parse(config) }),
      (error) => fail({ message: forCaller(error).message, configPath: null }),
    );
  },

  /** @param {string} cause */
  stop: (cause) => guarded(() => registered.stoppers.forEach((run) => run(cause)), failWithLine),
};

export const packedTicker = {
  /** @type {(now: bigint, tables: Uint8Array[]) => void} */
  tick(now, tables) {
    registered.tables = tables;
    guarded(() => registered.tickers.forEach((run) => run(Number(now))), failWithLine);
  },
};

export const listener = {
  /** @param {{subscription: number, subject: bigint, other: bigint, details: string}[]} events */
  handle(events) {
    for (const { subscription, subject, other, details } of events) {
      const event = { subject: some(subject), other: some(other), details: JSON.parse(details || "{}") };
      guarded(() => registered.listeners.get(subscription)?.(event), logUnlessGone);
    }
  },
};

export const commands = {
  /** @type {(command: string, args: string, caller: {owner: string, isGuest: boolean, player: bigint | null}) => string} */
  call: (command, args, caller) =>
    guarded(
      () => {
        const run = registered.commands.get(command);
        if (!run) throw refusal(`\`${command}\` is declared but not implemented`);
        return check.json(run({ ...caller, args: JSON.parse(args), player: some(caller.player) }), `the result of ${command}`);
      },
      (error) => fail(forCaller(error)),
    ),
};

export const callbacks = {
  /** @type {(provider: string, callback: string, message: string) => string} */
  callBack: (provider, callback, message) =>
    guarded(() => {
      const run = registered.callbacks.get(`${provider}/${callback}`);
      if (!run) throw refusal(`there is no callback \`${callback}\` for \`${provider}\``);
      return check.json(run(JSON.parse(message)), `the answer of ${callback}`);
    }, failWithLine),

  /** @type {(ticket: bigint, outcome: {tag: "ok", val: string} | {tag: "err", val: Failure}) => void} */
  reply(ticket, outcome) {
    // A request made through the raw import has none.
    const reply = registered.replies.get(ticket);
    registered.replies.delete(ticket);
    guarded(() => {
      if (outcome.tag === "ok") reply?.then?.(JSON.parse(outcome.val));
      else if (reply) reply.otherwise(outcome.val);
      else logUnlessGone({ payload: outcome.val });
    }, logUnlessGone);
  },
};
