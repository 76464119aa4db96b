// The few controls that the playground's parts share.

import { el } from "viewer/dom.js";
import { sentence } from "viewer/words.js";

/** @import { Child } from "viewer/dom.js" */
/** @typedef {{label: string, picture: () => HTMLElement, choose: () => void, lack?: string}} Ware */

/** What a dialog's action returns to keep it open. */
export const STAY_OPEN = Symbol("stay open");

/** An element of the page's own markup. @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** A button with a picture. @param {HTMLElement} picture @param {string} label @param {Record<string, any>} props */
export function tile(picture, label, props) {
  const button = { "type": "button", "class": "tile", "aria-label": label, ...props };
  return el("button", button, picture, el("span", null, label));
}

/**
 * Shows a dialog in place of any other, and removes it when it closes.
 * @param {string} title @param {Child[]} content
 * @param {{action?: string, onAction?: () => unknown, dismiss?: string}} [buttons] The dialog closes once `onAction`
 * has succeeded, and otherwise shows why it didn't.
 */
export function showDialog(title, content, { action, onAction, dismiss = "Cancel" } = {}) {
  document.querySelector("dialog")?.remove();
  const failure = el("p", { class: "bad", role: "alert", hidden: true });
  let isWaiting = false;
  /** @param {Event} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    // A double click must not spend two points.
    if (isWaiting) return;
    [isWaiting, failure.hidden] = [true, true];
    try {
      if ((await onAction?.()) !== STAY_OPEN) dialog.close();
    } catch (error) {
      Object.assign(failure, { hidden: false, textContent: sentence(/** @type {Error} */ (error).message) });
      // A guest may refuse, and send a new form too.
      if (!dialog.isConnected) document.querySelector("dialog footer")?.before(failure);
    }
    isWaiting = false;
  };
  const cancel = el("button", { type: "button", onclick: () => dialog.close() }, dismiss);
  const confirm = action ? el("button", { class: "primary" }, action) : undefined;
  const footer = el("footer", null, cancel, confirm);
  const form = el("form", { onsubmit, noValidate: true }, el("h2", null, title), content, failure, footer);
  /** @type {HTMLDialogElement} */
  const dialog = el("dialog", { "aria-label": title, "onclose": () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
  // With nothing to fill in, Enter should go ahead rather than cancel.
  if (document.activeElement === cancel) confirm?.focus();
  return dialog;
}

/**
 * A dialog of things to choose from, which can be searched.
 * @param {string} title @param {[heading: string, wares: Ware[]][]} shelves One with a `lack` can't be chosen.
 */
export function showShelves(title, shelves) {
  /** @param {Ware} ware */
  const tileOf = ({ label, picture, choose, lack }) =>
    tile(picture(), label, { disabled: Boolean(lack), title: lack, onclick: () => (dialog.close(), choose()) });
  const rows = shelves.filter(([, wares]) => wares.length).flatMap(([heading, wares]) => [
    heading && el("h3", null, heading),
    el("div", { class: "shelf" }, wares.map(tileOf)),
  ]);
  const list = el("div", { class: "shelves" }, rows);
  const tiles = [...list.querySelectorAll("button")];
  const search = el("input", { "type": "search", "placeholder": "Search", "aria-label": "Search" });
  search.addEventListener("input", () => {
    for (const each of tiles) each.hidden = !each.textContent.toLowerCase().includes(search.value.trim().toLowerCase());
  });
  const onAction = () => tiles.find((each) => !each.hidden && !each.disabled)?.click();
  const dialog = showDialog(title, [search, list], { onAction });
}
