// What the playground's tests share: a server, and a player's eyes and mouse.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

import { folderOf, PETWRIGHT } from "./support.js";

/** @typedef {import("node:test").TestContext} TestContext */
/** @typedef {import("playwright-core").Page} Page */

/** @param {TestContext} t @param {object} [world] The default is the tour's house. @param {string[]} [flags] */
export async function serve(t, world, flags = []) {
  const folder = folderOf(t, world && { "world.json": world });
  const args = ["serve", "--port", "0", "--store", ":memory:", ...flags, ...(world ? ["world.json"] : [])];
  const server = spawn(PETWRIGHT, args, { cwd: folder, stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill("SIGKILL"));
  for await (const url of createInterface(server.stdout)) return { folder, server, url };
  throw new Error("the server printed no address");
}

/** Waits for the first picture, and lends the tests the page's own session and stage. @param {Page} page */
export async function ready(page) {
  await page.getByText("You are").waitFor();
  await page.evaluate(async () => {
    const { session, stage } = await import("viewer/playground/main.js");
    const state = (/** @type {string} */ id) => session.scene.entities.get(id);
    const block = (/** @type {number[]} */ at) => session.scene.blockAt("overworld", at);
    const seen = /** @type {string[]} */ ([]);
    session.on("event", ({ event }) => seen.push(event));
    Object.assign(window, { play: { session, stage, state, block, seen } });
  });
  await until(page, ({ stage }) => stage.hitAt([0, 0]));
  return page;
}

/** Works something out in the page, from what `ready` lent. @param {Page} page @param {(play: any) => unknown} read */
export const look = (page, read) => page.evaluate(`(${read})(window.play)`);

/** @param {Page} page @param {(play: any) => unknown} holds */
export const until = async (page, holds) => page.waitForFunction(holds, await page.evaluateHandle("window.play"));

/** Moves the mouse to a point of the world. @param {Page} page @param {number[]} point */
export async function aim(page, point) {
  const [x, y] = await page.evaluate((point) => window.play.stage.project(point), point);
  const box = await page.locator("#stage").boundingBox();
  await page.mouse.move(box.x + x, box.y + y);
}

/** @param {Page} page @param {number[]} point @param {"left" | "right"} button */
export async function click(page, point, button = "left") {
  await aim(page, point);
  // Sent together, so that a busy machine can't stretch the click into a hold.
  await Promise.all([page.mouse.down({ button }), page.mouse.up({ button })]);
}

/** @param {Page} page @param {string} name */
export const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();
