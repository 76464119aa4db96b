// What the browser tests share: the binary, a scratch folder, and pages that must stay quiet and offline.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("node:test").TestContext} TestContext */
/** @typedef {import("playwright-core").Browser} Browser */
/** @typedef {import("playwright-core").Page} Page */

export const WORKSPACE = fileURLToPath(new URL("../../..", import.meta.url));
export const PETWRIGHT = resolve(process.env.PETWRIGHT ?? join(WORKSPACE, "target/debug/petwright"));

/** The file of a guest that `.ci/browser` has built. @param {"clerk" | "talents" | "yarn"} name */
export function guest(name) {
  const file = resolve(process.env.PETWRIGHT_TEST_GUESTS ?? join(WORKSPACE, "target/browser-guests"), `${name}.wasm`);
  assert.ok(existsSync(file), `there is no ${file}: .ci/browser builds it`);
  return file;
}

const LAPTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 780 };

/** How long to wait for any one thing. It is a limit for a busy machine, and never a measurement. */
const PATIENCE_MS = 90_000;

/** Starts the Chromium that `$CHROMIUM` names, or else the one on the path. The caller closes it. */
export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  const executablePath = process.env.CHROMIUM ?? onPath;
  assert.ok(executablePath, "there is no chromium on the path, and $CHROMIUM isn't set");
  return chromium.launch({ executablePath, timeout: PATIENCE_MS });
}

/**
 * Opens a page at a laptop's size by default, with storage of its own, until the test ends. The test fails if the
 * page logs an error, throws, shows an alert, or asks for anything that isn't from its own server.
 * @param {TestContext} test
 * @param {Browser} browser
 * @param {string} url
 * @param {{ tolerate?: RegExp, viewport?: typeof PHONE }} [options] `tolerate` matches the console errors that the
 * test causes on purpose.
 * @returns {Promise<Page>}
 */
export async function open(test, browser, url, { tolerate, viewport } = {}) {
  const { page, complaints } = await watch(browser, url, viewport);
  test.after(async () => {
    await page.context().close();
    assert.deepEqual(complaints.filter((complaint) => !tolerate?.test(complaint)), []);
  });
  await page.goto(url);
  return page;
}

/**
 * A blank page that is to show `url`, and a list that grows with all it does wrong.
 * @param {Browser} browser
 * @param {string} url
 */
export async function watch(browser, url, viewport = LAPTOP) {
  const context = await browser.newContext({ viewport });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const home = new URL(url);
  /** @type {string[]} */
  const complaints = [];

  /** @param {string} address */
  const isOwn = (address) => {
    const { protocol, host, pathname } = new URL(address);
    if (protocol === "data:" || protocol === "blob:") return true;
    return home.protocol === "file:" ? protocol === "file:" && pathname === home.pathname : host === home.host;
  };
  page.on("console", (message) => message.type() === "error" && complaints.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => complaints.push(`thrown: ${error.stack}`));
  page.on("request", (request) => isOwn(request.url()) || complaints.push(`request: ${request.url()}`));
  page.on("websocket", (socket) => isOwn(socket.url()) || complaints.push(`socket: ${socket.url()}`));
  page.on("dialog", (dialog) => {
    complaints.push(`${dialog.type()}: ${dialog.message()}`);
    return dialog.dismiss();
  });
  return { page, complaints };
}

/**
 * A folder that holds these JSON files, and lasts until the test ends.
 * @param {TestContext} test
 * @param {Record<string, unknown>} [files]
 */
export function folderOf(test, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "petwright-"));
  test.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), JSON.stringify(content));
  return folder;
}

/**
 * Runs the binary to its end, which must be with this exit status.
 * @param {string} folder
 * @param {string[]} args
 */
export function petwright(folder, args, status = 0) {
  const ran = spawnSync(PETWRIGHT, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
  assert.equal(ran.status, status, `${ran.error ?? ""}${ran.stdout}${ran.stderr}`);
  return ran;
}

/**
 * Waits until an element has this text in it.
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export function shows(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

/**
 * Waits until some pixel of a canvas is this colour, but for the rounding at a line's soft edge.
 * @param {Page} page
 * @param {string} selector
 * @param {number} colour As 0xRRGGBB.
 */
export function paints(page, selector, colour) {
  const hasColour = ([selector, colour]) => {
    const canvas = document.querySelector(selector);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const channels = [colour >> 16, (colour >> 8) & 255, colour & 255];
    return data.some((_, at) => at % 4 === 0 && channels.every((level, n) => Math.abs(data[at + n] - level) <= 2));
  };
  return page.waitForFunction(hasColour, [selector, colour]);
}
