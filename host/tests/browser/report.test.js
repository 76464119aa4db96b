// The page that `run --report` writes.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { report as openReport } from "./replaying.js";
import { folderOf, launch, paints, petwright, shows, watch, WORKSPACE } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const browser = await launch();
after(() => browser.close());

const TOUR = JSON.parse(readFileSync(join(WORKSPACE, "scenarios/tour.json"), "utf8"));
const HOSTILE = `</script><b>x</b><img src=x onerror=alert(1)>`;

/** Rex walks to his bowl and eats, which two of these expectations deny. */
const DINNER = {
  name: "Dinner",
  guests: ["life"],
  worlds: { overworld: { blocks: [{ block: "food_bowl", at: [6, 0, 0], state: { servings: 3 } }] } },
  entities: [
    { id: "ana", kind: "player", at: [0.5, 0, 3.5] },
    { id: "tom", kind: "cat", at: [2.5, 0, 3.5], owner: "ana" },
    { id: "rex", kind: "wolf", at: [0.5, 0, 0.5], owner: "ana", hunger: 20 },
  ],
  steps: [
    { do: "expect", who: "rex", has: { hunger: { max: 30 } } },
    { do: "wait", for: "10s" },
    { do: "expect", who: "rex", has: { hunger: { max: 30 } } },
    { do: "set", who: "rex", to: { hunger: 99 } },
    { do: "wait", for: "10s" },
    { do: "expect", who: "tom", exists: false },
  ],
};

const report = (t, scenarios, status) => openReport(t, browser, scenarios, { status });

/**
 * @param {Page} page
 * @param {string} selector A canvas.
 */
function picture(page, selector) {
  return page.locator(selector).evaluate((canvas) => canvas.toDataURL());
}

test("scrubbing moves the world, the inspector and the needs, there and back", async (t) => {
  const page = await report(t, [TOUR]);
  await shows(page, "#verdict", "passed");
  assert.deepEqual(await page.locator(".lane").allInnerTexts(), ["rex", "tom", "polly", "ember", "Creeper"]);
  assert.equal(await page.locator("#marks .held").count(), 7);
  assert.equal(await page.locator("#notice").isVisible(), false);

  await page.locator(".lane button", { hasText: "tom" }).click();
  await shows(page, "#legend", /hunger25/);
  await paints(page, ".lane.chosen > canvas", 0xf7c07e);
  await paints(page, "#plot", 0xe58a2f);
  const [morning, account] = [await picture(page, "#stage"), await page.locator("#inspector").innerText()];

  const { x, y, width } = await page.locator("#scrubber").boundingBox();
  await page.mouse.move(x + 7, y + 8);
  await page.mouse.down();
  await page.mouse.move(x + width, y + 8, { steps: 5 });
  await shows(page, "#clock", await page.locator("#length").innerText());
  const { stdout } = petwright(WORKSPACE, ["run", "scenarios/tour.json", "--trace", "-", "--states", "9999"]);
  const tom = JSON.parse(stdout.split("\n").findLast((line) => line.includes(`"state","id":"tom"`)));
  assert.ok(tom.hunger > 50);
  await shows(page, "#legend", `hunger${tom.hunger.toFixed(0)}`);
  await shows(page, "#inspector", /curled/i);
  assert.notEqual(await picture(page, "#stage"), morning);

  await page.mouse.move(x, y + 8, { steps: 5 });
  await page.mouse.up();
  await shows(page, "#clock", "0:00.00");
  assert.equal(await page.locator("#inspector").innerText(), account);
});

test("it plays, pauses, steps and changes speed, from the keyboard too", async (t) => {
  const page = await report(t, [{ ...DINNER, steps: [{ do: "wait", for: "5m" }] }]);
  await page.getByRole("button", { name: "Play" }).click();
  await shows(page, "#clock", /0:(0[1-9]|[1-5])/);
  await page.keyboard.press("Space");
  await page.getByRole("button", { name: "Play" }).waitFor();

  for (const [key, time] of [
    ["Home", "0:00.00"],
    ["Shift+ArrowRight", "0:05.00"],
    ["ArrowRight", "0:05.05"],
    ["Shift+ArrowLeft", "0:00.05"],
  ]) {
    await page.keyboard.press(key);
    await shows(page, "#clock", time);
  }

  // At the ordinary speed, the end is further off than the test's patience.
  for (const key of ["+", "+", "+", "+", "Space"]) await page.keyboard.press(key);
  assert.equal(await page.getByLabel("Speed").inputValue(), "64");
  await shows(page, "#clock", "5:00.00");
  await page.getByRole("button", { name: "Play" }).waitFor();
});

