// The run from end to end: the scrubber with its marks, a lane for each pet, and the chosen pet's needs.

import { clockOf } from "viewer/account.js";
import { el, scrollToRow } from "viewer/dom.js";
import { paintActivities, paintLevels, plottedLevels } from "viewer/report/chart.js";
import { LaneLabel } from "viewer/report/lane-label.js";
import { find, setText } from "viewer/report/page.js";
import { clock, latest } from "viewer/report/time.js";
import { readingsOf } from "viewer/report/tracks.js";
import { TICKS_A_SECOND } from "viewer/scene.js";
import { rounded } from "viewer/words.js";

/** @import { Mark, Moment, Recording } from "viewer/report/recording.js" */
/** @import { Track } from "viewer/report/tracks.js" */
/** @import { Scene } from "viewer/scene.js" */

/**
 * @typedef {object} Handlers
 * @property {(tick: number) => void} seek
 * @property {(mark: Mark) => void} showMark
 * @property {(id: string) => void} select
 */

/** The seconds between labels on the ruler, of which the first that gives few enough is used. */
const RULER_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600];
const MOST_RULER_LABELS = 12;

export class Timeline {
  #scrubber = find("scrubber", HTMLInputElement);
  #plot = find("plot", HTMLCanvasElement);
  /** @type {Map<Element, Track>} */
  #lanes = new Map();
  /** @type {Track | undefined} */
  #plotted;
  /** @type {LaneLabel[]} */
  #labels = [];
  /** The numbers in the legend. @type {{ key: string, isNeed: boolean, reading: HTMLElement }[]} */
  #readouts = [];

  /**
   * @param {Recording} recording
   * @param {Handlers} handlers
   * @param {AbortSignal} signal Says when another timeline takes the page over.
   */
  constructor(recording, handlers, signal) {
    this.recording = recording;
    Object.assign(this.#scrubber, { min: recording.start, max: recording.end });
    this.#scrubber.oninput = () => handlers.seek(this.#scrubber.valueAsNumber);
    this.#scrubBy(this.#plot, handlers);
    find("ruler", HTMLElement).replaceChildren(...this.#rulerLabels());
    find("marks", HTMLElement).replaceChildren(...recording.marks.map((mark) => this.#marker(mark, handlers)));

    const lanes = [...recording.tracks.byId.values()].map((track) => this.#lane(track, handlers));
    const none = el("p", { className: "nothing" }, "No pet appears in this run.");
    find("lanes", HTMLElement).replaceChildren(...(lanes.length ? lanes : [none]));

    const sizes = new ResizeObserver((changes) => changes.forEach(({ target }) => this.#paint(target)));
    // A lane is painted only once it is scrolled into view, as there may be hundreds.
    const sightings = new IntersectionObserver((changes) => {
      for (const { target, isIntersecting } of changes) sizes[isIntersecting ? "observe" : "unobserve"](target);
    });
    [this.#plot, ...this.#lanes.keys()].forEach((canvas) => sightings.observe(canvas));
    signal.addEventListener("abort", () => [sizes, sightings].forEach((observer) => observer.disconnect()));
  }

  /** @param {Moment} moment @param {Scene} scene At that moment. */
  show({ tick, frame }, scene) {
    this.#scrubber.valueAsNumber = tick;
    this.#scrubber.ariaValueText = clock(tick);
    find("playhead", HTMLElement).style.left = this.#place(tick);
    for (const label of this.#labels) label.show(scene, frame);
    const state = scene.entities.get(this.#plotted?.id ?? "");
    const readings = state && readingsOf(state);
    for (const { key, isNeed, reading } of this.#readouts) {
      const value = readings?.get(key)?.value;
      setText(reading, value === undefined ? "–" : rounded(isNeed ? Math.round(value) : value));
    }
  }

  /** @param {string | null} id */
  select(id) {
    for (const [canvas, track] of this.#lanes) {
      canvas.parentElement?.classList.toggle("chosen", track.id === id);
      if (track.id === id) scrollToRow(find("lanes", HTMLElement), canvas);
    }
    this.#plotted = this.recording.tracks.byId.get(id ?? "");
    const levels = this.#plotted ? plottedLevels(this.#plotted) : [];
    this.#readouts = [];
    const keys = levels.map(({ key, label, isNeed, colour }) => {
      const reading = el("b", {});
      this.#readouts.push({ key, isNeed, reading });
      return el("li", { style: { "--colour": colour } }, el("span", {}, label), reading);
    });
    find("legend", HTMLElement).replaceChildren(...keys);
    this.#paint(this.#plot);
  }

  /** @param {Element} canvas */
  #paint(canvas) {
    const track = this.#lanes.get(canvas);
    if (track) paintActivities(/** @type {HTMLCanvasElement} */ (canvas), track, this.recording);
    else paintLevels(this.#plot, this.#plotted, this.recording);
  }

  /**
   * @param {Track} track
   * @param {Handlers} handlers
   */
  #lane(track, handlers) {
    const canvas = el("canvas", {});
    this.#lanes.set(canvas, track);
    this.#scrubBy(canvas, handlers);
    canvas.addEventListener("pointermove", (pointer) => {
      const stretch = latest(track.activities, this.#tickAt(canvas, pointer));
      canvas.title = stretch?.doing ? `${stretch.doing}, from ${clock(stretch.tick)}` : "";
    });
    const label = new LaneLabel(track, this.recording);
    this.#labels.push(label);
    const lane = el("div", { className: "lane" }, label.element, canvas);
    lane.onclick = () => handlers.select(track.id);
    return lane;
  }

  /**
   * @param {Mark} mark
   * @param {Handlers} handlers
   */
  #marker(mark, handlers) {
    const title = [mark.title, mark.wanted].filter(Boolean).join(": ");
    const marker = el("button", { className: `mark ${mark.kind}`, title, tabIndex: -1 });
    marker.style.left = this.#place(mark.tick);
    marker.onclick = () => handlers.showMark(mark);
    return marker;
  }

  #rulerLabels() {
    const { start, end } = this.recording;
    const least = (end - start) / TICKS_A_SECOND / MOST_RULER_LABELS;
    const step = TICKS_A_SECOND * (RULER_STEPS.find((step) => step >= least) ?? 3600 * Math.ceil(least / 3600));
    const labels = [];
    for (let tick = Math.ceil(start / step) * step; tick < end - step / 2; tick += step) {
      const label = el("span", {}, clockOf(tick));
      label.style.left = this.#place(tick);
      labels.push(label);
    }
    return labels;
  }

  /**
   * @param {HTMLElement} element
   * @param {Handlers} handlers
   */
  #scrubBy(element, handlers) {
    element.onpointerdown = (pointer) => {
      element.setPointerCapture(pointer.pointerId);
      handlers.seek(this.#tickAt(element, pointer));
    };
    element.onpointermove = (pointer) => {
      if (element.hasPointerCapture(pointer.pointerId)) handlers.seek(this.#tickAt(element, pointer));
    };
  }

  /**
   * @param {HTMLElement} element
   * @param {PointerEvent} pointer
   */
  #tickAt(element, pointer) {
    const [{ left, width }, { start, end }] = [element.getBoundingClientRect(), this.recording];
    return start + ((pointer.clientX - left) / width) * (end - start);
  }

  /** @param {number} tick */
  #place(tick) {
    const { start, end } = this.recording;
    return `${(100 * (tick - start)) / Math.max(1, end - start)}%`;
  }
}
