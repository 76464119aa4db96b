// Using another guest's commands and published rows.

import * as check from "./check.js";
import { Refusal, located } from "./errors.js";
import { handler, registered } from "./handlers.js";
import * as host from "./host.js";

/** @import { Failure, Json, NotAsync } from "./types.js" */

/**
 * @callback Send
 * @param {string} guest
 * @param {string} command
 * @param {Json} [args]
 * @param {(result: Json) => NotAsync} [then]
 * @param {(failure: Failure) => NotAsync} [otherwise] Without it, a failure is logged.
 * @returns {void}
 */

/** @type {(send: typeof host.requests.send) => Send} */
const sender = (send) => (guest, command, args, then, otherwise) => {
  // By the time of the reply, the line that made the request is no longer on the stack.
  const origin = new Error();
  const reply = {
    then: then ? handler(then, "then", origin) : undefined,
    otherwise: otherwise ? handler(otherwise, "otherwise", origin) : logFrom(origin),
  };
  registered.replies.set(send(check.text(guest, "guest"), check.text(command, "command"), check.json(args, "args")), reply);
};

/** @type {(origin: Error) => (failure: Failure) => void} */
function logFrom(origin) {
  return ({ code, message }) => {
    if (code !== "gone") host.log.write("error", located(message, origin));
  };
}

/** Runs another guest's command after this call, or once that guest loads. */
export const request = sender(host.requests.sendWhenLoaded);

/** As `request`, but it fails with `unavailable` if the guest isn't loaded. */
export const requestNow = sender(host.requests.send);

/**
 * The rows with this prefix, of those that a loaded guest publishes.
 * @param {string} guest
 * @param {string} prefix
 * @returns {[string, Json][]}
 */
export function query(guest, prefix) {
  return host.requests.query(check.text(guest, "guest"), check.text(prefix, "prefix")).map(([key, text]) => {
    try {
      return [key, JSON.parse(text)];
    } catch {
      // Another guest's row is no reason for this one to fault.
      throw new Refusal(`the row \`${key}\` of \`${guest}\` isn't JSON`, "invalid");
    }
  });
}
