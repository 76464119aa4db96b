// The list of guests' commands, in which a player finds one to run.

import { el } from "viewer/dom.js";
import { askAndRun } from "viewer/playground/command-dialog.js";
import { needsContext } from "viewer/playground/schema.js";
import { showDialog, STAY_OPEN } from "viewer/playground/widgets.js";

/** @import { Command, Session } from "viewer/playground/session.js" */
/** @import { Stage } from "viewer/stage.js" */

/** @param {Command} command */
const isForPlayers = ({ description, args }) => Boolean(description) && !needsContext(args);

/** @param {Session} session @param {Stage} stage */
export function showCommands(session, stage) {
  /** @param {Command} command */
  const entryOf = (command) => {
    const onclick = () => askAndRun(session, command, stage.selected);
    const name = el("strong", null, el("span", { class: "muted" }, command.guest), " ", command.command);
    const button = el("button", { type: "button", class: "command", onclick }, name, " ", command.description);
    return { command, button };
  };
  const entries = session.commands.map(entryOf);
  const usual = entries.filter(({ command }) => isForPlayers(command));
  const rare = entries.filter((entry) => !usual.includes(entry));
  const others = el("details", null, el("summary", null, "For programs"), rare.map(({ button }) => button));
  const nothing = el("p", { class: "muted" }, "No command matches.");
  const list = el("div", { class: "commands" }, usual.map(({ button }) => button), others, nothing);

  const search = el("input", { "type": "search", "placeholder": "Search", "aria-label": "Search" });
  const words = () => search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const sift = () => {
    for (const { button } of entries) {
      button.hidden = words().some((word) => !button.textContent.toLowerCase().includes(word));
    }
    others.hidden = rare.every(({ button }) => button.hidden);
    others.open = usual.every(({ button }) => button.hidden);
    nothing.hidden = entries.some(({ button }) => !button.hidden);
  };
  search.oninput = sift;
  sift();

  /** A command that was named in full comes before one that only mentions the word. */
  const onAction = () => {
    const shown = [...usual, ...rare].filter(({ button }) => !button.hidden);
    (shown.find(({ command }) => command.command.toLowerCase() === words().at(-1)) ?? shown.at(0))?.button.click();
    return STAY_OPEN;
  };
  const dialog = showDialog("Commands", [search, list], { onAction, dismiss: "Close" });
  dialog.onkeydown = (event) => moveFocus(event, [search, ...list.querySelectorAll("button")]);
}

/** Up and down go through a list. @param {KeyboardEvent} event @param {HTMLElement[]} stops */
function moveFocus(event, stops) {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  event.preventDefault();
  const shown = stops.filter((stop) => stop.checkVisibility());
  const at = shown.findIndex((stop) => stop === document.activeElement);
  shown[at + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
}
