// Checks of arguments. The runtime aborts on one of the wrong type, with no word of which or where.
// Each takes a value and its parameter's name, and returns the value as the WIT takes it.

/** @type {(value: unknown, name: string, expected: string) => never} */
export function fail(value, name, expected) {
  throw new TypeError(`\`${name}\` must be ${expected}, not ${describe(value)}`);
}

/** @param {unknown} value */
function describe(value) {
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (Array.isArray(value)) return "an array";
  if (typeof value !== "object" || value === null) return String(value);
  return isPlain(value) ? `{${Object.keys(value).slice(0, 8).join(", ")}}` : instanceOf(value.constructor);
}

/**
 * TypeScript's bundler puts `_` before the name of a class that refers to itself.
 * @param {{name: string} | undefined} type
 */
const instanceOf = (type) => `an instance of ${type?.name?.replace(/^_/, "")}`;

/** @param {unknown} value */
function isPlain(value) {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/**
 * Half of a surrogate pair, which `slice` can leave, becomes U+FFFD.
 * @type {(value: unknown, name: string) => string}
 */
export const text = (value, name) => (typeof value === "string" ? value.toWellFormed() : fail(value, name, "a string"));

/** @type {(value: unknown, name: string) => number} */
export const number = (value, name) => (typeof value === "number" ? value : fail(value, name, "a number"));

/** @type {(value: unknown, name: string) => boolean} */
export const flag = (value, name) => (typeof value === "boolean" ? value : fail(value, name, "true or false"));

/** @type {(min: number, max: number) => (value: unknown, name: string) => number} */
const whole = (min, max) => (value, name) => {
  if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) return value;
  return fail(value, name, `a whole number from ${min} to ${max}`);
};

export const s32 = whole(-(2 ** 31), 2 ** 31 - 1);
export const u32 = whole(0, 2 ** 32 - 1);
export const u53 = whole(0, Number.MAX_SAFE_INTEGER);

/** @type {(value: any, name: string) => Wit.Vec3} */
export function position(value, name) {
  if (typeof value?.x === "number" && typeof value.y === "number" && typeof value.z === "number") return value;
  return fail(value, name, "a position {x, y, z}");
}

/**
 * The block that a position is in.
 * @type {(value: unknown, name: string) => Wit.Cell}
 */
export function cell(value, name) {
  const { x, y, z } = position(value, name);
  return { x: s32(Math.floor(x), `${name}.x`), y: s32(Math.floor(y), `${name}.y`), z: s32(Math.floor(z), `${name}.z`) };
}

/** @type {<Item>(value: unknown, name: string, checkItem: (item: any, name: string) => Item) => Item[]} */
export function list(value, name, checkItem) {
  if (!Array.isArray(value)) fail(value, name, "an array");
  return Array.from(value, (item, index) => checkItem(item, `${name}[${index}]`));
}

/** @type {<Word extends string>(value: Word, name: string, words: readonly Word[]) => Word} */
export function oneOf(value, name, words) {
  return words.includes(value) ? value : fail(value, name, `one of ${words.map((word) => `"${word}"`).join(", ")}`);
}

/** @type {<T>(value: unknown, name: string, type: {name: string, prototype: T} & Function) => T} */
export function instance(value, name, type) {
  return value instanceof type ? /** @type {any} */ (value) : fail(value, name, instanceOf(type));
}

/** @type {<Run>(value: Run, name: string) => Run} */
export const callable = (value, name) => (typeof value === "function" ? value : fail(value, name, "a function"));

/**
 * What a handler returned. Nothing waits for a promise, so its result and its errors would be lost.
 * @type {<Result>(result: Result) => Result}
 */
export function notAsync(result) {
  const isAsync = result instanceof Promise || /** @type {any} */ (result)?.[Symbol.asyncIterator];
  if (isAsync) throw new TypeError("a handler can't be async, or return a promise");
  return result;
}

/** @type {<T>(value: T, name: string) => T} */
export const object = (value, name) => (isPlain(value) ? value : fail(value, name, "an object"));

/**
 * A misspelt option would otherwise do nothing.
 * @type {<T extends object>(value: T, name: string, known: (keyof T)[]) => T}
 */
export function options(value, name, known) {
  const unknown = Object.keys(object(value, name)).find((key) => !known.some((option) => option === key));
  if (unknown !== undefined) throw new TypeError(`\`${name}\` may have ${known.join(", ")}, but not \`${unknown}\``);
  return value;
}

/**
 * Left to itself, `JSON.stringify` would drop a function, which nothing would then call, and empty a `Map`, a `Set` or
 * a promise. It would write NaN as null, which removes a row or a stored key.
 * @type {(value: unknown, name: string) => Wit.Json}
 */
export function json(value, name) {
  return JSON.stringify(value ?? null, (key, inner) => {
    if (typeof inner === "object" && !(inner instanceof Promise)) {
      if (inner instanceof Map) return Object.fromEntries(inner);
      return inner instanceof Set ? Array.from(inner) : inner;
    }
    if (typeof inner === "string" || Number.isFinite(inner) || typeof inner === "boolean" || inner === undefined) return inner;
    const what = typeof inner === "number" ? inner : `a ${inner instanceof Promise ? "Promise" : typeof inner}`;
    const where = key ? `, under \`${key}\`` : "";
    const advice = typeof inner === "function" ? ": wrap it in callback(guest, name, run)" : "";
    throw new TypeError(`\`${name}\` must be JSON, but holds ${what}${where}${advice}`);
  });
}

/** @type {(value: unknown, name: string) => Wit.Json} */
export const jsonObject = (value, name) => json(object(value, name), name);
