// Tries the helper. helper.json holds the expectations.

import {
  Entity, Intents, callback, column, emit, onCommand, onEvent, onStop, refusal, request, table,
} from "./petwright/index.js";

const COPIES = {
  "probe:flag": "sneaking",
  "probe:text": "name",
  "probe:item": "holding",
  "probe:words": "tags",
  "probe:counts": "inventory",
  "probe:entity": "riding",
};

export const manifest = {
  name: "probe",
  fuel: { base: 200_000_000 },
  config: { type: "object", properties: { word: { type: "string" } } },
  claims: [{ pattern: { kind: "cow" }, priority: 0 }],
  attributes: Object.fromEntries(
    [...Object.keys(COPIES), "probe:position"].map((name) => [name, { holds: { type: name.split(":")[1] } }]),
  ),
  events: { probed: { keys: ["what"] } },
  commands: Object.fromEntries("print sleep random copy rows nearest find form steer skip refuse stale crash forgotten".split(" ").map((name) => [name, {}])),
};

/** @param {import("./petwright/index.js").Start} begun */
export function start(begun) {
  const cows = table({ id: column.entity(), at: column.position(), owner: column.linked({ id: column.entity() }) }, { kind: "cow" });
  onEvent("teleported", { kind: "cow" }, (event) => emit("probed", { what: event.subject?.label() }));
  onStop((cause) => emit("probed", { what: cause }));
  request("petting", "GetVersion", [], (version) => emit("probed", { what: version }));
  request("petting", "RegisterReachAngle", [2, callback("petting", "angle", () => 0.5)]);

  onCommand("print", () => {
    console.log(begun.config.word, "one\ntwo");
    console.warn("three");
  });
  onCommand("sleep", () => Date.now() / 1000);
  onCommand("random", () => Math.random());
  onCommand("copy", ({ player }) => {
    const cow = player?.get("riding");
    for (const [name, attribute] of Object.entries(COPIES)) cow.set(name, player?.get(attribute));
    cow.set("probe:position", player?.at());
    cow.set("probe:position", cow.get("probe:position"));
  });
  onCommand("rows", () => [...cows].map((cow) => [cow.id.label(), cow.at.z, cow.owner?.id.label()]));
  onCommand("steer", () => steer([...cows].map((cow) => cow.id)));
  onCommand("skip", ({ args: until }) => {
    const [[daisy, wild], intents] = [[...cows], new Intents()];
    daisy.id.skipUntil(until[0]);
    intents.skipUntil(wild.id, until[1]);
    intents.finish();
  });
  onCommand("refuse", () => {
    throw refusal("not today");
  });
  onCommand("nearest", ({ player }) => player?.nearest(9, { kind: "cow" }).map((cow) => cow.label()));
  onCommand("find", ({ args: label }) => Entity.find(label)?.kind());
  onCommand("form", ({ player }) => player?.dialog({ title: "Hello", fields: [{ text: "There" }] }));
  onCommand("stale", () => new Entity(999).label());
  onCommand("crash", crash);
}

/**
 * Gives more intents than one batch holds.
 * @param {Entity[]} cows
 */
function steer([daisy, wild]) {
  const intents = new Intents();
  for (let z = 0; z < 5000; z++) intents.place(daisy, { x: 3, y: 0, z }, 0);
  intents.go(daisy, { x: 0, y: 0, z: 0 }, 5);
  intents.halt(daisy);
  intents.look(daisy, { x: 9, y: 0, z: 4999 });
  intents.halt(new Entity(999));
  intents.go(wild, { x: 5, y: 0, z: 15 }, 5, 2);
  return intents.finish().map(({ who, code }) => [Number(who.id), code]);
}

function crash() {
  throw new RangeError("the bowl is empty");
}
