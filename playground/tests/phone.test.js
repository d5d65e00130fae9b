// The page on a phone, with fingers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { BALL, boxOf, drawnBox, drop, nativeHash, picture, read, scrub, step, visit } from "./page.js";

/** @import { Page } from "playwright-core" */

const [UPRIGHT, SIDEWAYS] = [
  { width: 390, height: 844 },
  { width: 844, height: 390 },
];
const PHONE = { viewport: UPRIGHT, hasTouch: true, isMobile: true };

/**
 * Returns a function that puts down, moves or lifts fingers, at offsets from the middle of the stage.
 * @param {Page} page
 */
async function fingersOn(page) {
  const [screen, { middle }] = [await page.context().newCDPSession(page), await boxOf(page, "#stage")];
  /** @type {(type: "touchStart" | "touchMove" | "touchEnd", ...offsets: [number, number][]) => Promise<unknown>} */
  return async (type, ...offsets) => {
    const touchPoints = offsets.map(([x, y], id) => ({ x: middle.x + x, y: middle.y + y, id }));
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    return read(page, "#step");
  };
}

/**
 * Opens the weightless ball, records 20 steps, and rewinds to step 5. Returns a check that nothing has changed since.
 * @param {Page} page
 */
async function rewoundBall(page) {
  await drop(page, "ball.json", BALL);
  await step(page, 20);
  await scrub(page, 5);
  return async () => {
    const state = [await read(page, "#step"), await page.getAttribute("#timeline", "max"), await read(page, "#hash")];
    assert.deepEqual(state, ["5", "20", nativeHash(BALL, 5)]);
    assert.equal(await page.getAttribute("#play", "aria-pressed"), "false");
    assert.match((await read(page, "#proof")) ?? "", /The same bits/);
  };
}

test("one panel is open at a time, and closes by its button or by a tap beside it that edits nothing", async (context) => {
  const page = await visit(context, "arch", PHONE);
  const isUnchanged = await rewoundBall(page);
  const shown = () => page.locator(".panel:visible").evaluateAll((panels) => panels.map(({ id }) => id));
  const { middle } = await boxOf(page, "#stage");
  for (const [id, beside] of Object.entries({ library: 330, inspector: 60 })) {
    await page.tap(`header [data-panel=${id}]`);
    assert.deepEqual(await shown(), [id]);
    await page.tap(`#${id} :text("Close")`);
    assert.deepEqual(await shown(), []);
    await page.tap(`header [data-panel=${id}]`);
    await page.touchscreen.tap(beside, middle.y);
    assert.deepEqual(await shown(), []);
  }
  const inspect = await boxOf(page, "header [data-panel=inspector]");
  await page.tap("header [data-panel=library]");
  await page.touchscreen.tap(inspect.middle.x, inspect.middle.y);
  assert.deepEqual(await shown(), []);
  await isUnchanged();
});

test("every control fits the screen and a finger, either way up", async (context) => {
  const page = await visit(context, "demolition", PHONE);
  for (const screen of [UPRIGHT, SIDEWAYS]) {
    await page.setViewportSize(screen);
    assert.ok((await boxOf(page, "#timeline")).width > 200);
    assert.ok((await boxOf(page, "#stage")).height > screen.height / 2);
    for (const panel of ["library", "inspector"]) {
      await page.tap(`header [data-panel=${panel}]`);
      const misfits = await page.locator("button:visible, input:visible").evaluateAll((controls) =>
        controls
          .filter((control) => {
            const { left, right, width, height } = control.getBoundingClientRect();
            return left < 0 || right > innerWidth || width < 43 || height < 40;
          })
          .map(({ outerHTML }) => outerHTML),
      );
      assert.deepEqual(misfits, []);
      await page.keyboard.press("Escape");
    }
  }
});

test("a tap or a pinch on a body edits nothing, even if one finger lands and moves first", async (context) => {
  const page = await visit(context, "arch", PHONE);
  const isUnchanged = await rewoundBall(page);
  const fingers = await fingersOn(page);
  await fingers("touchStart", [0, 0]);
  await fingers("touchEnd");
  await isUnchanged();
  for (const [tool, lead] of /** @type {const} */ ([
    ["drag", 0],
    ["drag", 30],
    ["carve", 30],
    ["slice", 30],
    ["explode", 0],
  ])) {
    await page.tap(`#tools [value=${tool}]`);
    const before = await picture(page);
    await fingers("touchStart", [-50, 0]);
    await fingers("touchMove", [-50 - lead, 0]);
    await fingers("touchStart", [-50 - lead, 0], [50, 0]);
    await fingers("touchMove", [-45, 0], [40, 0]);
    await fingers("touchEnd");
    await isUnchanged();
    assert.notEqual(await picture(page), before, tool);
    await page.tap("#fit");
  }
});

test("a finger drags a body, and a tap sets off a blast", async (context) => {
  const page = await visit(context, "arch", PHONE);
  const fingers = await fingersOn(page);
  for (const tool of ["drag", "explode"]) {
    await drop(page, `${tool}.json`, BALL);
    await page.tap(`#tools [value=${tool}]`);
    await fingers("touchStart", [150, 0]);
    if (tool === "drag") await fingers("touchMove", [150, -100]);
    if (tool === "drag") await step(page, 3);
    await fingers("touchEnd");
    const hash = await step(page, 5);
    assert.notEqual(hash, nativeHash(BALL, Number(await read(page, "#step"))), tool);
  }
});

test("the manual's ball.json opens large and in the middle, and stays so when the phone is turned", async (context) => {
  const page = await visit(context, "arch", PHONE);
  const manual = readFileSync(new URL("../../docs/scene-files.md", import.meta.url), "utf8");
  await drop(page, "ball.json", manual.match(/```json\n(.*?)```/s)?.[1] ?? "");
  for (const screen of [UPRIGHT, SIDEWAYS, UPRIGHT]) {
    await page.setViewportSize(screen);
    const box = await drawnBox(page);
    assert.ok(box && box.right - box.left > 0.65 && box.left > 0 && box.right < 0.99, JSON.stringify(box));
    assert.ok(
      Math.abs(box.left + box.right - 1) < 0.25 && Math.abs(box.top + box.bottom - 1) < 0.25,
      JSON.stringify(box),
    );
  }
});
