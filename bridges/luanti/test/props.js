// A guest with one of everything that the mod must show. It tells players what it is sent, so that the play can check.

import entity from "petwright:plugin/entity@1.1.0";
import events from "petwright:plugin/events@1.1.0";
import world from "petwright:plugin/world@1.1.0";
import { Entity, onCommand, onEvent, refusal } from "./petwright/index.js";

/** It tries to be a formspec's element, a colour, a translation and a texture modifier. `modded.py` has it too. */
const MARKUP = "];image[0,0;1,1;x.png]\x1b(c@#f00)\x1b(T@x)^[crack,\\";
/** The engine's own JSON would spoil this. */
const CONTEXT = { z: [], a: {}, gap: [null, 1], secret: "swordfish" };

const ECHO = {
  type: "object",
  required: ["pet", "mood"],
  additionalProperties: false,
  properties: {
    times: { type: "integer", minimum: 1, maximum: 9, default: 1, description: "How often." },
    pet: { type: "string", format: "petwright:entity" },
    mood: { $ref: "#/$defs/Mood" },
    remark: { type: ["string", "null"] },
    loud: { type: "boolean", title: "Shout it" },
    at: { type: "array", items: { type: "number" } },
    context: true,
  },
  $defs: { Mood: { oneOf: [{ const: "glad" }, { enum: ["cross", "half-asleep"] }] } },
};

const closed = (properties) =>
  ({ type: "object", properties, required: Object.keys(properties), additionalProperties: false });

/** Schemas that aren't one closed object, and one with too much to say. */
const SCHEMAS = {
  either: {
    oneOf: [
      closed({ shape: { const: "disc" }, radius: { type: "number" } }),
      closed({ shape: { const: "sign" }, words: { type: "string" } }),
    ],
  },
  both: { allOf: [{ properties: { a: { type: "number" } } }, { properties: { b: { type: "string" } }, required: ["b"] }] },
  tags: { type: "object", properties: { size: { type: "number" } }, additionalProperties: { type: "string" } },
  pick: closed({ number: { enum: Array.from({ length: 500 }, (_, n) => `n${n}`), description: "é".repeat(1500) } }),
};

export const manifest = {
  name: "props",
  fuel: { base: 200_000_000, per_entity: 0 },
  grants: ["blocks", "entities"],
  commands: {
    echo: { description: `Repeats ${MARKUP}`, args: ECHO },
    secret: { description: "Is for a few.", permission: "props.secret" },
    shared: { permission: "props.shared" },
    ...Object.fromEntries(Object.entries(SCHEMAS).map(([command, args]) => [command, { args }])),
    mirror: {},
    pose: {},
    status: {},
    raw: {},
    survey: {},
    answer: {},
    dialog: {},
    edit: {},
    build: {},
    tally: { args: { type: "object", properties: { pet: { type: "string" } } } },
  },
  attributes: { "props:tally": { holds: { type: "number", min: 0, max: 9, default: 0 } } },
  species: { "props:newt": { like: "wolf" } },
  blocks: { "props:crate": {}, "props:tent": {}, "props:urn": { state: { coins: 0 } } },
  items: ["props:old_coin", "props:tent"],
  looks: {
    species: {
      "props:newt": {
        plan: "spider",
        colours: { coat: "#000001", belly: "#000002", face: "#000003", paws: "#000004", accent: "#000005", eyes: "#000006" },
        markings: [{ kind: "spots", colour: "#000007" }, { kind: "blaze", colour: "#000008" }],
        ears: "floppy",
        tail: "thick",
        extras: ["horns"],
      },
    },
    blocks: {
      "props:urn": { label: MARKUP, colour: "#3366cc", shape: "bowl" },
      "props:tent": { label: "Pitched tent", colour: "#3366cc", shape: "cushion" },
    },
    items: {
      "props:old_coin": { label: "${color}", colour: "#ffcc00", shape: "slab" },
      "props:tent": { label: "Rolled tent", colour: "#ffcc00", shape: "stick" },
    },
  },
};

const SURVEY = {
  title: `Title ${MARKUP}`,
  command: "answer",
  context: CONTEXT,
  submit: `Send ${MARKUP}`,
  fields: [
    { label: `About ${MARKUP}`, text: `One\nTwo ${MARKUP}` },
    { key: "size", value: 20, choices: [{ value: "s", label: `Small ${MARKUP}` }, 20, 30] },
    { key: "motto", label: `Motto ${MARKUP}`, value: MARKUP, max_length: 60 },
    { key: "zeal", value: 4, min: 0, max: 10, step: 2 },
    { key: "brave", label: `Brave ${MARKUP}`, value: true },
  ],
};

const DIALOG = [
  { key: "hat", label: "Headgear", value: "cap", choices: ["cap", { value: "fez", label: "A fez" }, null] },
  { key: "tag", label: "Collar tag", value: "", max_length: 3 },
  { key: "age", value: 1, label: 7, choices: "many" },
];

export const start = () => {
  const repeat = ({ args, player }) => player.message("props.got", `Got ${JSON.stringify(args)} from ${player.label()}`);
  for (const command of ["echo", "raw", "edit", "secret", "shared", ...Object.keys(SCHEMAS)]) onCommand(command, repeat);
  onCommand("mirror", ({ args }) => args);
  onCommand("pose", ({ args: { pet, pose } }) => new Entity(entity.find(pet)).set("pose", pose));

  onCommand("survey", ({ player }) => events.dialog(player.id, JSON.stringify(SURVEY)));
  onCommand("dialog", ({ player }) => events.dialog(player.id, JSON.stringify(DIALOG)));
  onCommand("answer", (call) => {
    if (call.args.motto === "no") throw refusal("That is no motto");
    if (call.args.motto === "more") events.dialog(call.player.id, JSON.stringify({ fields: [{ text: "Thank you" }] }));
    repeat(call);
  });
  onCommand("tally", ({ args }) => {
    const pet = new Entity(entity.find(args.pet));
    pet.set("props:tally", pet.get("props:tally") + 1);
    return { tally: pet.get("props:tally") };
  });
  onCommand("build", ({ args: [x, y, z], player }) => {
    world.setBlock(0, { x, y, z }, "props:urn", '{"coins":2}');
    entity.give(player.id, "props:old_coin", 2);
  });

  onEvent("used", {}, ({ subject, details: { at, item } }) => {
    if (!at) return;
    const [x, y, z] = at;
    subject.message("props.used", `Used ${item} on ${JSON.parse(world.block(0, { x, y, z })).block}`);
  });
  onEvent("petwright:died", {}, ({ subject, other, details: { kind, cause, killer } }) => {
    (other ?? subject).message("props.died", `A ${kind} died of ${cause}, killed by ${killer ?? "nobody"}`);
  });
};
