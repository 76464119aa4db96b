// Commands, forms and looks in the playground, against a real server and the guest `clerk`.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { click, look, press, ready, serve, until } from "./playing.js";
import { guest, launch, open, paints, shows } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const browser = await launch();
after(() => browser.close());

/** The clerk puts this in each of its texts. */
const MARKUP = "<b>x</b><img src=x onerror=alert(1)>";
const OFFICE = {
  guests: [guest("clerk")],
  entities: [
    { id: "ana", kind: "player", at: [0.5, 0, 0.5] },
    { id: "rex", kind: "wolf", at: [3.5, 0, -3.5], owner: "ana" },
    { id: "imp", kind: "clerk:imp", at: [-2.5, 0, 0.5], inventory: { "clerk:stamp": 2 } },
  ],
};

/** @param {import("node:test").TestContext} t */
const office = async (t) => ready(await open(t, browser, (await serve(t, OFFICE)).url));

/** Has the clerk show the player a form. @param {Page} page @param {unknown} form */
async function show(page, form) {
  const request = JSON.stringify({ do: "call", guest: "clerk", command: "show", args: form });
  await page.evaluate((request) => window.play.session.ask(JSON.parse(request)), request);
  await page.getByRole("dialog").waitFor();
}

/** The arguments of the clerk's one answer. @param {Page} page */
async function answer(page) {
  const line = await page.getByRole("log").getByText("Got ").textContent();
  return JSON.parse(line.slice(line.indexOf("{")));
}

/** @param {Page} page @param {string} words */
async function findCommand(page, words) {
  await page.keyboard.press("/");
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
}

/** @param {Page} page */
const result = async (page) => JSON.parse(await page.getByRole("status", { name: "Result" }).textContent());

/** @param {Page} page */
const assertNoMarkup = async (page) => assert.equal(await page.locator("b, img").count(), 0);

test("a command is found, filled in from its schema and run", async (t) => {
  const page = await office(t);
  await press(page, "Commands");
  const listed = () => page.locator(".command:visible strong").allTextContents();
  assert.deepEqual((await listed()).sort(), ["clerk refuse", "clerk register"]);
  await page.getByRole("searchbox").fill("in the book");
  await page.getByRole("button", { name: MARKUP }).click();
  await assertNoMarkup(page);

  const labels = await page.locator(".field label:visible").allTextContents();
  assert.equal(labels.join(), "pet,size,is vaccinated,bites,age,weight,breed,motto,tricks,constructor");
  assert.deepEqual(await page.locator("optgroup[label='Your pets'] option").allTextContents(), ["rex (wolf)"]);
  await press(page, "Run");
  await shows(page, "dialog [role=alert]", "Size is required");
  await page.getByLabel("size").selectOption("7");
  await press(page, "Run");
  assert.deepEqual(await result(page), { pet: "rex", size: 7, is_vaccinated: false, weight: 2.5 });

  await page.getByLabel("pet").last().selectOption(`imp (Imp ${MARKUP})`);
  await page.getByLabel("is vaccinated").check();
  await page.getByLabel("bites").selectOption("no");
  const typed = { age: "31", weight: "", breed: "cat", motto: "12", tricks: "[sit]", constructor: "me" };
  for (const [label, text] of Object.entries(typed)) await page.getByLabel(label).last().fill(text);
  for (const [problem, label, better] of [["at most 30", "age", "3"], ["must be JSON", "tricks", '["sit"]']]) {
    await press(page, "Run");
    await shows(page, "dialog [role=alert]", problem);
    await page.getByLabel(label).last().fill(better);
  }
  await press(page, "Run");
  assert.deepEqual(await result(page), {
    pet: "imp", size: 7, is_vaccinated: true, bites: false, age: 3, breed: "cat", motto: "12", tricks: ["sit"],
    constructor: "me",
  });
});

test("commands are run from the keyboard, which meanwhile does nothing else, and a refusal shows", async (t) => {
  const page = await office(t);
  await findCommand(page, "echo");
  await page.keyboard.type('["wasd", "pezcf", 2.3, "/"]');
  await press(page, "Run");
  assert.deepEqual(await result(page), ["wasd", "pezcf", 2.3, "/"]);
  const me = await look(page, ({ session: { me, status } }) => [me.at, me.holding, me.sneaking, status.paused]);
  assert.deepEqual(me, [[0.5, 0, 0.5], undefined, false, false]);

  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
  await findCommand(page, "refuse");
  await page.keyboard.press("Enter");
  await shows(page, "dialog [role=alert]", `not today ${MARKUP}`);
  await assertNoMarkup(page);
});

test("a command whose schema allows only null is run", async (t) => {
  const page = await office(t);
  await findCommand(page, "nothing");
  await press(page, "Run");
  assert.equal(await page.locator("dialog :is(.result, [role=alert]):visible").textContent(), "done");
});

test("arguments that are too long for the socket are refused, and the player stays", async (t) => {
  const page = await office(t);
  await findCommand(page, "echo");
  const typed = page.getByRole("textbox", { name: "Arguments" });
  // It is over the limit in bytes, though not in characters.
  await typed.fill(JSON.stringify(["é".repeat(8200)]));
  await press(page, "Run");
  await shows(page, "dialog [role=alert]", "the limit is 16 KiB");
  await typed.fill(JSON.stringify(["é".repeat(8000)]));
  await press(page, "Run");
  assert.deepEqual(await result(page), ["é".repeat(8000)]);
});

