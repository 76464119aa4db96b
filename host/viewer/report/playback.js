// The scene at any moment of a recording, and the clock that moves through it.

import { clamp } from "viewer/maths.js";
import { lastUpTo } from "viewer/report/time.js";
import { TICKS_A_SECOND } from "viewer/scene.js";

/** @import { Recording } from "viewer/report/recording.js" */

export class Playback {
  isPlaying = false;
  speed = 1;
  /** In ticks. While playing, it lags the scene's tick by a fraction. */
  #time;
  #frame = 0;

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.scene = recording.keyframes[0].scene.clone();
    this.#time = recording.start;
  }

  get tick() {
    return Math.ceil(this.#time);
  }

  get moment() {
    return { tick: this.tick, frame: this.#frame };
  }

  /** How far entities have come from where they were a tick ago. */
  get fraction() {
    return 1 - (this.tick - this.#time);
  }

  toggle() {
    const isOver = this.tick >= this.recording.end;
    this.seek(!this.isPlaying && isOver ? this.recording.start : this.tick);
    this.isPlaying = !this.isPlaying;
  }

  /** @param {number} seconds Since it was last called. */
  advance(seconds) {
    if (!this.isPlaying) return;
    const time = Math.min(this.#time + seconds * TICKS_A_SECOND * this.speed, this.recording.end);
    if (Math.ceil(time) !== this.tick) this.seek(Math.ceil(time));
    this.#time = time;
    this.isPlaying = time < this.recording.end;
  }

  /**
   * @param {number} tick
   * @param {number} [frame] Which one, where a tick has several. The default is the last.
   */
  seek(tick, frame) {
    const { frames, keyframes, start, end } = this.recording;
    this.#time = clamp(Math.round(tick), start, end);
    frame ??= lastUpTo(frames, this.#time, (frame) => frame.tick);

    const keyframe = keyframes[lastUpTo(keyframes, frame, (keyframe) => keyframe.frame)];
    const isBack = frame < this.#frame || this.#time < this.scene.tick;
    if (isBack || keyframe.frame > this.#frame + 1) {
      this.scene = keyframe.scene.clone();
      this.#frame = keyframe.frame;
    }
    while (this.#frame < frame) this.scene.applyFrame(frames[++this.#frame]);
    // A tick in which nothing changed has no frame, but time still passes in it.
    if (this.scene.tick < this.#time) this.scene.applyFrame({ tick: this.#time, events: [] });
  }
}
