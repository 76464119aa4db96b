// The example mods, as a player and as the reader of a report meet them.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { click, press, ready, serve, until } from "./playing.js";
import { folderOf, guest, launch, open, paints, petwright, shows, WORKSPACE } from "./support.js";

const browser = await launch();
after(() => browser.close());

/** @param {import("node:test").TestContext} t @param {string} folder @param {string[]} args */
async function report(t, folder, args) {
  petwright(folder, ["run", ...args, "--report", "report.html"]);
  const page = await open(t, browser, pathToFileURL(join(folder, "report.html")).href);
  await page.waitForSelector("[data-state=ready]");
  return page;
}

test("a player pats a pet, opens its talents by command and spends the point", async (t) => {
  const entities = [
    { id: "ana", kind: "player", at: [0.5, 0, 0.5] },
    { id: "rex", kind: "talents:corgi", name: "Rex", at: [2.5, 0, -1.5], owner: "ana", order: "stay" },
  ];
  const { url } = await serve(t, { entities }, ["--guest", guest("talents")]);
  const page = await ready(await open(t, browser, url));
  await click(page, [2.5, 0.3, -1.5]);
  await until(page, ({ state }) => state("rex")["talents:points"] === 1);

  await press(page, "Commands");
  await page.getByRole("button", { name: /^talents talents/ }).click();
  await press(page, "Run");
  const form = page.getByRole("dialog", { name: "Rex's talents" });
  await form.getByRole("combobox").selectOption({ index: 1 });
  await form.locator(".primary").click();
  await until(page, ({ state }) => !state("rex")["talents:points"] && state("rex")["petwright:max_health"] > 0);
  await shows(page, "#inspector dt", "max health");
});

test("the yarn's report shows the cat's lane as batting, and plots its boredom", async (t) => {
  const scenario = join(WORKSPACE, "examples/js/yarn/scenario.json");
  const page = await report(t, folderOf(t), [scenario, "--guest", guest("yarn")]);
  await page.locator(".lane button", { hasText: "tom" }).click();

  const lane = page.locator(".lane.chosen > canvas");
  const { x, y, width, height } = await lane.boundingBox();
  const isBatting = async () => (await lane.getAttribute("title"))?.startsWith("batting");
  for (let along = 0; along < width && !(await isBatting()); along += 8) {
    await page.mouse.move(x + along, y + height / 2);
  }
  assert.ok(await isBatting());
  await page.mouse.down();
  await page.mouse.up();
  await shows(page, ".inspector-doing", /\bbat/);
  await page.getByRole("meter", { name: "Boredom" }).waitFor();

  const key = page.locator("#legend li", { hasText: /Boredom\d/ });
  const [keyBox, legendBox] = [await key.boundingBox(), await page.locator("#legend").boundingBox()];
  assert.ok(keyBox.y + keyBox.height <= legendBox.y + legendBox.height, "its key shows with no scrolling");
  const colour = await key.evaluate((key) => key.style.getPropertyValue("--colour"));
  await paints(page, "#plot", parseInt(colour.slice(1), 16));
  assert.doesNotMatch(await page.locator("#inspector").innerText(), /life:(needs|legend|activity)/);
});

test("a report plots a guest's own number, and says how a pet died", async (t) => {
  const scenario = {
    entities: [
      { id: "ana", kind: "player", at: [0.5, 0, 0.5] },
      { id: "rex", kind: "talents:drake", at: [2.5, 0, 0.5], owner: "ana", name: "Smoulder" },
    ],
    steps: [
      { do: "wait", for: 10 },
      { do: "set", who: "rex", to: { "talents:level": 3 } },
      { do: "wait", for: 10 },
      { do: "attempt", what: "damage", who: "ana", target: "rex", cause: "melee", amount: 1000 },
      { do: "wait", for: 10 },
    ],
  };
  const page = await report(t, folderOf(t, { "it.json": scenario }), ["it.json", "--guest", guest("talents")]);
  await page.getByLabel("Time").fill("15");
  await shows(page, "#legend li", "talents:level3");
  await page.getByLabel("Time").fill("30");
  await shows(page, "#inspector", "Smoulder was killed by ana (melee).");
});
