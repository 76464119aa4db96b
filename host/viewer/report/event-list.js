// The trace, as a list that can be filtered. Only the rows in view exist, so its length doesn't matter.

import { el } from "viewer/dom.js";
import { clamp, lookUp } from "viewer/maths.js";
import { EventFilter } from "viewer/report/event-filter.js";
import { count, find } from "viewer/report/page.js";
import { MOMENT_MISSING } from "viewer/report/summary.js";
import { clock, compare, lastUpTo } from "viewer/report/time.js";

/** @import { Entry, Moment, Recording } from "viewer/report/recording.js" */

/** In CSS pixels, as report.css has it. */
const ROW_HEIGHT = 24;

export class EventList {
  #window = find("event-window", HTMLElement);
  #rows = find("event-rows", HTMLElement);
  #detail = find("event-detail", HTMLElement);
  #filter;
  /** @type {Entry[]} */
  #shown = [];
  /** @type {Entry | undefined} */
  chosen;
  /** @type {Moment} */
  #moment = { tick: 0, frame: 0 };
  /** The index of the last shown entry that has happened. */
  #latest = -1;

  /**
   * @param {Recording} recording
   * @param {(entry: Entry) => void} onChoose
   * @param {AbortSignal} signal Says when another list takes the page over.
   */
  constructor(recording, onChoose, signal) {
    this.entries = recording.entries;
    this.onChoose = onChoose;
    this.#filter = new EventFilter(recording, () => this.#sift());
    this.#detail.hidden = true;
    this.#window.onscroll = () => this.#render();
    this.#window.onkeydown = (press) => this.#onKey(press);
    find("filter", HTMLElement).onkeydown = (press) => {
      if (press.key !== "ArrowDown") return;
      this.#window.focus();
      this.#onKey(press);
    };
    const sizes = new ResizeObserver(() => (this.chosen ? this.#scrollToChosen() : this.#follow()));
    sizes.observe(this.#window);
    signal.addEventListener("abort", () => sizes.disconnect());
    this.#sift();
  }

  /** @param {Moment} moment */
  show(moment) {
    const before = this.#latest;
    this.#moment = moment;
    this.#findLatest();
    if (this.chosen && compare(this.chosen, moment) !== 0) this.#choose(undefined);
    // While one is chosen, the list stays under the pointer.
    if (this.#latest !== before) this.chosen ? this.#render() : this.#follow();
  }

  #findLatest() {
    this.#latest = lastUpTo(this.#shown, 0, (entry) => compare(entry, this.#moment));
  }

  #sift() {
    this.#shown = this.#filter.sift();
    const [shown, all] = [this.#shown.length, count(this.entries.length, "event")];
    const tally = shown === this.entries.length ? all : `${shown.toLocaleString("en")} of ${all}`;
    find("event-count", HTMLElement).textContent = tally;
    this.#rows.style.height = `${shown * ROW_HEIGHT}px`;
    this.#findLatest();
    this.#follow();
  }

  get #rowsInView() {
    return Math.floor(this.#window.clientHeight / ROW_HEIGHT);
  }

  /** With none chosen, any of these keys chooses the latest. @param {KeyboardEvent} press */
  #onKey(press) {
    const page = Math.max(1, this.#rowsInView - 1);
    const rows = lookUp({ ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Enter: 0 }, press.key);
    if (rows === undefined || !this.#shown.length) return;
    press.preventDefault();
    const from = this.chosen ? this.#shown.indexOf(this.chosen) : -1;
    this.#choose(this.#shown[clamp(from < 0 ? this.#latest : from + rows, 0, this.#shown.length - 1)]);
    this.#scrollToChosen();
  }

  #follow() {
    this.#window.scrollTop = (this.#latest + 1 - Math.ceil(this.#rowsInView * 0.7)) * ROW_HEIGHT;
    this.#render();
  }

  #scrollToChosen() {
    const index = this.chosen ? this.#shown.indexOf(this.chosen) : -1;
    const [top, { scrollTop, clientHeight }] = [index * ROW_HEIGHT, this.#window];
    if (index >= 0) this.#window.scrollTop = clamp(scrollTop, top + ROW_HEIGHT - clientHeight, top);
    this.#render();
  }

  #render() {
    const first = Math.floor(this.#window.scrollTop / ROW_HEIGHT);
    const inView = this.#shown.slice(first, first + this.#rowsInView + 2);
    this.#rows.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.#rows.replaceChildren(...inView.map((entry) => this.#row(entry)));
  }

  /** @param {Entry} entry */
  #row(entry) {
    const [{ event, tick, words, isTrouble }, isChosen] = [entry, entry === this.chosen];
    const parts = [el("time", {}, clock(tick)), el("span", {}, words), el("i", {}, event.event)];
    const row = el("li", { title: words, role: "option", ariaSelected: String(isChosen) }, ...parts);
    if (isChosen) row.id = "chosen-event";
    row.classList.toggle("trouble", isTrouble);
    row.classList.toggle("to-come", compare(entry, this.#moment) > 0);
    row.classList.toggle("chosen", isChosen);
    // Not a click, since the row may be replaced before the button comes up.
    row.onpointerdown = (pointer) => {
      // The browser would look for something to focus round a row that is gone by then.
      pointer.preventDefault();
      this.#window.focus({ preventScroll: true });
      this.#choose(isChosen ? undefined : entry);
    };
    return row;
  }

  /** @param {Entry | undefined} entry */
  #choose(entry) {
    this.chosen = entry;
    this.#detail.hidden = !entry;
    this.#detail.textContent = entry ? JSON.stringify(entry.event).replaceAll(',"', ', "') : "";
    if (entry && !entry.isExact) this.#detail.prepend(el("b", {}, `${MOMENT_MISSING}\n`));
    if (entry) this.onChoose(entry);
    this.#render();
  }
}
