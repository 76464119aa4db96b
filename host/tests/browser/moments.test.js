// A report shows an expectation over the world that it was settled in, and about what it was about.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chooseStep, isInView, redrawn, report, watchStage } from "./replaying.js";
import { folderOf, launch, open, petwright, shows, WORKSPACE } from "./support.js";

const browser = await launch();
after(() => browser.close());

const read = (file) => JSON.parse(readFileSync(join(WORKSPACE, file), "utf8"));
const ANA = { id: "ana", kind: "player", at: [0.5, 0, 3.5] };
const REX = { id: "rex", kind: "wolf", at: [0.5, 0, 0.5], owner: "ana", order: "stay", hunger: 50 };
/** The page has numbers to three places. */
const ROUNDING = 0.002;

/** The patterns of docs/scenarios.md. */
function matches(pattern, value = null) {
  if (typeof pattern === "number") return typeof value === "number" && Math.abs(pattern - value) < ROUNDING;
  if (pattern === null || typeof pattern !== "object") return pattern === value;
  if (Array.isArray(pattern)) return pattern.length === value?.length && pattern.every((p, n) => matches(p, value[n]));
  const operators = {
    min: (least) => value !== null && value > least - ROUNDING,
    max: (most) => value !== null && value < most + ROUNDING,
    not: (other) => !matches(other, value),
    any: (others) => others.some((other) => matches(other, value)),
    contains: (part) => (Array.isArray(value) ? value.some((item) => matches(part, item)) : value?.includes(part)),
  };
  return Object.entries(pattern).every(([key, inner]) => operators[key]?.(inner) ?? matches(inner, value?.[key]));
}

/** Whether an `expect` step holds in the world that the page draws. */
async function holdsOnPage(page, { who, at, world, has = {}, near, distance = { max: 1 }, exists = true }) {
  const { states, block } = await page.evaluate(([at, world]) => {
    const { scene } = window.drawn;
    const block = at && scene.blockAt(world ?? [...scene.worlds.keys()][0], at);
    return { states: [...scene.entities.values()], block };
  }, [at, world]);
  if (block?.unsent) block.block = "unknown";
  if (block) return (matches(has, block) && (block.block !== "air" || has.block === "air")) === exists;
  const anchor = typeof near === "string" ? states.find(({ id }) => id === near) : { at: near };
  const isNear = (state) =>
    anchor &&
    (anchor.world ?? state.world) === state.world &&
    matches(distance, Math.hypot(...state.at.map((value, axis) => value - anchor.at[axis])));
  const fits = (state) =>
    matches(typeof who === "string" ? { id: who } : who, state) &&
    matches(has, state) &&
    (world ?? state.world) === state.world &&
    (!near || isNear(state));
  return states.some(fits) === exists;
}

/** Whether the list of events agrees with an `expect-event` step. It can't show what was counted, only what is past. */
async function hasHappenedOnPage(page, { event, count = 1 }) {
  if (matches(count, 0) || event === "update") return true;
  await page.getByRole("tab", { name: "Events" }).click();
  await page.getByLabel("Kind of event").selectOption(event);
  return (await page.locator("#event-rows li:not(.to-come)").count()) > 0;
}

test("every expectation of every shipped scenario holds in the world that the page shows for it", async (t) => {
  const files = readdirSync(join(WORKSPACE, "scenarios"), { recursive: true }).filter((file) => file.endsWith(".json"));
  const html = join(folderOf(t), "all.html");
  petwright(WORKSPACE, ["run", ...files.map((file) => join("scenarios", file)), "--report", html]);
  const page = await watchStage(await open(t, browser, pathToFileURL(html).href));
  const [contradicted, checked] = [[], []];
  for (const [index, file] of files.entries()) {
    await page.getByLabel("Scenario").selectOption({ index });
    await page.waitForSelector("[data-state=ready]");
    for (const [before, step] of read(join("scenarios", file)).steps.entries()) {
      const check = { "expect": holdsOnPage, "expect-event": hasHappenedOnPage }[step.do];
      if (!check) continue;
      await chooseStep(page, before + 1);
      const isChosen = typeof step.who !== "string" || (await page.evaluate("drawn.stage.selected")) === step.who;
      (isChosen && (await check(page, step)) ? checked : contradicted).push(`${file}, step ${before + 1}`);
    }
  }
  assert.deepEqual(contradicted, []);
  assert.ok(checked.length > 100, `only ${checked.length} were checked`);
});

