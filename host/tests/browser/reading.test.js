// Finding one's way about a report: names, filters, the camera, the keyboard and a phone.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { chooseStep, isInView, redrawn, report, watchStage } from "./replaying.js";
import { launch, PHONE, shows } from "./support.js";

const browser = await launch();
after(() => browser.close());

const ANA = { id: "ana", kind: "player", at: [0.5, 0, 3.5] };
const dog = (id, more) => ({ id, kind: "wolf", at: [0.5, 0, 0.5], owner: "ana", ...more });
const hop = (who, x, world) => ({ do: "teleport", who, to: [x, 0, 0.5], world });
const second = { do: "wait", for: "1s" };
const FINE = { name: "Fine", guests: [], steps: [] };
const PACK = {
  name: "Pack",
  guests: [],
  entities: [ANA, dog("rex", { name: "Biscuit" }), dog("rex2")],
  steps: [hop("rex", 2), second, hop("rex2", 4), second, hop("rex", 6), { do: "expect", who: "rex", near: [9, 0, 9] }],
};

async function eventRows(page) {
  await redrawn(page);
  return page.locator("#event-rows span").allInnerTexts();
}

test("one pet's events are found by its name, its id or the menu, and it has one name everywhere", async (t) => {
  const page = await report(t, browser, [PACK], { status: 1 });
  await shows(page, "#card", /wanted\s*Biscuit \(rex\) is at most 1 .*found\s*Biscuit \(rex\) at/);
  for (const part of ["#inspector h2", ".lane.chosen"]) await shows(page, part, /^Biscuit$/);

  const own = [
    "Biscuit (wolf) appears at [0.5, 0, 0.5]",
    "Biscuit teleports to [2, 0, 0.5] in overworld",
    "Biscuit teleports to [6, 0, 0.5] in overworld",
  ];
  await page.getByRole("tab", { name: "Events" }).click();
  for (const [words, rows] of [["biscuit", own], ["rex", own], ["rex teleports", own.slice(1)]]) {
    await page.getByLabel("Filter the events").fill(words);
    assert.deepEqual(await eventRows(page), rows, words);
  }
  await page.getByLabel("Filter the events").fill("");
  await page.getByLabel("Whose events").selectOption({ label: "Biscuit (rex)" });
  assert.deepEqual(await eventRows(page), own);
});

test("two pets of one name can be told apart", async (t) => {
  const entities = [ANA, dog("rex", { name: "Old Bob" }), dog("rex2", { name: "Old Bob" }), dog("bob")];
  const page = await report(t, browser, [{ ...PACK, entities, steps: [hop("rex2", 4)] }]);
  await redrawn(page);
  assert.deepEqual(await page.locator(".lane").allInnerTexts(), ["Old Bob (rex)", "Old Bob (rex2)", "bob"]);
  assert.equal((await eventRows(page)).at(-1), "Old Bob (rex2) teleports to [4, 0, 0.5] in overworld");
  await page.getByLabel("Filter the events").fill("bob");
  assert.deepEqual(await eventRows(page), ["bob (wolf) appears at [0.5, 0, 0.5]"]);
});

test("Follow stays on until it is turned off, and whatever is chosen comes into view", async (t) => {
  const scenario = {
    guests: [],
    worlds: { overworld: {}, nether: {} },
    entities: [ANA, dog("rex"), dog("far", { at: [300.5, 0, 0.5] }), dog("imp", { world: "nether" })],
    steps: [second, { do: "expect", who: "far" }, second, hop("far", 900), second, hop("rex", -400), second],
  };
  const page = await watchStage(await report(t, browser, [scenario]));
  const lane = (name) => page.locator(".lane button", { hasText: name }).click();
  const follows = async (id, after) => {
    assert.ok(await isInView(page, id), `${id} is out of view after ${after}`);
    assert.equal(await page.locator("#follow").getAttribute("aria-pressed"), "true", after);
  };
  await lane("imp");
  await follows("imp", "a pet of another world");
  await page.getByLabel("World", { exact: true }).selectOption("overworld");
  await follows("rex", "the menu of worlds");
  await chooseStep(page, 2);
  await follows("far", "a mark");
  await page.locator("#stage").click({ position: { x: 60, y: 300 } });
  await page.keyboard.press("End");
  await follows("far", "a click on the ground");

  await page.getByRole("button", { name: "Follow" }).click();
  await lane("rex");
  assert.ok(await isInView(page, "rex"));
  await page.getByRole("tab", { name: "Events" }).click();
  await page.locator("#event-rows li", { hasText: "far teleports" }).click();
  assert.ok(await isInView(page, "far"));
  assert.equal(await page.locator("#follow").getAttribute("aria-pressed"), "false");
});

