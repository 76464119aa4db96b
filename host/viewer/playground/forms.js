// The forms that guests show the player: `petwright:form`, and the older `dialog`.

import { el } from "viewer/dom.js";
import { controlFor, valuesOf } from "viewer/playground/fields.js";
import { showDialog } from "viewer/playground/widgets.js";
import { sentence, wordsOf } from "viewer/words.js";

/** @import { Choice, Control, Field } from "viewer/playground/fields.js" */
/** @import { Session } from "viewer/playground/session.js" */
/** @import { FeedEvent } from "viewer/scene.js" */

/** @param {Session} session */
export function offerForms(session) {
  session.on("event", (event) => {
    if (!Array.isArray(event.fields)) return;
    if (event.event === "petwright:form") showForm(session, event);
    if (event.event === "dialog") showEditor(session, event);
  });
}

/** It is answered with every field, and its context. @param {Session} session @param {FeedEvent} form */
function showForm(session, { guest, title, command, submit, context, fields }) {
  /** @type {Control[]} */
  const controls = [];
  const rows = fields.map((/** @type {any} */ field) => {
    if (!hasKey(field)) return passage(field);
    const control = controlFor(fieldOf(field));
    controls.push(control);
    return control.row;
  });
  const heading = title || sentence(wordsOf(guest));
  const onAction = () => session.ask({ do: "call", guest, command, args: { context, ...valuesOf(controls) } });
  showDialog(heading, rows, command ? { action: submit || "OK", onAction } : { dismiss: "Close" });
}

/**
 * A `dialog` is answered by the command `edit`. Only what the player changed is sent, as another server may be changing
 * the rest.
 * @param {Session} session @param {FeedEvent} dialog
 */
function showEditor(session, { guest, fields: given }) {
  /** @type {Field[]} */
  const fields = given.filter(hasKey).map(fieldOf);
  const controls = fields.map(controlFor);
  const onAction = () => {
    const changed = controls.filter(({ read }, index) => read() !== fields[index].value);
    return changed.length > 0 && session.ask({ do: "call", guest, command: "edit", args: valuesOf(changed) });
  };
  showDialog(guest === "pets" ? "Your pet" : guest, controls.map(({ row }) => row), { action: "Save", onAction });
}

/** @param {any} field */
const hasKey = (field) => typeof field?.key === "string";

/** @param {{label?: string, text: string}} field */
function passage({ label, text }) {
  const words = el("p", { class: "passage" }, text);
  return label ? el("div", { class: "field" }, el("span", null, label), words) : words;
}

/** The host doesn't check a `dialog`, so a key of the wrong type is passed over. @param {any} given @returns {Field} */
function fieldOf(given) {
  const { key, label, value = null } = given;
  const [min, max, step, maxLength] = [given.min, given.max, given.step, given.max_length].map((number) =>
    typeof number === "number" ? number : undefined,
  );
  const field = { key, value, label: typeof label === "string" && label ? label : wordsOf(key) };
  if (typeof value === "boolean") return { ...field, sort: "flag" };
  const choices = choicesOf(given.choices, value);
  if (choices) return { ...field, sort: "choice", choices };
  if (typeof value !== "number") return { ...field, sort: "text", maxLength };
  return { ...field, sort: min === undefined || max === undefined ? "number" : "slider", min, max, step };
}

/**
 * A `dialog`'s choices may be bare values, and may lack the value that the field has.
 * @param {unknown} given @param {unknown} value @returns {Choice[] | undefined}
 */
function choicesOf(given, value) {
  const choices = (Array.isArray(given) ? given : [])
    .map((each) => (typeof each === "object" && each !== null ? each : { value: each }))
    .filter((each) => typeof each.value === "string" || typeof each.value === "number")
    .map((each) => ({ value: each.value, label: typeof each.label === "string" ? each.label : String(each.value) }));
  if (!choices.length) return undefined;
  return choices.some((each) => each.value === value) ? choices : [{ value, label: String(value ?? "") }, ...choices];
}
