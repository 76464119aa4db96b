// The playground, played with a mouse and keys against a real server.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { aim, click, look, press, ready, serve, until } from "./playing.js";
import { launch, open, petwright } from "./support.js";

/** @typedef {import("node:test").TestContext} TestContext */
/** @typedef {import("playwright-core").Page} Page */

const MISCHIEF = "</script><b>x";
/** The dog keeps still, so that a click lands where it was aimed. */
const YARD = {
  name: "<i>The yard</i>",
  entities: [
    { id: "ana", kind: "player", at: [0.5, 0, 0.5], permissions: ["petwright.pet.*"] },
    { id: "rex", kind: "wolf", at: [5.5, 0, -3.5], owner: "ana", order: "stay", mood: 50 },
  ],
};

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** @param {TestContext} t @param {string} url */
const tab = async (t, url) => ready(await open(t, browser, url));

/**
 * Reloads a page, and collects what its sockets carry one way.
 * @param {Page} page @param {"framesent" | "framereceived"} way
 */
async function overhear(page, way) {
  const messages = /** @type {string[]} */ ([]);
  page.on("websocket", (socket) => socket.on(way, ({ payload }) => messages.push(String(payload))));
  await page.reload();
  await ready(page);
  return messages;
}

test("a click walks up to the dog and pats it, and a long press strokes it", async (t) => {
  const ana = await tab(t, (await serve(t, YARD)).url);
  await click(ana, [5.5, 0.4, -3.5]);
  await until(ana, ({ seen, state }) => seen.includes("pet-end") && state("rex").mood > 52);
  assert.equal(await look(ana, ({ seen }) => seen.splice(0).includes("pet-hold")), false);
  await ana.locator("#hints .done", { hasText: "pat it" }).waitFor();

  await aim(ana, [5.5, 0.4, -3.5]);
  await ana.mouse.down();
  await until(ana, ({ seen }) => seen.filter((event) => event === "pet-hold").length > 4);
  assert.equal(await look(ana, ({ seen }) => seen.includes("pet-end")), false);
  await ana.mouse.up();
  await until(ana, ({ seen }) => seen.includes("pet-end"));
});

test("a pet is chosen, renamed and hidden, with a second tab watching", async (t) => {
  const { url } = await serve(t, YARD);
  const [ana, ben] = [await tab(t, url), await tab(t, url)];
  const [sent, received] = [await overhear(ana, "framesent"), await overhear(ben, "framereceived")];
  const lastEdit = () => sent.map((text) => JSON.parse(text)).findLast(({ command }) => command === "edit").args;

  await press(ana, "Choose a pet");
  await ana.getByRole("searchbox").fill("cree");
  await press(ana, "Creeper");
  await press(ana, "Edit");
  await ana.getByLabel("custom name").fill("x".repeat(49));
  await press(ana, "Save");
  await ana.locator("dialog").getByText("at most 48 characters").waitFor();
  await ana.getByLabel("custom name").fill(MISCHIEF);
  await press(ana, "Save");

  await press(ben, MISCHIEF);
  for (const page of [ana, ben]) {
    await page.locator("#inspector").getByRole("heading", { name: MISCHIEF }).waitFor();
    assert.equal(await page.locator("h1").textContent(), YARD.name);
    assert.equal(await page.locator("b, i, dialog").count(), 0);
  }
  assert.deepEqual(lastEdit(), { custom_name: MISCHIEF });

  await press(ana, "Edit");
  await ana.getByLabel("visible to others").uncheck();
  await ana.getByLabel("custom name").fill("Hush");
  await press(ana, "Save");
  await until(ben, ({ state }) => !state("ana/pet"));
  assert.deepEqual(lastEdit(), { custom_name: "Hush", visible_to_others: false });
  const before = received.splice(0).join();
  assert.ok(before.includes("ana/pet") && !before.includes("Hush"));

  await press(ana, "Recall");
  await press(ana, "Night");
  await until(ben, ({ session }) => session.scene.worlds.get("overworld").sky.time === 18000);
  await ben.reload();
  await ready(ben);
  assert.deepEqual(received.filter((text) => /ana\/pet|Hush/.test(text)), []);
  assert.equal(await look(ana, ({ state }) => state("ana/pet").name), "Hush");
});

