// The keyboard.

import { add, lookUp } from "viewer/maths.js";
import { showCommands } from "viewer/playground/commands.js";
import { byId } from "viewer/playground/widgets.js";

/** @import { Belt } from "viewer/playground/belt.js" */
/** @import { Legs } from "viewer/playground/legs.js" */
/** @import { Session } from "viewer/playground/session.js" */
/** @import { Stage } from "viewer/stage.js" */

/** Directions on the screen, as directions in the world. */
const [UP, DOWN, LEFT, RIGHT] = [[-1, 0, -1], [1, 0, 1], [-1, 0, 1], [1, 0, -1]];
const WAYS = {
  KeyW: UP, KeyS: DOWN, KeyA: LEFT, KeyD: RIGHT, ArrowUp: UP, ArrowDown: DOWN, ArrowLeft: LEFT, ArrowRight: RIGHT,
};

/** @param {Session} session @param {Stage} stage @param {Legs} legs @param {Belt} belt */
export function watchKeys(session, stage, legs, belt) {
  /** @type {Record<string, () => unknown>} */
  const commands = {
    "e": () => belt.showEverything(),
    "/": () => showCommands(session, stage),
    "p": () => session.act({ control: session.status.paused ? "resume" : "pause" }),
    ".": () => session.act({ control: "step" }),
    "c": () => session.act({ do: "posture", sneaking: !session.me?.sneaking, sleeping: false }),
    "z": () => session.act({ do: "posture", sneaking: false, sleeping: !session.me?.sleeping }),
    "f": () => stage.fit(session.scene),
    "r": () => byId("roofs").click(),
  };
  /** @type {Map<string, number[]>} */
  const down = new Map();
  const steer = () => {
    const sum = [...down.values()].reduce((total, way) => add(total, way), [0, 0, 0]);
    const length = Math.hypot(...sum);
    stage.follow = session.you;
    legs.steer(length ? sum.map((part) => part / length) : null);
  };

  addEventListener("keydown", (event) => {
    const { code, key, repeat } = event;
    const isSliding = document.activeElement?.matches("[type=range]") && code.startsWith("Arrow");
    if (event.ctrlKey || event.metaKey || event.altKey || isSliding || document.querySelector("dialog")) return;
    const [way, command] = [lookUp(WAYS, code), lookUp(commands, key.toLowerCase())];
    if (way || command) event.preventDefault();
    if (repeat && key !== ".") return;
    if (way) {
      if (!legs.checkCanAct()) return;
      down.set(code, way);
      steer();
    } else if (command) command();
    else if (code.startsWith("Digit")) belt.takeSlot(Number(code.at(-1)) - 1);
  });
  addEventListener("keyup", ({ code }) => down.delete(code) && steer());
  addEventListener("blur", () => down.size && (down.clear(), steer()));
}
