// A typed layer over the host's imports. Call it from the guest's `start` onwards.

export { Entity } from "./entity.js";
export { Refusal, refusal } from "./errors.js";
export { callback, consume, emit, onCommand, onEvent, onStop, onTick } from "./handlers.js";
export { Intents } from "./intents.js";
export { query, request, requestNow } from "./requests.js";
export { column, table } from "./table.js";
export { World, attempt, distance, guard, itemMatches, now, random, species, unguard } from "./world.js";
export * from "./types.js";

export * as life from "./life.js";
export * as log from "./log.js";
export * as petting from "./petting.js";
export * as registry from "./registry.js";
export * as rows from "./rows.js";
export * as store from "./store.js";
