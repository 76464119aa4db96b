// The trace, as a list that can be filtered. Only the rows in view exist, so its length doesn't matter.

import { el } from "viewer/dom.js";
import { count, find } from "viewer/report/page.js";
import { clock, lastUpTo } from "viewer/report/time.js";

/** @import { Entry } from "viewer/report/recording.js" */

/** In CSS pixels, as report.css has it. */
const ROW_HEIGHT = 24;
/** The choices of kind that aren't one event's name. None of those has a space in it. */
const ALL = "all kinds";
const TROUBLE = "faults and warnings";

export class EventList {
  #filter = find("filter", HTMLInputElement);
  #kind = find("kind", HTMLSelectElement);
  #window = find("event-window", HTMLElement);
  #rows = find("event-rows", HTMLElement);
  #detail = find("event-detail", HTMLElement);
  /** @type {Entry[]} */
  #shown = [];
  /** @type {string[] | undefined} Each entry's words and values in lower case, made when first searched. */
  #texts;
  /** @type {Entry | undefined} */
  #chosen;
  #tick = 0;
  /** The index of the last shown entry that has happened. */
  #latest = -1;

  /**
   * @param {Entry[]} entries
   * @param {(entry: Entry) => void} onChoose
   * @param {AbortSignal} signal Says when another list takes the page over.
   */
  constructor(entries, onChoose, signal) {
    this.entries = entries;
    this.onChoose = onChoose;
    const names = [...new Set(entries.map(({ event }) => event.event))].sort();
    this.#kind.replaceChildren(...[ALL, TROUBLE, ...names].map((name) => new Option(name, name)));
    this.#filter.value = "";
    this.#detail.hidden = true;
    this.#filter.oninput = this.#kind.onchange = () => this.#sift();
    this.#window.onscroll = () => this.#render();
    const sizes = new ResizeObserver(() => (this.#chosen ? this.#render() : this.#follow()));
    sizes.observe(this.#window);
    signal.addEventListener("abort", () => sizes.disconnect());
    this.#sift();
  }

  /** @param {number} tick */
  show(tick) {
    const before = this.#latest;
    this.#tick = tick;
    this.#latest = lastUpTo(this.#shown, tick, ({ event }) => event.tick);
    if (this.#chosen && this.#chosen.event.tick !== tick) this.#choose(undefined);
    // While one is chosen, the list stays under the pointer.
    if (this.#latest !== before) this.#chosen ? this.#render() : this.#follow();
  }

  #sift() {
    const words = this.#filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const kind = this.#kind.value;
    if (words.length) this.#texts ??= this.entries.map(searchable);
    this.#shown = this.entries.filter(({ event, isTrouble }, index) => {
      const isOfKind = kind === ALL || (kind === TROUBLE ? isTrouble : event.event === kind);
      return isOfKind && words.every((word) => this.#texts?.[index].includes(word));
    });
    const [shown, all] = [this.#shown.length, count(this.entries.length, "event")];
    const tally = shown === this.entries.length ? all : `${shown.toLocaleString("en")} of ${all}`;
    find("event-count", HTMLElement).textContent = tally;
    this.#rows.style.height = `${shown * ROW_HEIGHT}px`;
    this.#latest = lastUpTo(this.#shown, this.#tick, ({ event }) => event.tick);
    this.#follow();
  }

  #follow() {
    const rowsInView = Math.floor(this.#window.clientHeight / ROW_HEIGHT);
    this.#window.scrollTop = (this.#latest + 1 - Math.ceil(rowsInView * 0.7)) * ROW_HEIGHT;
    this.#render();
  }

  #render() {
    const first = Math.floor(this.#window.scrollTop / ROW_HEIGHT);
    const inView = this.#shown.slice(first, first + Math.ceil(this.#window.clientHeight / ROW_HEIGHT) + 1);
    this.#rows.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.#rows.replaceChildren(...inView.map((entry) => this.#row(entry)));
  }

  /** @param {Entry} entry */
  #row(entry) {
    const { event, words, isTrouble } = entry;
    const parts = [el("time", {}, clock(event.tick)), el("span", {}, words), el("i", {}, event.event)];
    const row = el("li", { title: words }, ...parts);
    row.classList.toggle("trouble", isTrouble);
    row.classList.toggle("to-come", event.tick > this.#tick);
    row.classList.toggle("chosen", entry === this.#chosen);
    // Not a click, since the row may be replaced before the button comes up.
    row.onpointerdown = () => this.#choose(entry === this.#chosen ? undefined : entry);
    return row;
  }

  /** @param {Entry | undefined} entry */
  #choose(entry) {
    this.#chosen = entry;
    this.#detail.hidden = !entry;
    this.#detail.textContent = entry ? JSON.stringify(entry.event).replaceAll(',"', ', "') : "";
    if (entry) this.onChoose(entry);
    this.#render();
  }
}

/** @param {Entry} entry */
function searchable({ event, words }) {
  const texts = Object.values(event).filter((value) => typeof value === "string");
  return [words, ...texts].join(" ").toLowerCase();
}
