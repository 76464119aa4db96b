// A cat gets bored, and bats a ball of yarn until it isn't.

import { request } from "./petwright/index.js";

export const manifest = {
  name: "yarn",
  requires: { life: "*" },
  blocks: { "yarn:ball": { shape: "open" } },
  looks: { blocks: { "yarn:ball": { label: "Ball of yarn", colour: "#e0506a", shape: "ball" } } },
};

export function start() {
  request("life", "add-need", { name: "boredom", label: "Boredom", pets: { kind: "cat" }, rate: 30, threshold: 60 });
  request("life", "add-activity", {
    name: "batting", need: "boredom", block: "yarn:ball",
    pose: "crouch", sound: "purr", length: "6s", needs: { boredom: -60, mood: 20 },
    why: "it is bored", story: "bats a ball of yarn",
  });
}
