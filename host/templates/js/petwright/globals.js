// QuickJS has no console, and the build freezes its random state.

import * as host from "./host.js";

/** @param {unknown} value */
export function show(value) {
  if (typeof value !== "object" || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value, (_, inner) => {
      if (inner instanceof Map) return Object.fromEntries(inner);
      return typeof inner === "bigint" ? String(inner) : inner;
    });
  } catch {
    return String(value);
  }
}

/** @type {(level: Wit.Level) => (...values: unknown[]) => void} */
const writer =
  (level) =>
  (...values) => {
    if (!host.isConnected) return;
    for (const line of values.map(show).join(" ").toWellFormed().split("\n")) if (line) host.log.write(level, line);
  };

globalThis.console = {
  debug: writer("debug"),
  log: writer("info"),
  info: writer("info"),
  warn: writer("warn"),
  error: writer("error"),
};

const frozenRandom = Math.random;
Math.random = () => (host.isConnected ? host.world.random() : frozenRandom());

// The helper's own frames could fill the default of 10.
Error.stackTraceLimit = 24;