test("the inspector, the legend and the events are of the chosen step, though its tick has later ones", async (t) => {
  const steps = [
    { do: "expect", who: "rex", has: { hunger: 50 } },
    { do: "set", who: "rex", to: { hunger: 60 } },
    { do: "expect", who: "rex", has: { hunger: 1 } },
    { do: "set", who: "rex", to: { hunger: 99 } },
    { do: "teleport", who: "rex", to: [3.5, 0, 0.5] },
    { do: "remove", who: "rex" },
  ];
  const page = await report(t, browser, [{ guests: ["life"], entities: [ANA, REX], steps }], { status: 1 });
  const hunger = async () => [
    await page.getByRole("meter", { name: "hunger" }).getAttribute("aria-valuenow"),
    await page.locator("#legend li", { hasText: "hunger" }).locator("b").innerText(),
  ];
  assert.deepEqual(await hunger(), ["60", "60"]);
  await chooseStep(page, 1);
  assert.deepEqual(await hunger(), ["50", "50"]);

  await page.getByRole("tab", { name: "Events" }).click();
  await page.locator("#event-rows .to-come", { hasText: "rex teleports" }).click();
  await shows(page, "#inspector", "3.5, 0, 0.5");
  assert.deepEqual(await hunger(), ["99", "99"]);
  assert.equal(await page.locator("#event-rows .to-come span").first().innerText(), "rex is gone (removed)");
  assert.equal(await page.locator("#card").isVisible(), false);
});

test("a sampled replay says so of a moment that it lacks", async (t) => {
  const dogs = Array.from({ length: 600 }, (_, n) => ({ id: `d${n}`, kind: "wolf", at: [n * 2, 0, 0], owner: "ana" }));
  const round = (health) => [
    { do: "set", who: "d599", to: { health } },
    { do: "expect", who: `d${600 - health}`, has: { health: { min: 1 } } },
  ];
  const steps = [{ do: "wait", for: "10m" }, ...Array.from({ length: 30 }, (_, n) => round(n + 1)).flat()];
  const page = await report(t, browser, [{ guests: [], entities: [ANA, ...dogs], steps }]);
  await chooseStep(page, 3);
  await shows(page, "#inspector h2", "d599");
  assert.equal(await page.locator("#inspector dt:text-is('health') + dd").innerText(), "1");
  assert.doesNotMatch(await page.locator("#card").innerText(), /sampled/);
  await chooseStep(page, 61);
  await shows(page, "#card", "This replay is sampled, and can't show that moment");
});

test("a failure opens on its block, on what its pattern found, or on an id with a space", async (t) => {
  const far = [200, 0, 200];
  const entities = [
    ANA,
    REX,
    { ...REX, id: "the", at: [2.5, 0, 0.5] },
    { ...REX, id: "the old dog", at: [-150.5, 0, 90.5] },
    { id: "daisy", kind: "cow", at: [90.5, 0, -150.5] },
  ];
  const failing = (expectation) => ({
    guests: ["life"],
    worlds: { overworld: { blocks: [{ block: "food_bowl", at: far, state: { servings: 2 } }] } },
    entities,
    steps: [{ do: "expect", ...expectation }],
  });
  const cases = [
    [{ at: far, has: { servings: 4 } }, far, /The block at \[200, 0, 200\]: food bowl.\s*Servings 2/],
    [{ who: { kind: "cow" }, has: { baby: true } }, "daisy", /^\s*daisy/],
    [{ who: "the old dog", has: { baby: true } }, "the old dog", /^\s*the old dog/],
    [{ do: "expect-event", event: "block", has: { at: far, servings: 9 } }, far, /The block at \[200, 0, 200\]/],
    [{ do: "expect-event", event: "spawn", has: { kind: "cow" }, count: 0 }, "daisy", /^\s*daisy/],
    [{ who: { kind: "pig" } }, undefined, /Choose a pet/],
  ];
  const page = await watchStage(await report(t, browser, cases.map(([step]) => failing(step)), { status: 1 }));
  for (const [index, [, subject, account]] of cases.entries()) {
    await page.getByLabel("Scenario").selectOption({ index });
    await page.waitForSelector("[data-state=ready]");
    await redrawn(page);
    assert.match(await page.locator("#inspector").innerText(), account);
    assert.ok(!subject || (await isInView(page, subject)), `${subject} is out of view`);
  }
});

test("a block that a game hasn't sent isn't called air", async (t) => {
  const steps = [{ do: "expect", at: [0, 0, 0], has: { block: "air" } }];
  const page = await report(t, browser, [{ guests: [], mirror: "host-walks", steps }], { status: 1 });
  await shows(page, "#inspector", "The block at [0, 0, 0]: unknown.");
});

test("a pet in an unloaded chunk has its reason and last place, and its `why` when it is back", async (t) => {
  const chunk = (loaded) => ({ do: "chunk", at: [40, 0, 40], loaded });
  const steps = [
    { do: "expect", who: "rex", has: { activity: "sleep" }, within: "20s" },
    chunk(false),
    { do: "expect", who: "rex", exists: false, for: "2s" },
    chunk(true),
    { do: "expect", who: "rex", has: { activity: "sleep" }, for: "2s" },
  ];
  const rex = { ...REX, at: [40.5, 0, 40.5], name: "Biscuit", energy: 5 };
  const page = await watchStage(await report(t, browser, [{ guests: ["life"], entities: [ANA, rex], steps }]));
  await chooseStep(page, 3);
  const account = await page.locator("#inspector").innerText();
  assert.match(account, /Biscuit is in a chunk that has been unloaded.\s+Last seen at 0:0\d, at \[40.5, 0, 40.5\]/);
  await chooseStep(page, 5);
  assert.match(await page.locator(".inspector-doing").innerText(), /it hasn't had its sleep out/);
});
