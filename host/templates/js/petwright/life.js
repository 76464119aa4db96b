// The service `life`: adding to living pets, and telling them what to do. Make additions on every start. They wait
// for `life` to load, and a refusal is logged.

import * as check from "./check.js";
import { Entity } from "./entity.js";
import { callback } from "./handlers.js";
import { request, requestNow } from "./requests.js";

/** @import { Json, NotAsync, Pattern, Vec3 } from "./types.js" */

/** @typedef {number | string} Time Ticks, or text such as `"6s"`. */
/** @typedef {Record<string, number>} Levels Points, by need. */
/** @typedef {"roam" | "follow" | "stay"} Order */
/** @typedef {{name: string, owner: string, priority: number}} Addition */
/** @typedef {(result: Json) => NotAsync} Then */

/**
 * @typedef {object} Need
 * @property {string} name
 * @property {number} rate Points a minute. If it is negative, the need is best at 100 and falls.
 * @property {number} threshold The level from which the pet wants an activity that has this `need`.
 * @property {string} [label]
 * @property {Pattern} [pets]
 * @property {number} [start]
 * @property {number} [priority]
 */

/**
 * What an activity's function is asked or told about.
 * @typedef {object} Occasion
 * @property {string} activity
 * @property {Entity} pet By the end it may have gone.
 * @property {string} petLabel
 * @property {Entity | null} entity The entity that the pet went to.
 * @property {Vec3 | null} block The block that the pet went to.
 * @property {boolean} finished For `on_end`: whether it ran its whole length.
 */

/**
 * Give at least one of `need`, `when`, `every` and `wants`. All that are given must hold.
 * @typedef {object} Activity
 * @property {string} name
 * @property {Pattern} [pets]
 * @property {"pastime" | "errand" | "pressing"} [urgency]
 * @property {number} [priority]
 * @property {string} [need]
 * @property {Pattern} [when]
 * @property {Time} [every]
 * @property {(occasion: Occasion) => boolean | {why?: string, entity?: Entity | string}} [wants] It may only read.
 * @property {Time} [cooldown]
 * @property {string} [block]
 * @property {"owner" | Pattern} [entity]
 * @property {boolean} [shared]
 * @property {Time} [length]
 * @property {Levels} [needs]
 * @property {string} [pose]
 * @property {string} [sound]
 * @property {string} [why]
 * @property {string} [story]
 * @property {(occasion: Occasion) => NotAsync} [on_start]
 * @property {(occasion: Occasion) => NotAsync} [on_end]
 */

/**
 * @typedef {object} Furniture
 * @property {string} block
 * @property {"pet_bed" | "cat_tree" | "bird_perch" | "food_bowl" | "water_bowl" | "trough" | "litter_box" | "pee_pad"} like
 * @property {Pattern} [pets]
 * @property {Levels} [needs]
 * @property {number} [priority]
 */

/**
 * @typedef {object} Food
 * @property {string} item
 * @property {number} [servings] With 0 it is only a treat.
 * @property {Levels} [needs] What it adds when it is given by hand.
 * @property {Pattern} [pets]
 * @property {string} [sound]
 * @property {number} [priority]
 */

/**
 * @typedef {object} Status
 * @property {Levels} needs
 * @property {Order} order
 * @property {[number, number, number] | null} rest_spot
 * @property {string} activity
 * @property {string} why
 * @property {string[]} cannot
 * @property {[number, number, number] | null} reserved
 * @property {boolean} lent
 */

const LIFE = "life";

/** @type {(need: Need, then?: Then) => void} */
export const addNeed = (need, then) => request(LIFE, "add-need", check.object(need, "need"), then);

/**
 * Add the needs that it names first.
 * @type {(activity: Activity, then?: Then) => void}
 */
export function addActivity(activity, then) {
  /** @type {Record<string, Json>} */
  const args = { ...check.object(activity, "activity") };
  for (const key of ["wants", "on_start", "on_end"]) {
    const run = args[key];
    if (typeof run !== "function") continue;
    args[key] = callback(LIFE, `${activity.name} ${key}`, (message) => {
      const answer = check.notAsync(run(occasionOf(message)));
      if (key !== "wants") return null;
      // As in an `if`, so that `pet.get("owner")` means yes.
      return answer?.why || answer?.entity ? answer : Boolean(answer);
    });
  }
  request(LIFE, "add-activity", args, then);
}

/** @type {(message: Json) => Occasion} */
function occasionOf({ activity, pet, entity, block, finished = false }) {
  return {
    activity,
    pet: new Entity(pet.id),
    petLabel: pet.label,
    entity: entity ? new Entity(entity.id) : null,
    block: block ? { x: block[0], y: block[1], z: block[2] } : null,
    finished,
  };
}

/**
 * Makes a kind of block a bed, a bowl or a toilet.
 * @type {(furniture: Furniture, then?: Then) => void}
 */
export const addFurniture = (furniture, then) => request(LIFE, "add-furniture", check.object(furniture, "furniture"), then);

/** @type {(food: Food, then?: Then) => void} */
export const addFood = (food, then) => request(LIFE, "add-food", check.object(food, "food"), then);

/** @type {(what: "need" | "activity" | "furniture" | "food", name: string, then?: (wasAdded: boolean) => NotAsync) => void} */
export function remove(what, name, then) {
  check.oneOf(what, "what", ["need", "activity", "furniture", "food"]);
  // It waits as an addition does, or it would overtake one.
  request(LIFE, "remove", { what, name: check.text(name, "name") }, then);
}

/** @type {(then: (additions: Record<"needs" | "activities" | "furniture" | "foods", Addition[]>) => NotAsync) => void} */
export const additions = (then) => requestNow(LIFE, "additions", {}, then);

/**
 * The levels of its added needs. The built-in ones are attributes, such as `hunger`.
 * @type {(pet: Entity) => Levels}
 */
export const needs = (pet) => check.instance(pet, "pet", Entity).getNumbers("life:needs");

/** @type {(command: string, pet: Entity, args: object, then?: Then) => void} */
const tell = (command, pet, args, then) => requestNow(LIFE, command, { ...args, pet: check.instance(pet, "pet", Entity) }, then);

/** @type {(pet: Entity, then: (status: Status) => NotAsync) => void} */
export const status = (pet, then) => tell("status", pet, {}, then);

/** @type {(pet: Entity, order: Order, then?: (status: Status) => NotAsync) => void} */
export function order(pet, order, then) {
  tell("order", pet, { order: check.oneOf(order, "order", ["roam", "follow", "stay"]) }, then);
}

/** @type {(pet: Entity, at: Vec3 | null, then?: (status: Status) => NotAsync) => void} */
export function restSpot(pet, at, then) {
  if (at !== null) check.position(at, "at");
  tell("rest-spot", pet, { at: at && [at.x, at.y, at.z] }, then);
}

/**
 * Adds to its needs.
 * @type {(pet: Entity, needs: Levels, then?: (status: Status) => NotAsync) => void}
 */
export const adjust = (pet, needs, then) => tell("adjust", pet, { needs: check.object(needs, "needs") }, then);

/**
 * Says what a pet that this guest has borrowed is doing.
 * @type {(pet: Entity, doing: {activity: string, why?: string, pose?: string, story?: string}, then?: Then) => void}
 */
export const doing = (pet, doing, then) => tell("doing", pet, check.object(doing, "doing"), then);
