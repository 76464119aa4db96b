// Refusals, and where in the guest's own files an error came from.

/** The host or a guest said no. Uncaught, it fails a command or is logged, and is no fault. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {string} code Such as `invalid`, `gone`, `denied`, `conflict`, `limit`, `unavailable` or `failed`.
   */
  constructor(message, code) {
    super(message);
    this.name = "Refusal";
    this.code = code;
    /** As the raw imports throw it. */
    this.payload = { code, message };
  }
}

/** The guest's own refusal, whose words are meant for whoever asked. */
export class OwnRefusal extends Refusal {}

/**
 * An error to throw for a command that fails, or a guest that won't start.
 * @param {string} message
 * @returns {Refusal}
 */
export function refusal(message, code = "failed") {
  return new OwnRefusal(String(message), String(code));
}

const FRAME = /^\s*at (?:(.*) \()?\/?(.+):(\d+):(\d+)\)?$/;

/**
 * The calls that led to an error, innermost first, leaving out the helper's.
 * @param {any} error
 * @returns {Generator<{place: string, name: string}>} A `place` is `file:line`.
 */
export function* framesOf(error) {
  for (const text of String(error?.stack).split("\n")) {
    if (text.includes("(/petwright/")) continue;
    const [, name = "<anonymous>", file, line, column] = FRAME.exec(text) ?? [];
    // `<input>` is the text given to `JSON.parse` or `eval`.
    if (!file || file === "<input>") continue;
    const place = originOf(Number(line), Number(column)) ?? `${file}:${line}`;
    if (!place.startsWith("petwright/")) yield { place, name };
  }
}

/** @type {(line: number, column: number) => string | undefined} */
function originOf(line, column) {
  const origins = globalThis.bundleOrigins?.[line - 1];
  return (origins?.findLast(([from]) => from < column) ?? origins?.[0])?.[1];
}

/**
 * Adds the guest's file and line to a message.
 * @param {string} message
 * @param {unknown} error
 * @param {unknown} [fallback] Its place is used if the error has none.
 */
export function located(message, error, fallback) {
  const frame = framesOf(error).next().value ?? framesOf(fallback).next().value;
  return frame ? `${message} (${frame.place})` : message;
}

/**
 * Stands in for an error made where a function is defined, which QuickJS records.
 * @type {(run: any) => {stack: string}}
 */
export const definitionOf = (run) => ({ stack: `at ${run?.fileName}:${run?.lineNumber}:${run?.columnNumber}` });
