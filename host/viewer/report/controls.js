// The buttons and keys that drive a replay.

import { releaseFocusAfterMouse } from "viewer/dom.js";
import { find } from "viewer/report/page.js";
import { TICKS_A_SECOND } from "viewer/scene.js";

/** @import { Replay } from "viewer/report/replay.js" */

/** @type {Record<string, (replay: Replay) => void>} By each button's id. */
const BUTTONS = {
  play: (replay) => replay.togglePlay(),
  previous: (replay) => replay.showNextMark(-1),
  next: (replay) => replay.showNextMark(1),
  follow: (replay) => replay.toggleFollow(),
  fit: (replay) => replay.fit(),
  roofs: (replay) => replay.toggleRoofs(),
};

/** @type {Record<string, (replay: Replay, isShifted: boolean) => void>} */
const KEYS = {
  " ": BUTTONS.play,
  p: BUTTONS.previous,
  n: BUTTONS.next,
  f: BUTTONS.follow,
  r: BUTTONS.roofs,
  ArrowLeft: (replay, isShifted) => replay.step(isShifted ? -5 * TICKS_A_SECOND : -1),
  ArrowRight: (replay, isShifted) => replay.step(isShifted ? 5 * TICKS_A_SECOND : 1),
  Home: (replay) => replay.step(-Infinity),
  End: (replay) => replay.step(Infinity),
  "-": () => changeSpeed(-1),
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "/": () => {
    showTab("events");
    find("filter", HTMLInputElement).select();
  },
};

/** @param {() => Replay | undefined} current */
export function wireControls(current) {
  for (const [id, act] of Object.entries(BUTTONS)) {
    find(id, HTMLButtonElement).onclick = () => {
      const replay = current();
      if (replay) act(replay);
    };
  }
  for (const tab of TABS) find(`${tab}-tab`, HTMLButtonElement).onclick = () => showTab(tab);

  releaseFocusAfterMouse(document.body);
  addEventListener("keydown", (press) => {
    const [replay, act] = [current(), KEYS[press.key]];
    if (press.key === "Escape" && press.target instanceof HTMLElement) press.target.blur();
    if (!replay || !act || press.ctrlKey || press.metaKey || press.altKey || isTaken(press)) return;
    press.preventDefault();
    act(replay, press.shiftKey);
  });
}

export function chosenSpeed() {
  return Number(find("speed", HTMLSelectElement).value);
}

const TABS = ["checks", "events"];

/** @param {string} chosen */
export function showTab(chosen) {
  for (const tab of TABS) {
    find(`${tab}-tab`, HTMLElement).ariaSelected = String(tab === chosen);
    find(tab, HTMLElement).hidden = tab !== chosen;
  }
}

/**
 * Whether the control that has the focus has its own use for a key.
 * @param {KeyboardEvent} press
 */
function isTaken({ key }) {
  return document.activeElement?.matches(key === " " ? "#filter, select, button" : "#filter, select");
}

/** @param {number} notches */
function changeSpeed(notches) {
  const speed = find("speed", HTMLSelectElement);
  speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + notches, speed.length - 1));
}
