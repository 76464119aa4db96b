/** @typedef {number[]} Vec A point or direction: [x, y, z] in the world, or [x, y] on the screen. */

export const TURN = 2 * Math.PI;

/** @param {number} value @param {number} min @param {number} max */
export const clamp = (value, min, max) => Math.min(max, Math.max(min, value));

/** @param {number} from @param {number} to @param {number} share */
export const lerp = (from, to, share) => from + (to - from) * share;

/** @param {Vec} from @param {Vec} to @param {number} share */
export const between = (from, to, share) => from.map((value, axis) => lerp(value, to[axis], share));

/** @param {Vec} a @param {Vec} b @param {number} [times] How many of `b` to add. */
export const add = (a, b, times = 1) => a.map((value, axis) => value + b[axis] * times);

/** @param {Vec} a @param {Vec} b */
export const distance = (a, b) => Math.hypot(...add(a, b, -1));

/** @param {unknown} value @returns {value is Vec} */
export const isPoint = (value) => Array.isArray(value) && value.length === 3 && value.every(Number.isFinite);

/** @param {number} count */
export const range = (count) => Array.from({ length: count }, (_, index) => index);

/** Any value as a count. @param {unknown} value @param {number} most */
export const countOf = (value, most) => clamp(Math.ceil(Number(value) || 0), 0, most);

/** Points that spread outward evenly. @param {number} count @param {number} gap */
export const spiral = (count, gap) =>
  range(count).map((index) => [Math.sin(index * 2.4), Math.cos(index * 2.4)].map((n) => n * gap * Math.sqrt(index)));

/**
 * A number from 0 to 1 that looks random, but is always the same for the same whole numbers.
 * @param {number} a @param {number} [b] @param {number} [c]
 */
export function noise(a, b = 0, c = 0) {
  let bits = Math.imul(a, 0x2c1b3c6d) ^ Math.imul(b, 0x297a2d39) ^ Math.imul(c + 1, 0x5f356495);
  bits = Math.imul(bits ^ (bits >>> 15), 0x6b43a9b5);
  bits = Math.imul(bits ^ (bits >>> 13), 0x3d4d51cb);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** The same for a text. @param {string} text @param {number} [salt] */
export function noiseOf(text, salt = 0) {
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum = (Math.imul(sum, 31) + text.charCodeAt(index)) | 0;
  return noise(sum, salt);
}

/**
 * A table's own entry, so that a name such as `constructor` finds nothing.
 * @template T @param {Record<string, T>} table @param {string} name
 */
export const lookUp = (table, name) => (Object.hasOwn(table, name) ? table[name] : undefined);

/**
 * A cache's entry, which is made if it is missing.
 * @template K, V @param {Map<K, V>} cache @param {K} key @param {() => V} make
 * @param {number} [limit] The oldest entry goes when there are this many.
 */
export function remember(cache, key, make, limit = Infinity) {
  const known = cache.get(key);
  if (known !== undefined) return known;
  if (cache.size >= limit) cache.delete(/** @type {K} */ (cache.keys().next().value));
  const made = make();
  cache.set(key, made);
  return made;
}

/** @param {readonly unknown[]} a @param {readonly unknown[]} b */
export const areSame = (a, b) => a.length === b.length && a.every((item, index) => item === b[index]);
