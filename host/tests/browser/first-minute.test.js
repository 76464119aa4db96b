// A newcomer's first minute in the playground: every click does what it looks like, or says why it doesn't.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { click, look, press, ready, serve, until } from "./playing.js";
import { launch, open, PHONE, shows } from "./support.js";

const browser = await launch();
after(() => browser.close());

const ANA = { id: "ana", kind: "player", at: [0.5, 0, 0.5], permissions: ["petwright.pet.*"] };
const pet = (id, kind, at, more) => ({ id, kind, at, owner: "ana", order: "stay", ...more });
const yard = (pets, blocks = [], sky = {}) => ({ worlds: { overworld: { blocks, ...sky } }, entities: [ANA, ...pets] });
const REX = pet("rex", "wolf", [2.5, 0, -1.5]);
const BOWL = { block: "food_bowl", at: [-2, 0, 2] };

const play = async (t, world, options) => ready(await open(t, browser, (await serve(t, world)).url, options));
const says = (page, text) => shows(page, "#toasts p", text);
const reasons = (page, text) => shows(page, ".inspector-doing p", text);
const ticked = (page) => page.locator("#hints .done").allInnerTexts();

async function reload(page) {
  await page.reload();
  await ready(page);
}

/** Where a pet's face is drawn: high up, and toward its front. */
async function faceOf(page, id) {
  const { at: [x, y, z], yaw } = await page.evaluate((id) => window.play.state(id), id);
  const angle = (-yaw * Math.PI) / 180;
  return [x + 0.3 * Math.sin(angle), y + 0.8, z + 0.3 * Math.cos(angle)];
}

test("the dog at the door is patted through it, and the pat shows", async (t) => {
  const page = await play(t);
  await until(page, ({ state }) => state("rex").activity === "wait-at-door");
  const moods = await look(page, ({ state }) => ["rex", "tom", "polly"].map((id) => state(id).mood));
  assert.ok(moods.every((mood) => mood < 70), `the moods are ${moods}`);
  await click(page, await faceOf(page, "rex"));
  await until(page, ({ seen, block }) => seen.includes("pet-end") || block([5, 0, 0]).open);
  assert.ok(!(await look(page, ({ block }) => block([5, 0, 0]).open)), "the door opened");
  assert.ok((await look(page, ({ state }) => state("rex").mood)) > moods[0] + 4);

  // The door can still be opened, by its top.
  await click(page, [5.5, 1.9, 0.2]);
  await shows(page, "#hints .done", "Open the door");
});

test("a pet behind the player's own body takes the click", async (t) => {
  const page = await play(t, yard([pet("rex", "wolf", [-0.3, 0, -0.3])]));
  await press(page, "Pause");
  await click(page, [0.5, 1.1, 0.5]);
  await shows(page, "#hints .done", "pat it");
  await click(page, [0.5, 1.1, 0.5]);
  await says(page, "rex is still enjoying the last pat.");
});

test("a click on a pet's name pats it", async (t) => {
  const page = await play(t, yard([REX]));
  const { x, y } = await page.locator("#stage").boundingBox();
  // The tag is the only thing in the picture that has the chosen pet's colour.
  const [right, down] = await page.locator("#stage").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const first = new Uint32Array(data.buffer).indexOf(0xff1f50c9);
    return [(first % canvas.width) + 4, Math.floor(first / canvas.width) + 4];
  });
  await page.mouse.click(x + right, y + down);
  await shows(page, "#hints .done", "pat it");
});