test("a number's steps count from its least value, or else from its first", async (t) => {
  const page = await office(t);
  const fields = [{ key: "odd", value: 1, step: 2 }, { key: "even", value: 1, min: 0, step: 2 }];
  await show(page, { command: "answer", fields });
  await page.getByLabel("odd").fill("4");
  await page.getByLabel("even").fill("4");
  await press(page, "OK");
  await shows(page, "dialog [role=alert]", "Odd must go in steps of 2 from 1");
  await page.getByLabel("odd").fill("3");
  await press(page, "OK");
  assert.deepEqual(await answer(page), { odd: 3, even: 4 });
});

test("the log and the inspector name a pet that has died", async (t) => {
  const tom = { id: "cat-1", kind: "cat", name: "Tom", at: [2.5, 0, 0.5], owner: "ana" };
  const { url } = await serve(t, { ...OFFICE, entities: [...OFFICE.entities, tom] });
  const page = await ready(await open(t, browser, url));
  await press(page, "Tom");
  await look(page, ({ session }) =>
    session.ask({ do: "call", guest: "clerk", command: "slay", args: { pet: "cat-1" } }));
  await shows(page, "#log", "Tom died");
  await shows(page, "#inspector", "Tom died");
});

test("a form is answered with every field and its context, and may be refused or followed by another", async (t) => {
  const page = await office(t);
  const context = { toString: [1, null], next: { title: "Thank you", fields: [{ text: "That is all." }] } };
  const fields = [
    { label: `Note ${MARKUP}`, text: `One\nTwo ${MARKUP}` },
    { key: "talent", label: `Gift ${MARKUP}`, choices: ["swift", { value: "tough", label: MARKUP }] },
    { key: "rank", value: 1, choices: [1, 2] },
    { key: "motto", value: "", max_length: 3 },
    { key: "zeal", value: 3, min: 0, max: 10, step: 1 },
    { key: "constructor", value: 1.5, min: 0 },
    { key: "brave", value: true },
    { key: "untouched", value: 3, min: 0, max: 10, step: 2 },
  ];
  await show(page, { title: MARKUP, command: "answer", submit: `Send ${MARKUP}`, context, fields });
  await page.getByRole("heading", { name: MARKUP }).waitFor();
  assert.equal(await page.locator(".passage").innerText(), `One\nTwo ${MARKUP}`);
  await assertNoMarkup(page);

  await page.getByLabel("Gift").selectOption({ label: MARKUP });
  await page.getByLabel("rank").selectOption({ label: "2" });
  await page.getByLabel("zeal").press("ArrowRight");
  await page.getByLabel("constructor").fill("0.25");
  await page.getByLabel("brave").uncheck();
  for (const [motto, problem] of [["long", "at most 3 characters"], ["no", "that won't do"]]) {
    await page.getByLabel("motto").fill(motto);
    await press(page, `Send ${MARKUP}`);
    await shows(page, "dialog [role=alert]", problem);
  }
  await page.getByLabel("motto").fill("🐾🐾🐾");
  await press(page, `Send ${MARKUP}`);
  const values = { talent: "tough", rank: 2, motto: "🐾🐾🐾", zeal: 4, constructor: 0.25, brave: false, untouched: 3 };
  assert.deepEqual(await answer(page), { context, ...values });

  // By the time of another reply, the one to the answer has come too.
  await look(page, ({ session }) => session.ask({ do: "hold" }));
  await page.getByRole("heading", { name: "Thank you" }).waitFor();
  assert.deepEqual(await page.locator("dialog button").allTextContents(), ["Close"]);
});

test("a released dialog has labels, choices and limits, and sends only what changed", async (t) => {
  const page = await office(t);
  await show(page, [
    { key: "coat", label: `Fur ${MARKUP}`, value: "odd", choices: ["red", { value: "blue", label: "Navy" }, null] },
    { key: "motto", value: "", max_length: 2 },
    { key: "kept", value: "too long", max_length: 2, label: 7, choices: "none" },
    { key: "size", value: 3, min: 0, max: 10, step: 2 },
    { key: "blank", value: null },
    { key: "on", value: true },
  ]);
  await assertNoMarkup(page);
  assert.deepEqual(await page.getByLabel("Fur").locator("option").allTextContents(), ["odd", "red", "Navy"]);
  await page.getByLabel("Fur").selectOption({ label: "Navy" });
  await page.getByLabel("motto").fill("abc");
  await press(page, "Save");
  await shows(page, "dialog [role=alert]", "at most 2 characters");
  await page.getByLabel("motto").fill("ab");
  await press(page, "Save");
  assert.deepEqual(await answer(page), { coat: "blue", motto: "ab" });
});

test("a guest's looks reach the world, the roster, the picker and the belt, and their labels stay text", async (t) => {
  const page = await office(t);
  await paints(page, "#stage", 0x1020f0);
  await paints(page, "#roster [value=imp] canvas", 0x1020f0);
  await press(page, "imp");
  await shows(page, "#inspector p", `Imp ${MARKUP}`);
  await shows(page, "#inspector .chip", `Stamp ${MARKUP} × 2`);

  await press(page, "More");
  await page.getByRole("button", { name: "Ink pot", exact: true }).waitFor();
  await paints(page, ".shelf [aria-label^=Stamp] canvas", 0x10f0e0);
  await assertNoMarkup(page);
  await press(page, `Desk ${MARKUP}`);
  await paints(page, "#tools [aria-label^=Desk] canvas", 0xf010e0);
  await click(page, [1.5, 0, -1.5]);
  await until(page, ({ block }) => block([1, 0, -2]).block === "clerk:desk");
  await paints(page, "#stage", 0xf010e0);
  await assertNoMarkup(page);
});
