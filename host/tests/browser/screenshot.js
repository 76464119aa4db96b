// Takes the README's picture: the report of the tour, at a moment when the house is busy.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { launch, petwright, watch, WORKSPACE } from "./support.js";

const [PET, TICK] = ["rex", 204];

const folder = mkdtempSync(join(tmpdir(), "petwright-"));
const browser = await launch();
try {
  const report = join(folder, "tour.html");
  petwright(WORKSPACE, ["run", "scenarios/tour.json", "--report", report]);
  const url = pathToFileURL(report).href;
  const { page, complaints } = await watch(browser, url);
  await page.goto(url);
  await page.waitForSelector("[data-state=ready]");
  await page.locator(".lane button", { hasText: PET }).click();
  await page.getByRole("button", { name: "Fit" }).click();
  await page.getByLabel("Time").fill(String(TICK));
  await page.getByLabel("Time").blur();
  await page.mouse.move(0, 0);

  // The stage sharpens its picture over several frames.
  let [before, picture] = [Buffer.alloc(0), await page.screenshot()];
  while (!picture.equals(before)) [before, picture] = [picture, await page.screenshot()];
  assert.deepEqual(complaints, []);
  await page.screenshot({ path: join(WORKSPACE, "docs/tour.png") });
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
