// Drives the built page in headless Chromium, as a user would.

import assert from "node:assert/strict";
import { after } from "node:test";
import { launchBrowser } from "../../bindings/js/tests/support.js";
import { serve } from "../tools/server.js";

/** @import { BrowserContextOptions, Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

export { nativeHash } from "../../bindings/js/tests/support.js";

const browser = await launchBrowser();
const { server, url } = await serve(0);
after(async () => {
  await browser.close();
  server.close();
});

/** A weightless ball, which framing puts in the middle of the canvas. */
export const BALL = JSON.stringify({
  world: { gravity: [0, 0] },
  bodies: [{ shapes: [{ kind: "circle", radius: 1 }] }],
});

/**
 * Opens the page, paused. The test fails if a script on it does.
 * @param {TestContext} context
 * @param {string} scene
 * @param {BrowserContextOptions} options
 */
export async function visit(context, scene, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 600 }, ...options });
  /** @type {Error[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  context.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(`${url}?scene=${scene}&paused`);
  await page.locator("#step").getByText("0", { exact: true }).waitFor();
  return page;
}

/**
 * The text of an element, once the page has caught up.
 * @param {Page} page
 * @param {string} selector
 */
export async function read(page, selector) {
  await page.evaluate(() => new Promise(requestAnimationFrame));
  return page.textContent(selector);
}

/**
 * Takes single steps, and returns the hash.
 * @param {Page} page
 * @param {number} count
 */
export async function step(page, count) {
  await page.locator("#forward").evaluate((/** @type {HTMLElement} */ button, count) => {
    for (let index = 0; index < count; index++) button.click();
  }, count);
  return read(page, "#hash");
}

/**
 * Moves the timeline, and returns the hash.
 * @param {Page} page
 * @param {number} to
 */
export async function scrub(page, to) {
  await page.fill("#timeline", String(to));
  return read(page, "#hash");
}

/**
 * Drops a file on the page, and waits until it is opened or refused.
 * @param {Page} page
 * @param {string} name
 * @param {string} text
 */
export async function drop(page, name, text) {
  await page.evaluate(
    ({ name, text }) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    { name, text },
  );
  await page.locator("#title, #error").filter({ hasText: name }).waitFor();
}

/**
 * A picture of the canvas, clear of the controls.
 * @param {Page} page
 */
export async function picture(page) {
  await read(page, "#step");
  return (await page.screenshot({ clip: await boxOf(page, "#stage") })).toString("base64");
}

/**
 * @param {Page} page
 * @param {string} selector
 */
export async function boxOf(page, selector) {
  const box = await page.locator(selector).first().boundingBox();
  assert.ok(box, `${selector} is not shown`);
  return { ...box, middle: { x: box.x + box.width / 2, y: box.y + box.height / 2 } };
}

/**
 * The box around all that is drawn on the stage, as shares of the stage's width and height, or nothing if it is empty.
 * @param {Page} page
 */
export async function drawnBox(page) {
  return page.evaluate(
    async (png) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
      const { width, height } = image;
      const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
        new OffscreenCanvas(width, height).getContext("2d")
      );
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, width, height);
      const box = { left: 1, top: 1, right: 0, bottom: 0 };
      for (let pixel = 0; pixel < width * height; pixel++) {
        if ((data[4 * pixel + 1] ?? 0) < 50) continue;
        const [x, y] = [(pixel % width) / width, Math.floor(pixel / width) / height];
        [box.left, box.top] = [Math.min(box.left, x), Math.min(box.top, y)];
        [box.right, box.bottom] = [Math.max(box.right, x), Math.max(box.bottom, y)];
      }
      return box.left <= box.right ? box : undefined;
    },
    await picture(page),
  );
}

/**
 * One of the inspector's counts.
 * @param {Page} page
 * @param {string} name
 */
export async function count(page, name) {
  return Number((await read(page, `#counts dt:text-is("${name}") + dd`))?.replaceAll(",", ""));
}
