// The name and the picture at the head of a pet's lane, which change as the pet does.

import { speciesName } from "viewer/account.js";
import { el } from "viewer/dom.js";
import { portrait } from "viewer/icons.js";
import { areSame } from "viewer/maths.js";

/** @import { Recording } from "viewer/report/recording.js" */
/** @import { Track } from "viewer/report/tracks.js" */
/** @import { Scene } from "viewer/scene.js" */

const SIZE = 20;

export class LaneLabel {
  element = el("button", {});
  /** @type {unknown[]} */
  #shown = [];

  /** @param {Track} track @param {Recording} recording */
  constructor(track, recording) {
    this.track = track;
    this.recording = recording;
  }

  /** Until it appears, it is shown as it will be. @param {Scene} scene @param {number} frame */
  show(scene, frame) {
    const [{ id, first }, { names, lastScene }] = [this.track, this.recording];
    const seen = scene.lastSeen(id);
    const [{ kind, world, at, dye, baby }, known] = seen ? [seen, scene] : [first, lastScene];
    const [name, species] = [names.at(id, frame), known.species.get(kind)];
    const inputs = [name, kind, dye, baby, species, known.looks];
    if (areSame(inputs, this.#shown)) return;
    this.#shown = inputs;
    const picture = portrait({ id, kind, world, at, yaw: 0, dye, baby }, SIZE, known.looks, species);
    this.element.title = `${names.withId(id, frame)}: ${speciesName(known, kind)}`;
    this.element.replaceChildren(picture, el("span", {}, name));
  }
}
