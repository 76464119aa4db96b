// Text for the operator. Each adds one `log` event to the trace.

import * as check from "./check.js";
import * as host from "./host.js";

/** @type {(level: Wit.Level) => (text: string) => void} */
const writer = (level) => (text) => host.log.write(level, check.text(text, "text"));

export const debug = writer("debug");
export const info = writer("info");
export const warn = writer("warn");
export const error = writer("error");
