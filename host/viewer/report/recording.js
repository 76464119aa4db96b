// Unpacks a scenario's frames, and indexes them for the scrubber, the timeline and the event list.

import { Scene, parse } from "viewer/scene.js";
import { Tracks } from "viewer/report/tracks.js";

/**
 * @typedef {object} Scenario One scenario, as the binary writes it. An unusable one has only the first four keys.
 * @property {string} name
 * @property {string} file
 * @property {"passed" | "failed" | "unusable"} verdict
 * @property {string} [error]
 * @property {number} held
 * @property {number} failed
 * @property {{ tick: number, guest: string }[]} faults Those that the scenario didn't expect.
 * @property {number} unsaved Writes that the store never took.
 * @property {number} end
 * @property {{ gap: number, entities: number, marks: number, terrain: boolean, events: number, blocks: number }
 * } sampling
 * @property {string} frames Gzipped JSON Lines, in base64.
 *
 * @typedef {Record<string, any> & { event: string }} Event
 * @typedef {{ step: number, tick: number, wanted: string, found: string | null }} Settled
 * @typedef {{ tick: number, events: Event[], marks?: Settled[] }} Frame
 *
 * @typedef {object} Mark An expectation or a fault.
 * @property {"held" | "failed" | "fault" | "expected-fault"} kind
 * @property {number} tick
 * @property {number} frame The first that shows it.
 * @property {string} title
 * @property {string} [wanted]
 * @property {string} [found]
 *
 * @typedef {object} Entry A line of the trace.
 * @property {Event} event
 * @property {string} words
 * @property {boolean} isTrouble
 */

/** A seek replays at most about this part of the run, from the keyframe before it. */
const KEYFRAMES = 48;
const LEAST_EVENTS_BETWEEN_KEYFRAMES = 2000;

export class Recording {
  /** @type {Frame[]} */
  frames = [];
  /** @type {{ frame: number, scene: Scene }[]} */
  keyframes = [];
  /** @type {Mark[]} */
  marks = [];
  /** @type {Entry[]} */
  entries = [];
  tracks = new Tracks();
  /** The scene at the end, which knows every species and look of the run. */
  lastScene = new Scene();

  /** @param {Scenario} scenario */
  static async unpack(scenario) {
    const packed = new Blob([Uint8Array.from(atob(scenario.frames), (letter) => letter.charCodeAt(0))]);
    const lines = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).text();
    return new Recording(scenario, lines.trimEnd().split("\n").map(parse));
  }

  /**
   * @param {Scenario} scenario
   * @param {Frame[]} frames
   */
  constructor(scenario, frames) {
    this.scenario = scenario;
    this.start = frames[0].tick;
    this.end = scenario.end;
    frames.forEach((frame) => this.#add(frame));
    this.#index();
  }

  /** The first thing that went wrong, if anything did. */
  get firstFailure() {
    return this.marks.find(isFailure);
  }

  /**
   * The frames of one tick become one, except that a failure keeps the world as it was before the next step.
   * @param {Frame} frame
   */
  #add({ tick, events, marks = [] }) {
    let last = this.frames.at(-1);
    const lastMark = this.marks.at(-1);
    if (last?.tick !== tick || (lastMark?.frame === this.frames.length - 1 && isFailure(lastMark))) {
      this.frames.push((last = { tick, events: [] }));
    }
    const frame = this.frames.length - 1;
    for (const { $story, $trouble, ...event } of events) {
      last.events.push(event);
      if (event.event === "state" || !("tick" in event)) continue;
      this.entries.push({ event, words: $trouble ?? $story ?? listKeys(event), isTrouble: $trouble !== undefined });
      if (event.event === "guest" && event.state === "faulted") this.marks.push(this.#markFault(event, frame));
    }
    for (const { step, tick, wanted, found } of marks) {
      const kind = found === null ? "held" : "failed";
      this.marks.push({ kind, tick, frame, title: `Step ${step} ${kind}`, wanted, found: found ?? undefined });
    }
  }

  /**
   * @param {Event} event
   * @param {number} frame
   * @returns {Mark}
   */
  #markFault({ tick, guest, error }, frame) {
    const { faults } = this.scenario;
    const isUnexpected = faults.some((fault) => fault.tick === tick && fault.guest === guest);
    const title = `The guest ${guest} faulted${isUnexpected ? "" : ", as expected"}`;
    return { kind: isUnexpected ? "fault" : "expected-fault", tick, frame, title, found: error };
  }

  #index() {
    const total = this.frames.reduce((sum, frame) => sum + frame.events.length, 0);
    const spacing = Math.max(LEAST_EVENTS_BETWEEN_KEYFRAMES, total / KEYFRAMES);
    const scene = this.lastScene;
    let sinceKeyframe = Infinity;
    this.frames.forEach((frame, index) => {
      scene.applyFrame(frame);
      this.tracks.note(frame, scene);
      sinceKeyframe += frame.events.length;
      if (sinceKeyframe < spacing) return;
      this.keyframes.push({ frame: index, scene: scene.clone() });
      sinceKeyframe = 0;
    });
  }
}

/** @param {Mark} mark */
export function isFailure(mark) {
  return mark.kind === "failed" || mark.kind === "fault";
}

/**
 * For an event that the terminal would pass over, and so has no words for.
 * @param {Event} event
 */
function listKeys({ id, ...event }) {
  const isWorthSaying = (/** @type {string} */ key) => !["tick", "event", "guest"].includes(key) && event[key] !== "";
  const parts = Object.keys(event).filter(isWorthSaying).map((key) => {
    const value = typeof event[key] === "string" ? event[key] : JSON.stringify(event[key]);
    return key === event.event || key === "command" ? value : `${key === "why" ? "because" : key} ${value}`;
  });
  const subject = id ?? event.guest;
  return `${subject === undefined ? "" : `${subject}: `}${parts.join(", ")}`;
}
