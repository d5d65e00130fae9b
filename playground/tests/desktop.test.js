// The page with a mouse and a keyboard.

import assert from "node:assert/strict";
import { test } from "node:test";
import { BALL, boxOf, count, drawnBox, drop, nativeHash, picture, read, scrub, step, visit } from "./page.js";

test("the hash is the native command's, going forwards and back", async (context) => {
  const page = await visit(context, "busy");
  for (const [scene, steps] of Object.entries({ busy: 100, bridge: 100, churn: 20, large_pyramid: 5 })) {
    await page.click(`#scenes [value=${scene}]`);
    assert.equal(await step(page, steps), nativeHash(scene, steps), scene);
    assert.equal(await scrub(page, steps - 3), nativeHash(scene, steps - 3), scene);
  }
  assert.match((await read(page, "#counts")) ?? "", /awake5,050/);
  assert.ok(Number(await read(page, "#total")) > 0);
});

test("a thrown body flies on, and rewinding undoes the throw and can play it again", async (context) => {
  const page = await visit(context, "arch");
  await drop(page, "ball.json", BALL);
  await step(page, 20);
  await page.mouse.move(450, 285);
  await page.mouse.down();
  await page.keyboard.press("Space");
  await page.mouse.move(650, 200);
  await step(page, 2);
  await page.mouse.up();
  const released = await step(page, 1);
  const flying = await step(page, 20);
  const end = Number(await read(page, "#step"));
  assert.equal(new Set([nativeHash(BALL, end), released, flying]).size, 3);
  assert.match((await read(page, "#proof")) ?? "", /changed/);
  assert.equal(await scrub(page, 10), nativeHash(BALL, 10));
  assert.match((await read(page, "#proof")) ?? "", /sweep2d run ball.json --steps 10/);
  assert.equal(await step(page, end - 10), flying);
  assert.equal(await scrub(page, end - 20), released);
});

test("a setting acts as it would in the scene file", async (context) => {
  const page = await visit(context, "arch");
  await drop(page, "ball.json", BALL);
  await page.fill("#gravity-y", "-5");
  assert.equal(await step(page, 30), nativeHash(BALL.replace("[0,0]", "[0,-5]"), 30));
});

test("a bad file is explained in plain text, and the old scene stays", async (context) => {
  const page = await visit(context, "arch");
  const before = await step(page, 3);
  await drop(page, "<b>bad.json", BALL.replace("radius", "raduis"));
  assert.match((await read(page, "#error")) ?? "", /<b>bad.json: .*bodies\[0\].*radius/);
  assert.equal(await read(page, "#hash"), before);
});

test("panning, zooming and each layer change the picture and not the world", async (context) => {
  const page = await visit(context, "busy");
  const [hash, pictures] = [await step(page, 60), [await picture(page)]];
  for (const layer of ["contacts", "bounds", "state", "shapes"]) {
    await page.click(`#layers [value=${layer}]`);
    pictures.push(await picture(page));
  }
  await page.mouse.move(205, 110);
  await page.mouse.down();
  await page.mouse.move(260, 130);
  await page.mouse.up();
  pictures.push(await picture(page));
  await page.mouse.wheel(0, 200);
  await read(page, "#step");
  pictures.push(await picture(page));
  assert.equal(new Set(pictures).size, pictures.length);
  assert.equal(await read(page, "#hash"), hash);
});

test("it opens on the demolition, says what it is, and links to a manual that is there", async (context) => {
  const page = await visit(context, "arch");
  await page.goto(page.url().replace(/\?.*/, ""));
  await page.locator("#title").getByText("demolition").waitFor();
  await page.click("header .explain");
  const text = (await read(page, "dialog")) ?? "";
  assert.match(text, /2D rigid-body physics engine/);
  for (const term of await page.locator("#stages dt, #counts dt").allTextContents())
    assert.match(text, new RegExp(term, "i"));

  const links = () => page.$$eval("a[href], img", (all) => all.map((/** @type {any} */ item) => item.href ?? item.src));
  const { origin } = new URL(page.url());
  const addresses = new Set(await links());
  for (const address of addresses) {
    if (new URL(address).origin !== origin) continue;
    const [path = "", anchor] = address.split("#");
    const response = await page.request.get(path);
    assert.ok(response.ok() && (!anchor || (await response.text()).includes(`id="${anchor}"`)), address);
    if (anchor || !path.includes("/manual/") || !path.endsWith(".html")) continue;
    await page.goto(path);
    for (const link of await links()) addresses.add(link);
  }
  assert.ok(addresses.size > 30);
});

