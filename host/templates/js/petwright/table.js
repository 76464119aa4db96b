// Tables: what each tick carries about many entities.

import * as check from "./check.js";
import { Entity } from "./entity.js";
import { registered } from "./handlers.js";
import * as host from "./host.js";
import { World } from "./world.js";

/** @import { Field, Pattern, Reader, Row, Vec3 } from "./types.js" */

/**
 * @template T
 * @param {(number: number) => T} convert
 * @returns {(name?: string) => Field<T>}
 */
function single(convert) {
  return (name) => (columns, prefix, key) => {
    const index = columns.push(prefix + (name ?? key)) - 1;
    return (numbers, rows, row) => convert(numbers[index * rows + row]);
  };
}

/**
 * @template {Record<string, Field<unknown>>} Shape
 * @param {Shape} shape
 * @param {string[]} columns
 * @param {string} prefix
 * @returns {Reader<Row<Shape>>}
 */
function rowReader(shape, columns, prefix) {
  const keys = Object.keys(check.object(shape, "shape"));
  const readers = keys.map((key) => {
    const known = columns.length;
    const read = typeof shape[key] === "function" && shape[key](columns, prefix, key);
    // `column.number` without its brackets is a function too, but adds no column.
    if (!read || columns.length === known) check.fail(shape[key], `shape.${key}`, "a field, such as column.number()");
    return read;
  });
  return (numbers, rows, row) => {
    /** @type {any} */
    const fields = {};
    for (let index = 0; index < keys.length; index++) fields[keys[index]] = readers[index](numbers, rows, row);
    return fields;
  };
}

/**
 * Makes a field that may be null, unless it reads the column `Always`.
 * @template T, Always
 * @typedef {{(name: Always): Field<T>, (name?: string): Field<T | null>}} Nullable
 */

/** The fields of a table's row. Each reads the column named by its key, or by `name` if that is given. */
export const column = {
  /** NaN if it is absent. */
  number: single((number) => number),
  flag: single((number) => number === 1),
  /** For `id`, or an attribute that names an entity. Null if that is unset. */
  entity: /** @type {Nullable<Entity, "id">} */ (single((number) => (number > 0 ? new Entity(BigInt(number)) : null))),
  /** Null if it is absent, as `owner.world` is with no owner. */
  world: /** @type {Nullable<World, "world">} */ (single((number) => (number >= 0 ? World.fromId(number) : null))),

  /** @type {(name?: string) => Field<Vec3>} */
  position: (name) => (columns, prefix, key) => {
    const x = columns.push(...["x", "y", "z"].map((axis) => `${prefix}${name ?? key}.${axis}`)) - 3;
    return (numbers, rows, row) => {
      const at = x * rows + row;
      return { x: numbers[at], y: numbers[at + rows], z: numbers[at + 2 * rows] };
    };
  },

  /**
   * A row of the entity that an attribute such as `owner` names, or null.
   * @template {Record<string, Field<unknown>>} Shape
   * @param {Shape} shape
   * @param {string} [name]
   * @returns {Field<Row<Shape> | null>}
   */
  linked(shape, name) {
    return (columns, prefix, key) => {
      const link = columns.push(prefix + (name ?? key)) - 1;
      const read = rowReader(shape, columns, `${columns[link]}.`);
      return (numbers, rows, row) => (Number.isNaN(numbers[link * rows + row]) ? null : read(numbers, rows, row));
    };
  },
};

/**
 * On each tick, a row for every entity that matches the pattern. Iterate over it.
 * @template {Record<string, Field<unknown>>} Shape
 * @param {Shape} shape
 * @param {Pattern} pattern
 * @returns {Iterable<Row<Shape>>}
 */
export function table(shape, pattern) {
  /** @type {string[]} */
  const columns = [];
  const read = rowReader(shape, columns, "");
  const index = host.tables.open(check.jsonObject(pattern, "pattern"), check.list(columns, "columns", check.text));
  return {
    *[Symbol.iterator]() {
      // The copy is aligned, which the bytes may not be.
      const numbers = new Float64Array(new Uint8Array(registered.tables[index] ?? []).buffer);
      const rows = numbers.length / columns.length;
      for (let row = 0; row < rows; row++) yield read(numbers, rows, row);
    },
  };
}