test("a folder with an unusable file opens on that file", async (t) => {
  const page = await report(t, browser, [FINE, { stpes: [] }, FINE], { status: 2 });
  assert.equal(await page.locator("#verdict").innerText(), "unusable");
  assert.equal(await page.locator("#overall.bad").innerText(), "2 of 3 passed, 1 unusable");
});

test("on a phone it opens at the failure, with the legend's names whole", async (t) => {
  const page = await report(t, browser, [{ ...PACK, guests: ["life"] }], { status: 1, viewport: PHONE });
  await shows(page, "#legend", "energy");
  await redrawn(page);
  assert.deepEqual(await page.evaluate(() => [scrollY, document.documentElement.scrollWidth]), [0, PHONE.width]);
  const [card, stage] = [await page.locator("#card").boundingBox(), await page.locator("#stage").boundingBox()];
  assert.ok(card.y + card.height <= stage.y + 1 && stage.y + stage.height < PHONE.height);
  const isWhole = (names) => names.map((name) => name.scrollWidth <= name.clientWidth && name.clientHeight < 20);
  assert.deepEqual(await page.locator("#legend span").evaluateAll(isWhole), Array(6).fill(true));
});

test("a lane's picture is of the pet as the world draws it, and a species has its name", async (t) => {
  const scenario = {
    guests: [],
    species: { moggy: { like: "cat", name: "Tabby cat" } },
    entities: [ANA, ...["tom", "tib", "tab"].map((id) => dog(id, { kind: "moggy" })), dog("pig", { kind: "pig" })],
    steps: [second, { do: "attempt", what: "transform", target: "pig", into: "zombified_piglin" }, second],
  };
  const page = await watchStage(await report(t, browser, [scenario]));
  const strays = () =>
    page.evaluate(async () => {
      const [{ portrait }, { scene }] = [await import("viewer/icons.js"), window.drawn];
      const isStray = (button) => {
        const state = scene.entities.get(button.textContent);
        const inWorld = portrait(state, 20, scene.looks, scene.species.get(state.kind));
        return button.querySelector("canvas").toDataURL() !== inWorld.toDataURL();
      };
      return [...document.querySelectorAll(".lane button")].filter(isStray).map((button) => button.textContent);
    });
  await redrawn(page);
  assert.deepEqual(await strays(), []);
  await page.keyboard.press("End");
  await page.waitForFunction(() => window.drawn.scene.entities.get("pig").kind === "zombified_piglin");
  assert.deepEqual(await strays(), []);
  await shows(page, ".inspector-title", "ana's Tabby cat");
  assert.ok((await eventRows(page)).includes("tom (Tabby cat) appears at [0.5, 0, 0.5]"));
});

test("the scenario chooser lets go of the keyboard, and its choice outlasts a reload", async (t) => {
  const page = await report(t, browser, [PACK, { ...FINE, steps: [second] }], { status: 1 });
  await page.getByLabel("Scenario").click();
  await page.getByLabel("Scenario").selectOption({ index: 1 });
  await shows(page, "[data-state=ready] #name", "Fine");
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "BODY");
  await page.reload();
  await page.waitForSelector("[data-state=ready]");
  assert.equal(await page.locator("#name").innerText(), "Fine");
});

test("events are chosen by the keyboard", async (t) => {
  const page = await report(t, browser, [PACK], { status: 1 });
  await page.keyboard.press("/");
  await page.keyboard.type("teleports");
  for (const [key, time, id] of [["ArrowDown", "0:02.00", "rex"], ["ArrowUp", "0:01.00", "rex2"]]) {
    await page.keyboard.press(key);
    await shows(page, "#event-detail", `"id":"${id}"`);
    await shows(page, "#clock", time);
  }
});

test("a long name leaves the tally whole, and the list of expectations says what was found", async (t) => {
  const page = await report(t, browser, [{ ...PACK, name: "A very long name. ".repeat(12) }, FINE], { status: 1 });
  const isWhole = (tally) => tally.scrollWidth <= tally.clientWidth && tally.getBoundingClientRect().right < innerWidth;
  assert.ok(await page.locator("#tally").evaluate(isWhole));
  assert.match(await page.locator("#check-rows").innerText(), /found: Biscuit \(rex\) at \[6,\s?0,\s?0.5\]/);
});
