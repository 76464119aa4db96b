// One scenario on the page: keeps the stage, the timeline and the lists at the same moment.

import { Checks } from "viewer/report/checks.js";
import { EventList } from "viewer/report/event-list.js";
import { find, setText } from "viewer/report/page.js";
import { Playback } from "viewer/report/playback.js";
import { isFailure } from "viewer/report/recording.js";
import { clock } from "viewer/report/time.js";
import { Timeline } from "viewer/report/timeline.js";

/** @import { Inspector } from "viewer/inspector.js" */
/** @import { Stage } from "viewer/stage.js" */
/** @import { Entry, Mark, Recording } from "viewer/report/recording.js" */

export class Replay {
  #closing = new AbortController();
  /** Whether the panels show something other than the scene and the chosen entity. */
  #isStale = true;

  /**
   * @param {Recording} recording
   * @param {Stage} stage
   * @param {Inspector} inspector
   */
  constructor(recording, stage, inspector) {
    this.recording = recording;
    this.stage = stage;
    this.inspector = inspector;
    this.playback = new Playback(recording);
    const { signal } = this.#closing;
    const handlers = { seek: this.seek.bind(this), select: this.select.bind(this), showMark: this.showMark.bind(this) };
    this.timeline = new Timeline(recording, handlers, signal);
    this.checks = new Checks(recording.marks, handlers.showMark);
    const showEntry = (/** @type {Entry} */ { event }) => this.#visit(event.tick, event.id ?? event.who);
    this.events = new EventList(recording.entries, showEntry, signal);

    const worlds = [...this.playback.scene.worlds.keys()];
    const chooser = find("world", HTMLSelectElement);
    chooser.replaceChildren(...worlds.map((world) => new Option(world, world)));
    chooser.hidden = worlds.length < 2;
    chooser.onchange = () => this.#showWorld(chooser.value);
    setText(find("length", HTMLElement), clock(recording.end));

    this.seek(recording.start);
    stage.selected = null;
    this.#showWorld(worlds[0]);
    this.select(recording.tracks.byId.keys().next().value ?? null);
    stage.follow = stage.selected;
    if (recording.firstFailure) this.showMark(recording.firstFailure);
  }

  close() {
    this.#closing.abort();
  }

  /** @param {number} seconds Since it was last drawn. */
  draw(seconds) {
    const { playback, stage } = this;
    const before = playback.tick;
    playback.advance(seconds);
    stage.draw(playback.scene, playback.fraction);
    // The stage lets go by itself when it is dragged.
    find("follow", HTMLElement).ariaPressed = String(stage.follow !== null);
    if (!this.#isStale && playback.tick === before) return;
    this.#isStale = false;

    if (this.checks.chosen?.tick !== playback.tick) this.checks.choose(undefined);
    this.timeline.show(playback.tick);
    this.events.show(playback.tick);
    this.inspector.show(playback.scene, stage.selected);
    setText(find("clock", HTMLElement), clock(playback.tick));
    find("clock", HTMLElement).title = `tick ${playback.tick}`;
    find("play", HTMLElement).ariaLabel = playback.isPlaying ? "Pause" : "Play";
    find("world", HTMLSelectElement).value = stage.world ?? "";
  }

  togglePlay() {
    this.playback.toggle();
    this.#isStale = true;
  }

  toggleFollow() {
    this.stage.follow = this.stage.follow === null ? this.stage.selected : null;
  }

  toggleRoofs() {
    this.stage.hasRoofs = !this.stage.hasRoofs;
    find("roofs", HTMLElement).ariaPressed = String(this.stage.hasRoofs);
  }

  fit() {
    this.stage.follow = null;
    this.stage.fit(this.playback.scene);
    this.#isStale = true;
  }

  /**
   * @param {number} tick
   * @param {number} [frame]
   */
  seek(tick, frame) {
    this.playback.seek(tick, frame);
    this.#isStale = true;
  }

  /** @param {number} ticks Forwards, or if negative back. */
  step(ticks) {
    this.playback.isPlaying = false;
    this.seek(this.playback.tick + ticks);
  }

  /** @param {string | null} id */
  select(id) {
    this.stage.selected = id;
    if (this.stage.follow !== null) this.stage.follow = id;
    this.timeline.select(id);
    const world = this.playback.scene.entities.get(id ?? "")?.world;
    if (world && world !== this.stage.world) this.#showWorld(world);
    this.#isStale = true;
  }

  /** @param {Mark} mark */
  showMark(mark) {
    // An expectation's wording starts with the entity that it is about, if there is one.
    const subject = mark.wanted?.split(" ")[0];
    this.#visit(mark.tick, subject, isFailure(mark) ? mark.frame : undefined);
    this.checks.choose(mark);
    if (subject === this.stage.selected) this.#bringIntoView(subject);
  }

  /** @param {1 | -1} direction */
  showNextMark(direction) {
    const { marks } = this.recording;
    const [{ chosen }, { tick }] = [this.checks, this.playback];
    const isThatWay = (/** @type {Mark} */ mark) => (mark.tick - tick) * direction >= 0;
    const nearest = direction > 0 ? marks.find(isThatWay) : marks.findLast(isThatWay);
    const next = chosen ? marks[marks.indexOf(chosen) + direction] : nearest;
    if (next) this.showMark(next);
  }

  /**
   * Pauses at a moment, and chooses an entity if it is there.
   * @param {number} tick
   * @param {string | undefined} id
   * @param {number} [frame]
   */
  #visit(tick, id, frame) {
    this.playback.isPlaying = false;
    this.seek(tick, frame);
    if (id !== undefined && this.playback.scene.entities.has(id)) this.select(id);
  }

  /** @param {string} id */
  #bringIntoView(id) {
    const at = this.playback.scene.entities.get(id)?.at;
    if (!at) return;
    const [[x, y], { clientWidth, clientHeight }] = [this.stage.project(at), find("stage", HTMLElement)];
    if (x < 0 || y < 0 || x > clientWidth || y > clientHeight) this.fit();
  }

  /** @param {string} world */
  #showWorld(world) {
    this.stage.world = world;
    this.fit();
  }
}
