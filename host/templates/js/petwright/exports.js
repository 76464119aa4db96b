// The WIT's exports. They hand each of the host's calls to what guest.js registered.

// First, so that the guest's top level has a console.
import { connectToHost } from "./globals.js";

import log from "petwright:plugin/log@1.0.0";
import * as guest from "../guest.js";
import { Entity, refusal, registered } from "./index.js";

/** @typedef {{code: string, message: string}} Refused */

/**
 * Hands a refusal to `onRefusal`. Reports any other exception and then traps, so that the host starts a
 * clean instance.
 * @template T
 * @param {() => T} run
 * @param {(refused: Refused) => T} onRefusal
 */
function guarded(run, onRefusal = returnError) {
  try {
    return run();
  } catch (/** @type {any} */ error) {
    if (typeof error?.payload?.code === "string") return onRefusal(error.payload);
    console.warn(error?.stack ?? "");
    log.lastWords(String(error));
    // This fits no WIT error, so the runtime traps.
    throw null;
  }
}

/** @type {(error: object) => never} */
const returnError = (error) => {
  throw error;
};

/**
 * The world may have moved on since an event or a request, so a missing entity is no mistake.
 * @param {Refused} refused
 */
function logUnlessGone({ code, message }) {
  if (code !== "gone") log.write("error", message);
}

/**
 * @template T
 * @param {T} value
 * @param {string} name
 */
function exported(value, name) {
  if (value === undefined) throw new TypeError(`guest.js must export \`${name}\``);
  return value;
}

/** @param {bigint | null} id */
const some = (id) => (id ? new Entity(id) : null);

export const lifecycle = {
  declare: () => guarded(() => JSON.stringify(exported(guest.manifest, "manifest"))),

  /** @type {(cause: import("./index.js").Start["cause"], config: string) => void} */
  start(cause, config) {
    connectToHost();
    guarded(
      () => exported(guest.start, "start")({ cause, config: JSON.parse(config) }),
      ({ message }) => returnError({ message, configPath: null }),
    );
  },

  /** @param {string} cause */
  stop: (cause) => guarded(() => registered.stoppers.forEach((run) => run(cause))),
};

export const packedTicker = {
  /** @type {(now: bigint, tables: Uint8Array[]) => void} */
  tick(now, tables) {
    registered.tables = tables;
    guarded(() => registered.tickers.forEach((run) => run(Number(now))));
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
    guarded(() => {
      const run = registered.commands.get(command);
      if (!run) throw refusal(`\`${command}\` is declared but not implemented`);
      return JSON.stringify(run({ ...caller, args: JSON.parse(args), player: some(caller.player) }) ?? null);
    }),
};

export const callbacks = {
  /** @type {(provider: string, callback: string, message: string) => string} */
  callBack: (provider, callback, message) =>
    guarded(() => {
      const run = registered.callbacks.get(`${provider}/${callback}`);
      if (!run) throw refusal(`there is no callback \`${callback}\` for \`${provider}\``);
      return JSON.stringify(run(JSON.parse(message)) ?? null);
    }),

  /** @type {(ticket: bigint, outcome: {tag: "ok", val: string} | {tag: "err", val: Refused}) => void} */
  reply(ticket, outcome) {
    const then = registered.replies.get(ticket);
    registered.replies.delete(ticket);
    if (outcome.tag === "err") logUnlessGone(outcome.val);
    else guarded(() => then?.(JSON.parse(outcome.val)), logUnlessGone);
  },
};
