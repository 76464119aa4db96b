// A guest for the browser tests. It shows whatever form it is given, and tells the player what each command was sent.
// `.ci/browser` builds it in a new JavaScript project.

import entity from "petwright:plugin/entity@1.1.0";
import events from "petwright:plugin/events@1.1.0";

import { Entity, onCommand, refusal } from "./petwright/index.js";

const MARKUP = "<b>x</b><img src=x onerror=alert(1)>";

const REGISTRATION = {
  type: "object",
  required: ["pet", "size", "is_vaccinated"],
  properties: {
    pet: { type: "string", format: "petwright:entity", description: `Who it is for ${MARKUP}` },
    size: { $ref: "#/$defs/size" },
    is_vaccinated: { type: "boolean" },
    bites: { type: ["boolean", "null"] },
    age: { type: ["integer", "null"], minimum: 0, maximum: 30 },
    weight: { type: "number", default: 2.5 },
    breed: { type: "string", format: "species" },
    motto: { anyOf: [{ type: "string" }, { type: "null" }] },
    tricks: { type: "array", items: { type: "string" } },
    constructor: { type: "string" },
    context: true,
  },
  $defs: { size: { oneOf: [{ const: "small" }, { enum: ["large", 7] }] } },
};

export const manifest = {
  name: "clerk",
  fuel: { base: 200_000_000, per_entity: 0 },
  grants: ["entities"],
  commands: {
    register: { description: `Enters a pet in the book ${MARKUP}`, args: REGISTRATION },
    refuse: { description: "Never works", args: { type: "object", additionalProperties: false } },
    nothing: { args: { type: "null" } },
    secret: { description: "Needs a permission", permission: "clerk.secret" },
    echo: {},
    show: {},
    slay: {},
    answer: {},
    edit: {},
  },
  species: { "clerk:imp": { like: "wolf", name: `Imp ${MARKUP}` } },
  blocks: { "clerk:desk": { shape: "open" }, "clerk:ink_pot": {} },
  items: ["clerk:stamp"],
  looks: {
    species: { "clerk:imp": { colours: { coat: "#1020f0" } } },
    blocks: { "clerk:desk": { label: `Desk ${MARKUP}`, colour: "#f010e0", shape: "ball" } },
    items: { "clerk:stamp": { label: `Stamp ${MARKUP}`, colour: "#10f0e0", shape: "stick" } },
  },
};

export const start = () => {
  const show = (player, form) => events.dialog(player.id, JSON.stringify(form));
  const tell = ({ args, player }) => player.message("clerk.got", `Got ${JSON.stringify(args)}`);
  onCommand("register", ({ args }) => args);
  onCommand("echo", ({ args }) => args);
  onCommand("nothing", () => "done");
  onCommand("refuse", () => {
    throw refusal(`not today ${MARKUP}`);
  });
  onCommand("show", ({ args, player }) => show(player, args));
  onCommand("slay", ({ args }) => new Entity(entity.find(args.pet)).set("health", 0));
  onCommand("edit", tell);
  onCommand("answer", (call) => {
    if (call.args.motto === "no") throw refusal("that won't do");
    tell(call);
    if (call.args.context?.next) show(call.player, call.args.context.next);
  });
};
