// The panel that tells of the chosen entity.

import { accountOf, clockOf } from "viewer/account.js";
import { poseOf, wordsOf } from "viewer/actors.js";
import { el } from "viewer/dom.js";
import { icon, portrait } from "viewer/icons.js";
import { areSame } from "viewer/maths.js";

/** @import { Need } from "viewer/account.js" */
/** @import { Child } from "viewer/dom.js" */
/** @import { Scene } from "viewer/scene.js" */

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

/** @param {Need} need */
function meter({ name, value, level }) {
  const bar = { "class": "meter", "role": "meter", "aria-label": name, "aria-valuenow": value };
  return el(
    "div",
    { class: `need ${level}` },
    el("span", null, name),
    el("span", bar, el("span", { style: { width: `${value}%` } })),
    el("span", { class: "need-value" }, value),
  );
}

export class Inspector {
  #empty = el("p", { class: "inspector-empty" });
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
    element.append(this.#empty, this.#body);
  }

  /** It may be called on every animation frame. @param {Scene} scene @param {string | null} id */
  show(scene, id) {
    const inputs = [scene, scene.revision, id];
    if (areSame(inputs, this.#shown)) return;
    this.#shown = inputs;
    const state = id === null ? undefined : scene.entities.get(id);
    [this.#empty.hidden, this.#body.hidden] = [Boolean(state), !state];
    const hint = id === null ? "Choose a pet to see what it needs and what it is up to." : `${id} isn't here now.`;
    this.#empty.textContent = state ? "" : hint;
    if (!state) return;

    const { name, about, doing, reasons, needs, inventory, story, details } = accountOf(scene, state);
    this.#portrait.show([state.kind, poseOf(state)], () => [portrait(state, scene.species.get(state.kind), 60)]);
    this.#title.show([name, about], () => [el("h2", null, name), el("p", null, about)]);
    this.#doing.show([doing, reasons], () => [el("strong", null, doing), el("p", null, reasons.join(" · "))]);
    this.#needs.show(needs, () => needs.map(meter));
    this.#inventory.show(inventory, () =>
      inventory.map(([item, count]) => el("span", { class: "chip" }, icon(item, 18), `${wordsOf(item)} × ${count}`)),
    );
    this.#story.show(story, () =>
      story.map((moment) => el("li", null, el("time", null, clockOf(moment.tick)), moment.story)),
    );
    this.#details.show(details, () => details.flatMap(([key, value]) => [el("dt", null, key), el("dd", null, value)]));
  }
}