test("it opens on the failed scenario, at the first failure, with the world as it was found", async (t) => {
  const page = await report(t, [{ name: "Fine", guests: [], steps: [] }, { stpes: [] }, DINNER], 2);
  await shows(page, "#name", "Dinner");
  await shows(page, "#card", /Step 3 failed at 0:10.00.*wanted.*rex has hunger.*found/);
  await shows(page, "#clock", "0:10.00");
  await shows(page, "#inspector h2", "rex");
  // The next step, in the same tick, sets it to 99.
  assert.match(await page.getByRole("meter", { name: "hunger" }).getAttribute("aria-valuenow"), /^[67]\d$/);
  assert.equal(await page.locator("#marks .failed").count(), 2);

  await page.keyboard.press("n");
  await shows(page, "#card", "Step 6 failed at 0:20.00");
  await page.locator("#marks .held").click();
  await shows(page, "#clock", "0:00.00");

  await page.getByLabel("Scenario").selectOption({ index: 1 });
  await shows(page, "#error", "did you mean `steps`");
  await page.getByLabel("Scenario").selectOption({ index: 0 });
  await shows(page, "#lanes", "No pet appears");
  await shows(page, "#verdict", "passed");
  assert.equal(await page.locator("#card").isVisible(), false);
});

test("a guest's fault is marked, and is where the page opens", async (t) => {
  const steps = [{ do: "wait", for: "5s" }, { do: "load", guest: "life" }, { do: "wait", for: "5s" }];
  const starved = { guests: [], limits: { life: { fuel: 1000 } }, steps };
  const page = await report(t, [starved], 1);
  await shows(page, "#card", /The guest life faulted at 0:05.*fuel/);
  await page.locator("#marks .fault").first().waitFor();
  await page.getByRole("tab", { name: "Events" }).click();
  await page.getByLabel("Kind of event").selectOption("faults and warnings");
  await shows(page, "#event-rows li.trouble", "the guest life faults");
  assert.equal(await page.locator("#event-rows li:not(.trouble)").count(), 0);
});

test("many thousand events make few rows, and a filter finds the one", async (t) => {
  const hop = (n) => ({ do: "teleport", who: "ana", to: [n, 0, 0] });
  const steps = Array.from({ length: 20_000 }, (_, n) => [hop(n), { do: "wait", for: 1 }]).flat();
  const page = await report(t, [{ guests: [], entities: [{ id: "ana", kind: "player" }], steps }]);
  await shows(page, "#event-count", /^20,001 events/);
  await page.keyboard.press("End");
  await shows(page, "#event-rows li", "[19999, 0, 0]");
  assert.ok((await page.locator("#event-rows li").count()) < 40);

  await page.keyboard.press("/");
  await page.keyboard.type("TELEPORTS [12000,");
  await shows(page, "#event-count", /^1 of 20,001/);
  await page.locator("#event-rows li").click();
  await shows(page, "#clock", "10:00.00");
  await shows(page, "#event-detail", `"at":[12000,0,0]`);

  await page.getByLabel("Filter the events").fill("");
  await page.getByLabel("Kind of event").selectOption("spawn");
  await shows(page, "#event-rows", /^0:00.00ana \(player\) appears at \[0, 0, 0\]spawn$/);
});

test("hostile names stay text", async (t) => {
  const pet = { id: `<b>${HOSTILE}`, kind: "wolf", owner: "ana", name: HOSTILE };
  const steps = [{ do: "expect", who: pet.id, has: { name: `<!--<script>${HOSTILE}` } }];
  const scenario = { name: `</title>${HOSTILE}`, guests: ["life"], entities: [DINNER.entities[0], pet], steps };
  const page = await report(t, [scenario], 1);
  assert.equal(await page.title(), `${scenario.name} · petwright`);
  for (const part of ["#name", "#card", "#check-rows", "#inspector h2", ".lane"]) await shows(page, part, HOSTILE);
  await page.getByRole("tab", { name: "Events" }).click();
  await shows(page, "#event-rows", HOSTILE);
  assert.equal(await page.locator("img, b:text-is('x')").count(), 0);
});

test("a sampled run says so", async (t) => {
  const dog = (_, n) => ({ id: `d${n}`, kind: "wolf", at: [(n % 30) * 3, 0, Math.floor(n / 30) * 3], owner: "ana" });
  const entities = [DINNER.entities[0], ...Array.from({ length: 600 }, dog)];
  const page = await report(t, [{ guests: [], entities, steps: [{ do: "wait", for: "10m" }] }]);
  await shows(page, "#notice", /its replay is sampled\. Frames are up to \d+ ticks apart\. It leaves out 401 entities/);
  await page.keyboard.press("End");
  await shows(page, "#clock", "10:00.00");
});

test("the page's policy refuses a request, and the harness notices", async (t) => {
  const folder = folderOf(t, { "a.json": { guests: [], steps: [] } });
  petwright(folder, ["run", "a.json", "--report", "a.html"]);
  const url = pathToFileURL(join(folder, "a.html")).href;
  const { page, complaints } = await watch(browser, url);
  t.after(() => page.context().close());
  await page.goto(url);
  await page.waitForSelector("[data-state=ready]");
  assert.deepEqual(complaints, []);
  const complained = page.waitForEvent("console");
  await assert.rejects(page.evaluate(() => fetch("data:,x")));
  await complained;
  assert.match(complaints.join(), /Content Security Policy/);
});
