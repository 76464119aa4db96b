// Which events the list shows: by entity, by kind and by words.

import { el } from "viewer/dom.js";
import { find } from "viewer/report/page.js";

/** @import { Entry, Recording } from "viewer/report/recording.js" */

/** The choices of kind that aren't one event's name. None of those has a space in it. */
const [ALL, TROUBLE] = ["all kinds", "faults and warnings"];
const WITHIN_WORD = /[\p{L}\p{N}]/u;

export class EventFilter {
  #text = find("filter", HTMLInputElement);
  #entity = find("entity", HTMLSelectElement);
  #kind = find("kind", HTMLSelectElement);
  /** Each entry's words and values in lower case, made when first searched. @type {string[] | undefined} */
  #texts;

  /** @param {Recording} recording @param {() => void} onChange */
  constructor(recording, onChange) {
    this.recording = recording;
    const { entries, names } = recording;
    const kinds = [...new Set(entries.map(({ event }) => event.event))].sort();
    this.#kind.replaceChildren(...[ALL, TROUBLE, ...kinds].map((kind) => new Option(kind, kind)));
    this.#entity.replaceChildren(el("option", { value: "" }, "everyone"));
    for (const id of names.creatures) this.#entity.append(new Option(names.withId(id), id));
    this.#text.value = "";
    this.#text.oninput = this.#entity.onchange = this.#kind.onchange = onChange;
  }

  sift() {
    const [{ entries, names }, entity, kind] = [this.recording, this.#entity.value, this.#kind.value];
    const typed = this.#text.value.toLowerCase().trim();
    // A name may have a space in it.
    const words = names.find(typed).length ? [typed] : typed.split(/\s+/).filter(Boolean);
    const tests = words.map((word) => this.#testFor(word));
    return entries.filter((entry, index) => {
      const isOfKind = kind === ALL || (kind === TROUBLE ? entry.isTrouble : entry.event.event === kind);
      return isOfKind && (!entity || entry.entities.includes(entity)) && tests.every((test) => test(entry, index));
    });
  }

  /**
   * An entity's whole name or id means that entity. Any other word may be part of a longer one.
   * @param {string} word @returns {(entry: Entry, index: number) => boolean}
   */
  #testFor(word) {
    const texts = (this.#texts ??= this.recording.entries.map(searchable));
    const ids = new Set(this.recording.names.find(word));
    if (!ids.size) return (_, index) => texts[index].includes(word);
    const others = this.recording.names.containing(word);
    // A message or a log line may name it only in its text.
    const isNamedIn = (/** @type {string} */ text) =>
      text.includes(word) && hasWholeWord(others.reduce((rest, other) => rest.replaceAll(other, ""), text), word);
    return ({ entities, event: { text = "" } }) =>
      entities.some((id) => ids.has(id)) || isNamedIn(String(text).toLowerCase());
  }
}

/** @param {string} text @param {string} word */
function hasWholeWord(text, word) {
  const pieces = text.split(word);
  return pieces.slice(1).some((after, index) => !WITHIN_WORD.test(pieces[index].slice(-1) + after.slice(0, 1)));
}

/** @param {Entry} entry */
function searchable({ event, words }) {
  const texts = Object.values(event).filter((value) => typeof value === "string");
  return [words, ...texts].join(" ").toLowerCase();
}
