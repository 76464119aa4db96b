// The cosmetic pet's menu and buttons, and the dialog that a guest may show the player.

import { wordsOf } from "viewer/actors.js";
import { el } from "viewer/dom.js";
import { icon } from "viewer/icons.js";
import { byId, showDialog, showShelves } from "viewer/playground/widgets.js";

/** @import { Session } from "viewer/playground/session.js" */
/** @import { Stage } from "viewer/stage.js" */
/** @typedef {{key: string, value: unknown, min?: number, max?: number, step?: number}} Field */

/** @param {Session} session @param {Stage} stage */
export function offerCompanion(session, stage) {
  /** @param {string} command @param {object} [args] */
  const call = (command, args) => session.act({ do: "call", guest: "pets", command, args });
  /** @param {{id: string, name: string, allowed: boolean}} pet */
  const ware = ({ id, name, allowed }) => ({
    label: name,
    picture: () => icon(id, 52, "species"),
    lack: allowed ? undefined : "You don't have the permission for this one",
    choose: async () => (await call("select", { pet: id })) && (stage.selected = `${session.you}/pet`),
  });
  byId("choose-pet").onclick = async () => {
    const menu = await call("menu");
    if (menu) showShelves("Choose a pet to follow you", [["", menu.pets.map(ware)]]);
  };
  const commands = { "edit-pet": "settings", "recall-pet": "recall", "dismiss-pet": "dismiss" };
  for (const [id, command] of Object.entries(commands)) byId(id).onclick = () => call(command);

  session.on("status", ({ guests }) => (byId("companion").hidden = !guests.includes("pets")));
  session.on("frame", () => {
    const isOut = session.scene.entities.has(`${session.you}/pet`);
    for (const id in commands) byId(id).toggleAttribute("disabled", !isOut);
  });
  session.on("event", ({ event, guest, fields }) => {
    const isField = (/** @type {any} */ field) => typeof field?.key === "string";
    if (event === "dialog" && Array.isArray(fields)) showForm(session, guest, fields.filter(isField));
  });
}

/** @param {Field} field @returns {[HTMLInputElement, "checked" | "valueAsNumber" | "value"]} With where it answers. */
function inputFor({ value, min, max, step }) {
  if (typeof value === "boolean") return [el("input", { type: "checkbox", checked: value }), "checked"];
  if (typeof value !== "number") return [el("input", { value: String(value ?? ""), autocomplete: "off" }), "value"];
  const type = typeof min === "number" && typeof max === "number" ? "range" : "number";
  return [el("input", { type, min, max, step: step ?? "any", value }), "valueAsNumber"];
}

/** @param {Field} field */
function controlFor(field) {
  const [input, answer] = inputFor(field);
  const figure = el("output", { "aria-hidden": true }, input.type === "range" && input.value);
  if (input.type === "range") input.oninput = () => (figure.value = input.value);
  const row = el("label", { class: "field" }, el("span", null, wordsOf(field.key)), input, figure);
  // A slider may already have rounded the value, which is no change of the player's.
  return { key: field.key, row, atFirst: input[answer], read: () => input[answer] };
}

/**
 * Answers with the guest's `edit` command. Only what the player changed is sent, as another server may be changing the
 * rest.
 * @param {Session} session @param {string} guest @param {Field[]} fields
 */
function showForm(session, guest, fields) {
  const controls = fields.map(controlFor);
  const onAction = () => {
    const changes = controls.filter(({ read, atFirst }) => read() !== atFirst).map(({ key, read }) => [key, read()]);
    return changes.length && session.ask({ do: "call", guest, command: "edit", args: Object.fromEntries(changes) });
  };
  showDialog(guest === "pets" ? "Your pet" : guest, controls.map(({ row }) => row), { action: "Save", onAction });
}
