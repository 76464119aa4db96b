// What the report's tests share: a page for some scenarios, and a look at what its stage draws.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { folderOf, open, petwright } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

/**
 * Runs these scenarios, and opens their report.
 * @param {import("node:test").TestContext} t @param {import("playwright-core").Browser} browser
 * @param {object[]} scenarios @param {{status?: number, viewport?: {width: number, height: number}}} [options]
 */
export async function report(t, browser, scenarios, { status = 0, viewport } = {}) {
  const folder = folderOf(t, Object.fromEntries(scenarios.map((scenario, index) => [`${index}.json`, scenario])));
  petwright(folder, ["run", ".", "--report", "report.html"], status);
  const page = await open(t, browser, pathToFileURL(join(folder, "report.html")).href, { viewport });
  await page.waitForSelector("[data-state=ready], [data-state=unusable]");
  return page;
}

/** From now on, `window.drawn` has the stage and the scene of the latest picture. @param {Page} page */
export async function watchStage(page) {
  await page.evaluate(async () => {
    const { Stage } = await import("viewer/stage.js");
    const { draw } = Stage.prototype;
    Stage.prototype.draw = function (scene, fraction) {
      window.drawn = { stage: this, scene };
      draw.call(this, scene, fraction);
    };
  });
  await page.waitForFunction(() => window.drawn);
  return page;
}

/** Waits until the page has drawn what it was last asked to. @param {Page} page */
export const redrawn = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Whether a place, or an entity, is well within the picture. @param {Page} page @param {string | number[]} subject */
export async function isInView(page, subject, world = "overworld") {
  await redrawn(page);
  return page.evaluate(([subject, world]) => {
    const [{ stage, scene }, { clientWidth, clientHeight }] = [window.drawn, document.getElementById("stage")];
    const place = typeof subject === "string" ? scene.entities.get(subject) : { at: subject, world };
    const [x, y] = stage.project(place.at);
    return stage.world === place.world && x > 20 && y > 20 && x < clientWidth - 20 && y < clientHeight - 20;
  }, [subject, world]);
}

/** Clicks the row of a step in the list of expectations. @param {Page} page @param {number} step */
export async function chooseStep(page, step) {
  await page.getByRole("tab", { name: "Expectations" }).click();
  await page.locator(`#check-rows [title^="Step ${step} "]`).click();
  await redrawn(page);
}