test("the tools carve, slice and explode, and a rewind plays that again", async (context) => {
  const page = await visit(context, "arch");
  await drop(page, "slab.json", BALL.replace('"circle","radius":1', '"box","size":[4,4]'));
  const {
    middle: { x, y },
    height,
  } = await boxOf(page, "#stage");
  const pause = async () => (await page.keyboard.press("ArrowRight"), read(page, "#hash"));
  const hashes = [await step(page, 2)];
  await page.keyboard.press("3");
  await page.mouse.move(x + 20, y - 0.49 * height);
  await page.mouse.down();
  await page.mouse.move(x + 20, y + 0.49 * height);
  await page.mouse.up();
  hashes.push(await pause());
  assert.equal(await count(page, "bodies"), 2);

  await page.click("#tools [value=carve]");
  await page.mouse.move(x - 80, y - 0.49 * height);
  await page.mouse.down();
  await page.mouse.move(x - 80, y + 0.49 * height);
  await page.mouse.up();
  hashes.push(await pause());
  assert.equal(await count(page, "bodies"), 3);

  await page.click("#tools [value=explode]");
  await page.mouse.click(x - 80, y);
  await pause();
  hashes.push(await step(page, 5));
  const end = Number(await read(page, "#step"));
  assert.equal(new Set(hashes).size, 4);
  await scrub(page, 1);
  assert.equal(await count(page, "bodies"), 1);
  assert.equal(await scrub(page, end), hashes[3]);
});

test("the advice on undoing a change is true, and Restart keeps the settings", async (context) => {
  const page = await visit(context, "arch");
  await drop(page, "my ball's.json", BALL);
  assert.match((await read(page, "#proof")) ?? "", /sweep2d run 'my ball'\\''s.json' --steps 0/);
  await step(page, 4);
  await page.fill("#gravity-y", "-5");
  await step(page, 4);
  assert.match((await read(page, "#proof")) ?? "", /Rewind to step 3 /);
  assert.equal(await scrub(page, 3), nativeHash(BALL, 3));

  await page.click("#restart");
  assert.equal(await step(page, 10), nativeHash(BALL.replace("[0,0]", "[0,-5]"), 10));
  assert.match((await read(page, "#proof")) ?? "", /Reset the scene/);
  await page.click("#reset");
  assert.equal(await step(page, 10), nativeHash(BALL, 10));
});

test("stepping back lets go of a held body, and a frozen one is not held", async (context) => {
  const page = await visit(context, "arch");
  const { middle } = await boxOf(page, "#stage");
  const falling = JSON.stringify({ ...JSON.parse(BALL), world: {}, steps: 0 });
  for (const changesSettings of [false, true]) {
    await drop(page, `${changesSettings}.json`, falling);
    await page.mouse.move(middle.x, middle.y);
    await page.mouse.down();
    await step(page, 10);
    await page.keyboard.press("ArrowLeft");
    await page.mouse.up();
    if (changesSettings) await page.fill("#substeps", "5");
    await step(page, 90);
    assert.equal(await drawnBox(page), undefined);
    await page.keyboard.press("f");
    assert.ok(await drawnBox(page));
  }

  await drop(page, "frozen.json", BALL.replace('"shapes"', '"frozen":true,"shapes"'));
  await page.mouse.click(middle.x, middle.y);
  assert.match((await read(page, "#proof")) ?? "", /--steps 0/);
  assert.ok(await page.isHidden("#error"));
});

test("the counts are right at step 0 and after a rewind", async (context) => {
  const page = await visit(context, "large_pyramid");
  assert.equal(await count(page, "awake"), 5050);
  await page.click("#scenes [value=arch]");
  const contacts = (await step(page, 15), await count(page, "contacts"));
  await step(page, 300);
  await scrub(page, 15);
  assert.ok(contacts > 0);
  assert.equal(await count(page, "contacts"), contacts);
});

test("a wrong name is explained over the first scene, and the address says when it is paused", async (context) => {
  const page = await visit(context, "cradel");
  assert.match((await read(page, "#error")) ?? "", /did you mean "cradle"/);
  assert.match(page.url(), /\?scene=demolition&paused$/);
  await page.click("#scenes [value=arch]");
  assert.match(page.url(), /\?scene=arch&paused$/);
  await page.click("#play");
  assert.match(page.url(), /\?scene=arch$/);
});

test("the keys work while a control has the focus", async (context) => {
  const page = await visit(context, "arch");
  for (const control of ["#fit", "#scenes [value=bridge]", "#substeps", "#timeline"]) {
    await page.focus(control);
    for (const pressed of ["true", "false"]) {
      await page.keyboard.press("Space");
      assert.equal(await page.getAttribute("#play", "aria-pressed"), pressed, control);
    }
  }
  await page.focus("#sleep");
  await page.keyboard.press("R");
  await page.keyboard.press("ArrowRight");
  assert.deepEqual([await read(page, "#title"), await read(page, "#step")], ["arch", "1"]);
});
