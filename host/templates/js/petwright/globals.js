// QuickJS has no console, and the build freezes its random state.

import log from "petwright:plugin/log@1.0.0";
import world from "petwright:plugin/world@1.0.0";

let isRunning = false;

/** Until this is called the code is running in the build, where there is no host. */
export function connectToHost() {
  isRunning = true;
  Math.random = () => world.random();
}

/** @param {unknown} value */
function show(value) {
  if (typeof value !== "object" || value instanceof Error) return String(value);
  try {
    return JSON.stringify(value, (_, inner) => (typeof inner === "bigint" ? String(inner) : inner));
  } catch {
    return String(value);
  }
}

/** @type {(level: string) => (...values: unknown[]) => void} */
const writer =
  (level) =>
  (...values) => {
    if (!isRunning) return;
    for (const line of values.map(show).join(" ").split("\n")) if (line) log.write(level, line);
  };

globalThis.console = {
  debug: writer("debug"),
  log: writer("info"),
  info: writer("info"),
  warn: writer("warn"),
  error: writer("error"),
};