test("a click that does nothing says why", async (t) => {
  const pets = [pet("tom", "cat", [2.5, 0, -1.5], { hunger: 20 }), { id: "daisy", kind: "cow", at: [-3.5, 0, -3.5] }];
  const page = await play(t, yard(pets, [BOWL, { ...BOWL, at: [-1, 0, 4], state: { servings: 4 } }]));
  await press(page, "Water bucket");
  await click(page, [-1.5, 0.1, 2.5]);
  await says(page, "A food bowl takes only food.");
  await press(page, "Meat");
  await click(page, [-3.5, 0.8, -3.5]);
  await says(page, "Nothing happens when you use the meat on daisy.");
  await press(page, "Break");
  await click(page, [-4.5, 0, 0.5]);
  await says(page, "The ground can't be broken here.");

  await press(page, "Pause");
  await page.getByRole("button", { name: "Resume" }).waitFor();
  await press(page, "Hand");
  await click(page, [-4.5, 0, 0.5]);
  await says(page, "The world is paused");
});

test("meat or water on a cat, meat in a full bowl and ash on a sleeping Lavae are explained", async (t) => {
  const pets = [pet("tom", "cat", [2.5, 0, -1.5]), { id: "ember", kind: "lavae", at: [-2.5, 0, -1.5], owner: "ana" }];
  const page = await play(t, yard(pets, [{ ...BOWL, state: { servings: 4 } }], { time: "night" }));
  await until(page, ({ state }) => state("ember").asleep);
  await press(page, "Meat");
  await click(page, [2.5, 0.3, -1.5]);
  await says(page, "tom eats from a food bowl, not from your hand.");
  await click(page, [-1.5, 0.1, 2.5]);
  await says(page, "It is full already.");
  await press(page, "Water bucket");
  await click(page, [2.5, 0.3, -1.5]);
  await says(page, "tom drinks from a water bowl.");
  await press(page, "Ash");
  await click(page, [-2.5, 0.2, -1.5]);
  await says(page, "It is asleep");
});

test("a hungry pet's panel says that the bowl is empty, and a stroked one's that it is petted", async (t) => {
  const page = await play(t, yard([{ ...REX, hunger: 20 }], [BOWL]));
  await reasons(page, "it is hungry, and the food bowl is empty");
  const { x, y } = await page.locator("#stage").boundingBox();
  const [right, down] = await look(page, ({ stage }) => stage.project([2.5, 0.5, -1.5]));
  await page.mouse.move(x + right, y + down);
  await page.mouse.down();
  await reasons(page, "it is being petted");
  await page.mouse.up();
  await reasons(page, "the food bowl is empty");
});

test("a hint is ticked only for what it asks, and stays ticked over a reload", async (t) => {
  const page = await play(t, yard([], [BOWL]));
  await press(page, "Meat");
  await click(page, [3.5, 0, -2.5], "right");
  await until(page, ({ seen }) => seen.includes("item"));
  await page.keyboard.press("z");
  await until(page, ({ state }) => state("ana").sleeping);
  await press(page, "Night");
  await until(page, ({ session }) => session.scene.worlds.get("overworld").sky.night);
  assert.deepEqual(await ticked(page), []);

  await page.keyboard.press("z");
  await click(page, [-1.5, 0.1, 2.5]);
  await shows(page, "#hints .done", "fill a bowl");
  await page.keyboard.press("z");
  await shows(page, "#hints .done", "At night");
  await press(page, "Day");
  await reload(page);
  assert.deepEqual(await ticked(page), ["Take the meat, and fill a bowl", "At night, press Z to lie down"]);
});

test("a tab that opens late, or reloads, has each pet's why", async (t) => {
  const { url } = await serve(t, yard([{ ...REX, energy: 5 }]));
  const ana = await ready(await open(t, browser, url));
  await until(ana, ({ state }) => state("rex").activity === "sleep");
  const ben = await ready(await open(t, browser, url));
  await press(ben, "rex");
  await reload(ana);
  for (const page of [ana, ben]) assert.match(await page.locator(".inspector-doing").innerText(), /it is tired/);
});

