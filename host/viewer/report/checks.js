// The expectations and faults: a list of them all, and a card over the stage for the one in hand.

import { el, scrollToRow } from "viewer/dom.js";
import { find } from "viewer/report/page.js";
import { MOMENT_MISSING } from "viewer/report/summary.js";
import { clock } from "viewer/report/time.js";

/** @import { Mark } from "viewer/report/recording.js" */

export class Checks {
  #card = find("card", HTMLElement);
  /** @type {Map<Mark, HTMLElement>} */
  #rows;
  /** @type {Mark | undefined} */
  chosen;

  /**
   * @param {Mark[]} marks
   * @param {(mark: Mark) => void} onChoose
   */
  constructor(marks, onChoose) {
    this.#rows = new Map(marks.map((mark) => [mark, row(mark, onChoose)]));
    const none = el("p", { className: "nothing" }, "This scenario expects nothing.");
    find("check-rows", HTMLElement).replaceChildren(...(marks.length ? this.#rows.values() : [none]));
    this.choose(undefined);
  }

  /** @param {Mark | undefined} mark */
  choose(mark) {
    if (this.chosen) this.#rows.get(this.chosen)?.classList.remove("chosen");
    this.chosen = mark;
    this.#card.hidden = !mark;
    const chosenRow = mark && this.#rows.get(mark);
    if (!mark || !chosenRow) return;
    chosenRow.classList.add("chosen");
    scrollToRow(find("check-rows", HTMLElement), chosenRow);

    const facts = [
      ["wanted", mark.wanted],
      [mark.wanted ? "found" : "error", mark.found],
    ].flatMap(([term, text]) => (term && text ? [el("dt", {}, term), el("dd", {}, text)] : []));
    const heading = el("h2", {}, el("i", { className: `mark ${mark.kind}` }), `${mark.title} at ${clock(mark.tick)}`);
    this.#card.className = mark.kind;
    this.#card.replaceChildren(heading, el("dl", {}, ...facts));
    if (!mark.isExact) this.#card.append(el("p", {}, MOMENT_MISSING));
  }
}

/**
 * @param {Mark} mark
 * @param {(mark: Mark) => void} onChoose
 */
function row(mark, onChoose) {
  const parts = [
    el("i", { className: `mark ${mark.kind}` }),
    el("span", {}, mark.wanted ?? mark.title, mark.found && el("small", {}, mark.wanted && "found: ", mark.found)),
    el("time", {}, clock(mark.tick)),
  ];
  const button = el("button", { className: mark.kind, title: mark.title }, ...parts);
  button.onclick = () => {
    onChoose(mark);
    // On a phone the list is a long way below the world.
    find("view", HTMLElement).scrollIntoView({ block: "nearest" });
  };
  return button;
}
