// One scenario on the page: keeps the stage, the timeline and the lists at the same moment.

import { Checks } from "viewer/report/checks.js";
import { EventList } from "viewer/report/event-list.js";
import { find, setText } from "viewer/report/page.js";
import { Playback } from "viewer/report/playback.js";
import { clock, compare } from "viewer/report/time.js";
import { Timeline } from "viewer/report/timeline.js";

/** @import { Inspector } from "viewer/inspector.js" */
/** @import { Spot } from "viewer/scene.js" */
/** @import { Stage } from "viewer/stage.js" */
/** @import { Entry, Mark, Moment, Recording } from "viewer/report/recording.js" */

export class Replay {
  #closing = new AbortController();
  /** Whether the panels show something other than the scene and the chosen entity. */
  #isStale = true;
  /** It stays on while nobody is chosen. Only the button, Fit and a drag turn it off. */
  #isFollowing = true;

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
    this.events = new EventList(recording, (entry) => this.#showEntry(entry), signal);

    const worlds = [...this.playback.scene.worlds.keys()];
    const chooser = find("world", HTMLSelectElement);
    chooser.replaceChildren(...worlds.map((world) => new Option(world, world)));
    chooser.hidden = worlds.length < 2;
    chooser.onchange = () => this.#showWorld(chooser.value);
    setText(find("length", HTMLElement), clock(recording.end));

    this.seek(recording.start);
    stage.onDrag = () => (this.#isFollowing = false);
    this.choose(recording.tracks.byId.keys().next().value ?? null);
    stage.world = worlds[0];
    stage.fit(this.playback.scene);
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
    const { scene, moment } = playback;
    stage.draw(scene, playback.fraction);
    find("follow", HTMLElement).ariaPressed = String(this.#isFollowing);
    if (!this.#isStale && playback.tick === before) return;
    this.#isStale = false;

    if (this.checks.chosen && compare(this.checks.chosen, moment) !== 0) this.checks.choose(undefined);
    this.timeline.show(moment, scene);
    this.events.show(moment);
    const isMissing = [this.checks.chosen, this.events.chosen].some((chosen) => chosen?.isExact === false);
    document.body.classList.toggle("moment-missing", isMissing);
    if (stage.selectedBlock) this.inspector.showBlock(scene, stage.selectedBlock);
    else this.inspector.show(scene, stage.selected, this.recording.names.at(stage.selected ?? "", moment.frame));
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
    this.#isFollowing = !this.#isFollowing;
    this.stage.follow = this.#isFollowing ? this.stage.selected : null;
    this.#isStale = true;
  }

  toggleRoofs() {
    this.stage.hasRoofs = !this.stage.hasRoofs;
    find("roofs", HTMLElement).ariaPressed = String(this.stage.hasRoofs);
  }

  fit() {
    this.#isFollowing = false;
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
  choose(id) {
    Object.assign(this.stage, { selected: id, selectedBlock: null, follow: this.#isFollowing ? id : null });
    this.timeline.select(id);
    this.#isStale = true;
  }

  /** Chooses an entity, and brings it into view, or else the place where it was last. @param {string | null} id */
  select(id) {
    this.choose(id);
    const state = id === null ? undefined : this.playback.scene.lastSeen(id);
    if (state) this.stage.reveal(this.playback.scene, state);
  }

  /** @param {Mark} mark */
  showMark(mark) {
    const { entity, world, block } = mark.subject;
    this.#pauseAt(mark);
    // The card may take room from the world, so it comes before the camera moves.
    this.checks.choose(mark);
    if (world !== undefined && block) this.#selectBlock({ world, at: block });
    else this.select(entity ?? null);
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

  /** @param {Entry} entry */
  #showEntry(entry) {
    const { event, entities } = entry;
    this.#pauseAt(entry);
    // Of several, the one whose events are being read stays chosen.
    const id = entities.find((id) => id === this.stage.selected) ?? entities.at(0);
    if (id !== undefined) this.select(id);
    else if (event.event === "block") this.#selectBlock({ world: event.world, at: event.at });
  }

  /** @param {Moment} moment */
  #pauseAt({ tick, frame }) {
    this.playback.isPlaying = false;
    this.seek(tick, frame);
  }

  /** @param {Spot} spot */
  #selectBlock(spot) {
    this.choose(null);
    this.stage.selectedBlock = spot;
    this.stage.reveal(this.playback.scene, spot);
  }

  /** Whoever is followed would pull the camera back, so a pet of that world is chosen instead. @param {string} world */
  #showWorld(world) {
    const [{ scene }, { selected }] = [this.playback, this.stage];
    const candidates = [selected ?? "", ...this.recording.tracks.byId.keys()];
    this.choose(candidates.find((id) => scene.entities.get(id)?.world === world) ?? null);
    this.stage.world = world;
    this.stage.fit(scene);
  }
}
