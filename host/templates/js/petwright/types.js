// The types that the other files share.

/** @import { Entity } from "./entity.js" */
/** @import { World } from "./world.js" */

/** @typedef {any} Json In it, an `Entity` is written as its label and a `World` as its name. */
/** @typedef {void | null | boolean | number | bigint | string | (object & {then?: never})} NotAsync Anything but a promise. */
/** @typedef {Record<string, Json>} Pattern Matches entities, such as `{ kind: "wolf", health: { max: 5 } }`. */
/** @typedef {{x: number, y: number, z: number}} Vec3 A position. One block is one unit, and y is up. */
/** @typedef {null | boolean | number | string | Entity | Vec3 | string[] | Map<string, number>} Value */
/** @typedef {{world: World, at: Vec3, yaw: number, width: number, height: number}} Body */
/** @typedef {"fire" | "harmful" | "drowning" | "buried" | "swimming"} Hazard Swimming does no harm. */
/** @typedef {{title?: string, fields: Json[], command?: string, submit?: string, context?: Json}} Form */

/** @typedef {{cause: "load" | "reload" | "fault" | "restart", config: Json}} Start */
/** @typedef {{subject: Entity | null, other: Entity | null, details: Json}} Event See `listen` in wit/subscriptions.wit. */
/** @typedef {{args: Json, owner: string, isGuest: boolean, player: Entity | null}} Call */
/** @typedef {{code: string, message: string}} Failure */

/**
 * @typedef {object} Sky
 * @property {number} time From 0 to 23999.
 * @property {boolean} night
 * @property {boolean} cycle
 * @property {string} moon
 * @property {boolean} rain
 * @property {string} difficulty
 * @property {number} temperature
 */

/**
 * @typedef {object} Species
 * @property {string} id
 * @property {string} name
 * @property {number} width
 * @property {number} height
 * @property {number} speed
 * @property {number} health
 * @property {string} movement
 * @property {boolean} mob
 * @property {boolean} hostile
 * @property {boolean} animal
 * @property {boolean} egg
 * @property {string | null} [like]
 */

/**
 * @typedef {object} Attempt
 * @property {Entity | null} [who]
 * @property {Entity | null} [target]
 * @property {number} [amount]
 * @property {string} [cause]
 * @property {string} [item]
 * @property {string} [block]
 * @property {string} [into]
 * @property {Vec3} [at]
 * @property {World} [world]
 */

/**
 * @typedef {object} SpawnOptions
 * @property {Record<string, Value>} [attributes]
 * @property {Record<string, Record<string, number>>} [numbers] The attributes that hold `numbers`.
 * @property {boolean} [driven] This guest drives it, whatever other guests claim.
 * @property {boolean} [bound] It is removed when this guest is unloaded.
 */

/**
 * Adds the columns that one field of a row needs, and returns what reads it from a table of `rows` rows.
 * @template T
 * @typedef {(columns: string[], prefix: string, key: string) => Reader<T>} Field
 */
/**
 * @template T
 * @typedef {(numbers: Float64Array, rows: number, row: number) => T} Reader
 */
/**
 * Every entity has an `id` and a `world`, so those are never null.
 * @template {Record<string, Field<unknown>>} Shape
 * @typedef {{[Key in keyof Shape]: Exclude<ReturnType<ReturnType<Shape[Key]>>, Key extends "id" | "world" ? null : never>}} Row
 */

export {};
