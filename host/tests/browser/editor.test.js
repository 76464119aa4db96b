// What `petwright schema` does for VS Code, tried with the language service that VS Code runs. These need no browser.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import jsonLanguage from "vscode-json-languageservice";

import { WORKSPACE, petwright } from "./support.js";

const SCHEMA_URI = "file:///scenario.schema.json";
const VERBS = `arrive attempt break call chunk database declare expect expect-event fly join load look move place quit
  reload remove reset restart set spawn stored teleport terrain throw unload use wait walk world`.split(/\s+/);
const HABITS = "break burn_by_day drop flee_rain fuse hit pick_up shoot trail transform".split(" ");

const schema = JSON.parse(petwright(WORKSPACE, ["schema"]).stdout);
const service = jsonLanguage.getLanguageService({});
service.configure({ schemas: [{ uri: SCHEMA_URI, fileMatch: ["*.json"], schema }] });

/** @param {string} text */
function parse(text) {
  const document = jsonLanguage.TextDocument.create("file:///scenario.json", "json", 1, text);
  return { document, tree: service.parseJSONDocument(document) };
}

/**
 * What is underlined in a `.json` file, where comments and trailing commas are errors unless its schema allows them.
 * @param {string} text
 * @returns {Promise<string[]>}
 */
async function problemsIn(text) {
  const { document, tree } = parse(text);
  const problems = await service.doValidation(document, tree, { comments: "error", trailingCommas: "error" });
  return problems.map((problem) => problem.message);
}

/**
 * What is offered with the cursor at the `|`, as each word's description by the word.
 * @param {string} text
 * @returns {Promise<Map<string, unknown>>}
 */
async function offersIn(text) {
  const { document, tree } = parse(text.replace("|", ""));
  const { items } = await service.doComplete(document, document.positionAt(text.indexOf("|")), tree);
  return new Map(items.map((item) => [item.label.replaceAll('"', ""), item.documentation]));
}

/** @param {string} step */
const withStep = (step) => `{"steps": [${step}]}`;
/** @param {string} habit */
const withHabit = (habit) => `{"steps": [], "species": {"imp": {"habits": [${habit}]}}}`;

test("comments and trailing commas are accepted", async () => {
  const steps = `"steps": [{"do": "wait", /* briefly */ "for": 1,},],`;
  assert.deepEqual(await problemsIn(`// By the editor's settings.\n{${steps}}`), []);
  assert.deepEqual(await problemsIn(`// By its own key.\n{"$schema": "${SCHEMA_URI}", ${steps}}`), []);
});

test("every scenario of the repository is accepted", async () => {
  const folder = join(WORKSPACE, "scenarios");
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".json"));
  assert.ok(files.length > 5);
  for (const file of files) assert.deepEqual(await problemsIn(readFileSync(join(folder, file), "utf8")), [], file);
});

test("every verb is offered with its description, whatever else the step holds", async () => {
  for (const step of [`{"do": "wa|"}`, `{"do": |}`, `{"do": "|", "who": "ana"}`, `{"do": "wa|it", "for": 1}`]) {
    const offers = await offersIn(withStep(step));
    assert.deepEqual(VERBS.filter((verb) => !offers.get(verb)), [], step);
    assert.equal(offers.get("wait"), "Advances the clock.");
  }
  assert.ok((await offersIn(`{"steps": [{"do": "wa|`)).has("walk"));
});

test("every habit is offered with its description", async () => {
  const offers = await offersIn(withHabit(`{"habit": "h|"}`));
  assert.deepEqual(HABITS.filter((habit) => !offers.get(habit)), []);
});

test("once it has a verb, a step is offered that verb's keys and no others", async () => {
  for (const [verb, keys] of [
    ["wait", ["for"]],
    ["walk", ["speed", "to", "who"]],
    ["spawn", ["at", "id", "kind", "world", "yaw"]],
  ]) {
    const offers = await offersIn(withStep(`{"do": "${verb}", "|"}`));
    assert.deepEqual([...offers.keys()].sort(), keys, verb);
  }
});

test("a mistake is underlined, and named", async () => {
  for (const [text, named] of [
    [withStep(`{"do": "wiat", "for": 1}`), /"wait"/],
    [withStep(`{"do": "wait", "for": 1, "four": 4}`), /four/],
    [withStep(`{"do": "walk", "who": "ana"}`), /"to"/],
    [withStep(`{"do": "spawn", "id": "rex"}`), /"kind"/],
    [withStep(`{"do": "remove", "id": "rex", "kind": "wolf"}`), /"who"/],
    [withStep(`{"id": "rex", "kind": "wolf"}`), /./],
    [withHabit(`{"habit": "hit"}`), /"damage"/],
  ]) {
    assert.match((await problemsIn(text)).join("\n"), named, text);
  }
});
