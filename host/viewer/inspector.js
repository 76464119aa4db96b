// The panel that tells of the chosen entity.

import { absenceOf } from "viewer/absence.js";
import { accountOf, clockOf, textOf } from "viewer/account.js";
import { poseOf } from "viewer/actors.js";
import { figureOf } from "viewer/art/species.js";
import { el } from "viewer/dom.js";
import { icon, portrait } from "viewer/icons.js";
import { areSame } from "viewer/maths.js";
import { sentence } from "viewer/words.js";

/** @import { GradedNeed } from "viewer/account.js" */
/** @import { Child } from "viewer/dom.js" */
/** @import { Scene, Spot } from "viewer/scene.js" */

/** A part of the panel that is rebuilt only when what it shows changes, so that text in it can be selected. */
class Section {
  #shown = "";

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  /** @template T @param {T} data @param {(data: T) => Child[]} render */
  show(data, render) {
    const text = JSON.stringify(data);
    if (text !== this.#shown) this.element.replaceChildren(...el("div", null, render(data)).childNodes);
    this.#shown = text;
  }
}

/** @param {GradedNeed} need */
function meter({ label, value, level }) {
  const bar = { "class": "meter", "role": "meter", "aria-label": label, "aria-valuenow": value };
  return el(
    "div",
    { class: `need ${level}` },
    el("span", { class: "need-label" }, label),
    el("span", bar, el("span", { style: { width: `${value}%` } })),
    el("span", { class: "need-value" }, value),
  );
}

const NOBODY = ["Choose a pet to see what it needs and what it is up to."];

export class Inspector {
  #empty = new Section(el("div", { class: "inspector-empty" }));
  #portrait = new Section(el("div", { class: "inspector-portrait" }));
  #title = new Section(el("div", { class: "inspector-title" }));
  #doing = new Section(el("div", { class: "inspector-doing" }));
  #needs = new Section(el("div", { class: "inspector-needs" }));
  #inventory = new Section(el("div", { class: "inspector-inventory" }));
  #story = new Section(el("ol", { class: "inspector-story" }));
  #details = new Section(el("dl"));
  #body = el(
    "div",
    { class: "inspector-body", hidden: true },
    el("div", { class: "inspector-head" }, this.#portrait.element, this.#title.element),
    [this.#doing, this.#needs, this.#inventory, this.#story].map((section) => section.element),
    el("details", { open: true }, el("summary", null, "Attributes"), this.#details.element),
  );
  /** @type {unknown[]} */
  #shown = [];

  /** @param {HTMLElement} element */
  constructor(element) {
    element.classList.add("inspector");
    element.append(this.#empty.element, this.#body);
  }

  /** @param {Scene} scene @param {Spot} spot */
  showBlock(scene, { world, at }) {
    const { block, unsent, ...state } = scene.blockAt(world, at);
    const keys = Object.entries(state).map(([key, value]) => `${key} ${textOf(value)}`);
    const what = `The block at [${textOf(at)}]: ${unsent ? "unknown" : scene.looks.wordsFor("block", block)}.`;
    this.#shown = [];
    this.#say(keys.length ? [what, `${sentence(keys.join(", "))}.`] : [what]);
  }

  /** In place of an entity, unless there are none. @param {string[]} sentences */
  #say(sentences) {
    this.#empty.show(sentences, () => sentences.map((text) => el("p", null, text)));
    [this.#empty.element.hidden, this.#body.hidden] = [!sentences.length, sentences.length > 0];
  }

  /**
   * It may be called on every animation frame.
   * @param {Scene} scene @param {string | null} id @param {string} [knownAs] What to call it if it isn't there.
   */
  show(scene, id, knownAs) {
    const inputs = [scene, scene.revision, id];
    if (areSame(inputs, this.#shown)) return;
    this.#shown = inputs;
    if (id === null) return this.#say(NOBODY);
    const state = scene.entities.get(id);
    if (!state) return this.#say(absenceOf(scene, id, knownAs));

    this.#say([]);
    const { name, about, doing, reasons, needs, inventory, story, details } = accountOf(scene, state);
    const [{ looks }, species] = [scene, scene.species.get(state.kind)];
    const figure = figureOf(state.kind, species, looks);
    this.#portrait.show([figure.name, poseOf(state, looks)], () => [portrait(state, 60, looks, species)]);
    this.#title.show([name, about], () => [el("h2", null, name), el("p", null, about)]);
    this.#doing.show([doing, reasons], () => [el("strong", null, doing), el("p", null, reasons.join(" · "))]);
    this.#needs.show(needs, () => needs.map(meter));
    /** @param {[string, unknown]} entry */
    const chip = ([item, count]) =>
      el("span", { class: "chip" }, icon("item", item, 18, looks), `${looks.wordsFor("item", item)} × ${count}`);
    this.#inventory.show([inventory, inventory.map(([item]) => looks.of("item", item))], () => inventory.map(chip));
    this.#story.show(story, () =>
      story.map((moment) => el("li", null, el("time", null, clockOf(moment.tick)), moment.story)),
    );
    this.#details.show(details, () => details.flatMap(([key, value]) => [el("dt", null, key), el("dd", null, value)]));
  }
}
