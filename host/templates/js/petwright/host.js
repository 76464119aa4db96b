// The imports of wit/, wrapped to throw a `Refusal`, and to say so when there is no host yet.

import rawEntity from "petwright:plugin/entity@1.1.0";
import rawEvents from "petwright:plugin/events@1.1.0";
import rawLeases from "petwright:plugin/leases@1.1.0";
import rawLog from "petwright:plugin/log@1.1.0";
import rawMotion from "petwright:plugin/motion@1.1.0";
import rawRegistry from "petwright:plugin/registry@1.1.0";
import rawRequests from "petwright:plugin/requests@1.1.0";
import rawRows from "petwright:plugin/rows@1.1.0";
import rawRules from "petwright:plugin/rules@1.1.0";
import rawSight from "petwright:plugin/sight@1.1.0";
import rawStore from "petwright:plugin/store@1.1.0";
import rawTables from "petwright:plugin/tables@1.1.0";
import rawWorld from "petwright:plugin/world@1.1.0";

import { Refusal } from "./errors.js";

/** It is false during the build, which is when a file's top level runs. */
export let isConnected = false;

export function connect() {
  isConnected = true;
}

/**
 * @template {Record<string, (...args: any[]) => unknown>} Functions
 * @param {Functions} functions
 * @returns {Functions}
 */
function wrapped(functions) {
  /** @type {any} */
  const wrappers = {};
  for (const [name, run] of Object.entries(functions)) {
    wrappers[name] = (/** @type {unknown[]} */ ...args) => {
      if (!isConnected) throw new Error("the host can't be called at a file's top level: call it from `start` onwards");
      try {
        return run(...args);
      } catch (/** @type {any} */ error) {
        throw error?.payload ? new Refusal(error.payload.message, error.payload.code) : error;
      }
    };
  }
  return wrappers;
}

export const entity = wrapped(rawEntity);
export const events = wrapped(rawEvents);
export const leases = wrapped(rawLeases);
export const log = wrapped(rawLog);
export const motion = wrapped(rawMotion);
export const registry = wrapped(rawRegistry);
export const requests = wrapped(rawRequests);
export const rows = wrapped(rawRows);
export const rules = wrapped(rawRules);
export const sight = wrapped(rawSight);
export const store = wrapped(rawStore);
export const tables = wrapped(rawTables);
export const world = wrapped(rawWorld);