test("a reloaded tab is the same player, though an earlier seat is free", async (t) => {
  const { url } = await serve(t, YARD);
  const [ana, ben] = [await tab(t, url), await tab(t, url)];
  await ana.close();
  await until(ben, ({ state }) => !state("ana"));
  await ben.reload();
  assert.equal(await look(await ready(ben), ({ session }) => session.you), "ben");
});

test("the tour's bowl is filled and its door opened, by clicks", async (t) => {
  const ana = await tab(t, (await serve(t)).url);
  // Paused, so that no pet strolls in front of what is clicked.
  await press(ana, "Pause");
  await press(ana, "Meat");
  await click(ana, [-3.5, 0.1, 0.5]);
  await ana.locator("#hints .done", { hasText: "fill a bowl" }).waitFor();
  await press(ana, "Hand");
  await click(ana, [5.5, 1.9, 0.5]);
  await press(ana, "Resume");
  await until(ana, ({ block, state }) => block([5, 0, 0]).open && state("tom").hunger > 50);
});

test("a player walks, throws, builds, pauses and steps, and the saved run replays", async (t) => {
  const { url, folder, server } = await serve(t, YARD);
  const ana = await tab(t, url);
  await click(ana, [2.5, 0, 0.5]);
  await until(ana, ({ state }) => Math.abs(state("ana").at[0] - 2.5) < 0.1 && !state("ana").path);
  await ana.keyboard.down("a");
  await until(ana, ({ state }) => state("ana").at[0] < 0.5 && state("ana").at[2] > 2.5);
  await ana.keyboard.up("a");
  await until(ana, ({ state }) => !state("ana").path);
  await ana.keyboard.press("f");

  await press(ana, "Stick");
  await click(ana, [3.5, 0, 1.5], "right");
  await until(ana, ({ session }) => [...session.scene.entities.values()].some((it) => it.item && it.at[1] === 0));

  await press(ana, "Pause");
  await ana.getByRole("button", { name: "Resume" }).waitFor();
  await press(ana, "More");
  await press(ana, "Cat tree");
  await click(ana, [2.5, 0, -2.5]);
  await until(ana, ({ block }) => block([2, 0, -3]).block === "cat_tree");
  await press(ana, "Break");
  await click(ana, [2.5, 0.5, -2.5]);
  await until(ana, ({ block }) => block([2, 0, -3]).block === "air");
  const tick = await look(ana, ({ session }) => session.scene.tick);
  await press(ana, "Step");
  await ana.getByText(`tick ${tick + 1}`).waitFor();

  await press(ana, "Save recording");
  await ana.getByRole("heading", { name: "Saved recording-1.json" }).waitFor();
  assert.match(readFileSync(join(folder, "recording-1.json"), "utf8"), /"do": "throw"/);
  assert.match(petwright(folder, ["run", "recording-1.json"]).stdout, new RegExp(`passed.* in ${tick + 1} ticks`));

  server.kill("SIGINT");
  assert.deepEqual(await once(server, "exit"), [0, null]);
  await ana.getByText("The server has stopped.").waitFor();
});

test("a guest's fault and the host's warning show in the page, as text", async (t) => {
  const entities = [{ ...YARD.entities[0], holding: "<ead" }, YARD.entities[1]];
  const ana = await tab(t, (await serve(t, { entities, limits: { life: { fuel: 1000 } } })).url);
  await ana.getByRole("log").getByText(/The guest life faulted: .*fuel/).first().waitFor();
  await ana.getByRole("log").getByText("nothing declares the item `<ead`").waitFor();
});

test("the page shows what each guest costs", async (t) => {
  const page = await tab(t, (await serve(t, YARD)).url);
  await page.getByText("What each guest costs").click();
  const life = page.locator("#costs tbody", { has: page.getByRole("columnheader", { name: "life", exact: true }) });
  await life.waitFor();
  const labels = await life.getByRole("rowheader").allTextContents();
  assert.deepEqual(labels, ["time, ms", "fuel", "host work", "memory, MiB"]);
  const figures = await life.getByRole("cell").allTextContents();
  assert.equal(figures.length, 8);
  assert.ok(parseFloat(figures[2]) > 0 && parseFloat(figures[7]) > 0, figures.join(" "));
  assert.equal(await page.locator("#costs tbody").count(), 4);
});
