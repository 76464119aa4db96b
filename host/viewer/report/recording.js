// Unpacks a scenario's frames, and indexes them for the scrubber, the timeline and the event list.

import { Scene, parse } from "viewer/scene.js";
import { Names } from "viewer/report/names.js";
import { lastUpTo } from "viewer/report/time.js";
import { Tracks } from "viewer/report/tracks.js";
import { entitiesIn, wordsForEvent, wordsForStep } from "viewer/report/wording.js";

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
 * @typedef {{ entity?: string, near?: string, world?: string, block?: number[] }} Subject
 * @typedef {{ step: number, tick: number, wanted: string, found: string | null, subject: Subject, isExact: boolean,
 * isAlways: boolean }} Settled
 * @typedef {{ tick: number, events: Event[], marks?: Settled[] }} Frame A tick has one for each step that it holds.
 * @typedef {{ tick: number, frame: number }} Moment
 *
 * @typedef {object} Mark An expectation or a fault.
 * @property {"held" | "failed" | "fault" | "expected-fault"} kind
 * @property {number} tick
 * @property {number} frame
 * @property {boolean} isExact Whether that frame shows the world as it was found. In a sampled run, it may not.
 * @property {string} title
 * @property {Subject} subject
 * @property {string} [wanted]
 * @property {string} [found]
 *
 * @typedef {object} Entry A line of the trace.
 * @property {Event} event
 * @property {number} tick
 * @property {number} frame
 * @property {boolean} isExact
 * @property {string} words
 * @property {string[]} entities The ids of those that it is about.
 * @property {boolean} isTrouble
 */

/** A seek replays at most about this part of the run, from the keyframe before it. */
const KEYFRAMES = 48;
const LEAST_EVENTS_BETWEEN_KEYFRAMES = 2000;

export class Recording {
  /** @type {{ frame: number, scene: Scene }[]} */
  keyframes = [];
  /** @type {Mark[]} */
  marks = [];
  /** @type {Entry[]} */
  entries = [];
  tracks = new Tracks();
  names = new Names();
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
    this.frames = frames;
    const narrations = takeNarrations(frames);
    this.#index();
    frames.forEach((frame, index) => this.#list(frame, index, narrations));
  }

  /** The first thing that went wrong, if anything did. */
  get firstFailure() {
    return this.marks.find(isFailure);
  }

  /** @param {Frame} frame @param {number} index @param {Map<Event, Narration>} narrations */
  #list({ events, marks = [] }, index, narrations) {
    const { names } = this;
    // A sampled run holds events back for a later frame.
    const frameAt = (/** @type {number} */ tick) =>
      this.frames[index].tick <= tick ? index : Math.max(0, lastUpTo(this.frames, tick, (frame) => frame.tick));
    for (const event of events) {
      if (event.event === "state" || !("tick" in event)) continue;
      const [{ tick }, { story, trouble } = {}] = [event, narrations.get(event)];
      const [frame, words] = [frameAt(tick), wordsForEvent(event, trouble ?? story, this, index)];
      const [entities, isExact] = [entitiesIn(event, names), frame === index];
      this.entries.push({ event, tick, frame, isExact, words, entities, isTrouble: trouble !== undefined });
      if (event.event !== "guest" || event.state !== "faulted") continue;
      this.marks.push({ ...this.#describeFault(event), tick, frame, isExact, subject: {} });
    }
    for (const { step, tick, wanted, found, subject, isExact, isAlways } of marks) {
      const [kind, frame] = /** @type {const} */ ([found === null ? "held" : "failed", frameAt(tick)]);
      const named = (/** @type {string} */ text) => wordsForStep(text, subject, names, frame);
      const title = isAlways ? `"Always" ${kind}` : `Step ${step} ${kind}`;
      const words = { title, wanted: named(wanted), found: found ? named(found) : undefined };
      this.marks.push({ kind, tick, frame, isExact, subject, ...words });
    }
  }

  /** @param {Event} event @returns {Pick<Mark, "kind" | "title" | "found">} */
  #describeFault({ tick, guest, error }) {
    const isUnexpected = this.scenario.faults.some((fault) => fault.tick === tick && fault.guest === guest);
    const title = `The guest ${guest} faulted${isUnexpected ? "" : ", as expected"}`;
    return { kind: isUnexpected ? "fault" : "expected-fault", title, found: error };
  }

  #index() {
    const total = this.frames.reduce((sum, frame) => sum + frame.events.length, 0);
    const spacing = Math.max(LEAST_EVENTS_BETWEEN_KEYFRAMES, total / KEYFRAMES);
    const scene = this.lastScene;
    let sinceKeyframe = Infinity;
    this.frames.forEach((frame, index) => {
      scene.applyFrame(frame);
      this.tracks.note(frame, scene);
      this.names.note(frame, index, scene);
      sinceKeyframe += frame.events.length;
      if (sinceKeyframe < spacing) return;
      this.keyframes.push({ frame: index, scene: scene.clone() });
      sinceKeyframe = 0;
    });
  }
}

/** @param {Mark} mark */
function isFailure(mark) {
  return mark.kind === "failed" || mark.kind === "fault";
}

/** @typedef {{ story?: string, trouble?: string }} Narration */

/** Takes the terminal's words off the events that carry them. @param {Frame[]} frames */
function takeNarrations(frames) {
  /** @type {Map<Event, Narration>} */
  const narrations = new Map();
  for (const frame of frames) {
    frame.events = frame.events.map(({ $story, $trouble, ...event }) => {
      if ($story ?? $trouble) narrations.set(event, { story: $story, trouble: $trouble });
      return event;
    });
  }
  return narrations;
}
