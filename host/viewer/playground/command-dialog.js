// Asks for one command's arguments, runs it, and shows what came of it.

import { speciesName } from "viewer/account.js";
import { nameOf } from "viewer/actors.js";
import { BUILT_IN_SPECIES } from "viewer/art/species.js";
import { el } from "viewer/dom.js";
import { distance } from "viewer/maths.js";
import { controlFor, valuesOf } from "viewer/playground/fields.js";
import { fieldsOf, takesNothing } from "viewer/playground/schema.js";
import { showDialog, STAY_OPEN } from "viewer/playground/widgets.js";

/** @import { Offers } from "viewer/playground/schema.js" */
/** @import { Command, Session } from "viewer/playground/session.js" */
/** @import { State } from "viewer/scene.js" */

const MOST_NEARBY = 30;

/** @param {Session} session @param {string | null} selected @returns {Offers} */
function offersOf({ scene, you, me }, selected) {
  /** @param {State} state */
  const farOff = ({ at, world }) => (me?.world === world ? distance(at, me.at) : Infinity);
  /** @param {State} state */
  const isPet = ({ owner, kind }) => owner === you && kind !== "item";
  /** @param {State} state @param {string} group */
  const choiceOf = (state, group) =>
    ({ value: state.id, label: `${nameOf(state, scene.looks)} (${speciesName(scene, state.kind)})`, group });

  const everyone = [...scene.entities.values()];
  const pets = everyone.filter(isPet);
  const others = everyone.filter((state) => !isPet(state) && farOff(state) < Infinity);
  const nearby = others.sort((a, b) => farOff(a) - farOff(b)).slice(0, MOST_NEARBY);
  const kinds = new Set([...scene.looks.species.keys(), ...scene.species.keys(), ...BUILT_IN_SPECIES]);
  return {
    entities: [...pets.map((pet) => choiceOf(pet, "Your pets")), ...nearby.map((state) => choiceOf(state, "Nearby"))],
    species: [...kinds].map((kind) => ({ value: kind, label: speciesName(scene, kind) })),
    chosen: ([...pets, ...nearby].find(({ id }) => id === selected) ?? pets.at(0))?.id,
  };
}

/**
 * The arguments as fields, with a switch to type them as JSON, which is all there is for some schemas.
 * @param {unknown} schema @param {Offers} offers
 */
function argumentsEditor(schema, offers) {
  const controls = fieldsOf(schema, offers)?.map(controlFor);
  const typed = controlFor({ key: "args", label: "Arguments", sort: "json", ifBlank: "left out" });
  const fields = el("fieldset", null, controls?.map(({ row }) => row));
  const source = el("details", null, el("summary", null, "Schema"), el("pre", null, JSON.stringify(schema, null, 2)));
  const raw = el("fieldset", null, typed.row, schema !== null && source);
  const isTyped = el("input", { type: "checkbox", checked: !controls });
  const show = () => ([fields.hidden, raw.hidden] = [isTyped.checked, !isTyped.checked]);
  isTyped.onchange = show;
  show();
  return {
    rows: [fields, raw, controls && el("label", { class: "muted switch" }, isTyped, "Type the arguments as JSON")],
    read() {
      if (isTyped.checked || !controls) return typed.read();
      return takesNothing(schema) ? null : valuesOf(controls);
    },
  };
}

/** @param {Session} session @param {Command} command @param {string | null} selected The entity that is chosen. */
export function askAndRun(session, { guest, command, description, args: schema = null }, selected) {
  const editor = argumentsEditor(schema, offersOf(session, selected));
  const outcome = el("pre", { "role": "status", "aria-label": "Result", "class": "result", "hidden": true });
  const onAction = async () => {
    outcome.hidden = true;
    const result = await session.ask({ do: "call", guest, command, args: editor.read() });
    const text = typeof result === "string" ? result : JSON.stringify(result, null, 2);
    // With nothing to read, the world is what there is to see. The command may also have opened a form.
    if (result === null || !outcome.isConnected) {
      return session.announce(`${guest} ${command}: ${result === null ? "done" : text}`);
    }
    Object.assign(outcome, { hidden: false, textContent: text });
    return STAY_OPEN;
  };
  const about = description && el("p", { class: "passage" }, description);
  const content = [about, ...editor.rows, outcome];
  showDialog(`${guest} ${command}`, content, { action: "Run", onAction, dismiss: "Close" });
}