test("a reload keeps the lead, and a longer absence says that it came off", async (t) => {
  const { url } = await serve(t, yard([REX]));
  const [ana, ben] = [await ready(await open(t, browser, url)), await ready(await open(t, browser, url))];
  await press(ana, "Lead");
  await click(ana, [2.5, 0.5, -1.5]);
  await until(ana, ({ state }) => state("rex").leash === "ana");
  // In a pause, a slow machine has as long as it needs to reload.
  await press(ana, "Pause");
  await reload(ana);
  await press(ana, "Resume");
  await until(ana, ({ session, seen }) => (seen.since ??= session.scene.tick) + 5 < session.scene.tick);
  assert.deepEqual(await look(ana, ({ state }) => [state("rex").leash, state("ana").holding]), ["ana", "lead"]);

  await ana.goto("about:blank");
  await until(ben, ({ state }) => !state("ana"));
  await ana.goto(url);
  await says(ana, "rex came off the lead while you were away.");
});

test("on a phone, the hints, the caption and the belt cover neither the world nor each other", async (t) => {
  const page = await play(t, undefined, { viewport: PHONE });
  for (const viewport of [PHONE, { width: PHONE.height + 60, height: PHONE.width }]) {
    await page.setViewportSize(viewport);
    const boxes = [];
    for (const part of ["#stage", "#caption", "#tools", "#hints"]) boxes.push(await page.locator(part).boundingBox());
    boxes.sort((a, b) => a.y - b.y);
    assert.ok(boxes.slice(1).every(({ y }, n) => y >= boxes[n].y + boxes[n].height - 1), JSON.stringify(boxes));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
  }
});

test("furniture needs a floor, a block needs room, and neither opens a pet's editor", async (t) => {
  const shelf = [{ block: "planks", at: [3, 0, -3] }, { block: "pet_bed", at: [3, 1, -3] }];
  const page = await play(t, yard([], [{ block: "stone", at: [-4, 0, -1], to: [-4, 2, 1] }, ...shelf]));
  await press(page, "Break");
  await click(page, [4, 0.4, -2.5]);
  await says(page, "Break the pet bed on top of it first.");
  await press(page, "Pet bed");
  await click(page, [-3, 1.5, 0.5]);
  await says(page, "It needs a floor to stand on.");

  await press(page, "More");
  await press(page, "Stone");
  await click(page, [0.9, 0, 0.9]);
  await says(page, "You are standing there.");

  await press(page, "Choose a pet");
  await press(page, "Cow");
  await until(page, ({ state }) => state("ana/pet") && !state("ana/pet").path);
  const [x, y, z] = await look(page, ({ state }) => state("ana/pet").at);
  await click(page, [x, y + 0.8, z]);
  await says(page, "Cow is in the way.");
  assert.equal(await page.locator("dialog").count(), 0);
  assert.equal(await look(page, ({ seen }) => seen.includes("block")), false);
});

test("the arrow keys walk after a click on the time slider, or on Cycle", async (t) => {
  const page = await play(t, yard([]));
  for (const control of ["#time", "#cycle"]) {
    await page.locator(control).click();
    await look(page, (play) => (play.from = play.state("ana").at[0]));
    await page.keyboard.down("ArrowRight");
    await until(page, ({ state, from }) => state("ana").at[0] > from + 2);
    await page.keyboard.up("ArrowRight");
  }
});

test("the panel has plain words for a fed Lavae, a tied dog and a dismissed pet", async (t) => {
  const tied = pet("rex", "wolf", [2.5, 0, -1.5], { order: "roam", tied_to: [3.5, 0, -1.5] });
  const ember = { id: "ember", kind: "lavae", at: [-2.5, 0, -1.5], owner: "ana" };
  const page = await play(t, yard([tied, ember], [{ block: "fence", at: [3, 0, -2] }]));
  await press(page, "ember");
  await shows(page, "#inspector h2", "ember");
  assert.doesNotMatch(await page.locator("#inspector").innerText(), /generic/i);
  await press(page, "rex");
  await reasons(page, /^it is tied to a post$/);

  await press(page, "Choose a pet");
  await press(page, "Cow");
  await shows(page, "#inspector h2", "Cow");
  await press(page, "Dismiss");
  await shows(page, "#inspector", "Cow was dismissed.");
});
