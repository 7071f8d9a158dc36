// The mouse, fingers, keys and buttons.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { addressOf, DARK, draw, open, PHONE, PINK, TEAMS } from "./support.js";

const teams = addressOf(draw("teams", TEAMS, "--undirected", "--color", "team"));

/**
 * @param {{x: number, y: number}} point
 * @param {{x: number, y: number}} wanted
 */
function assertNear(point, wanted) {
  assert.ok(Math.hypot(point.x - wanted.x, point.y - wanted.y) < 1.5, JSON.stringify([point, wanted]));
}

test("the mouse drags, zooms about the pointer and selects", async (t) => {
  const { page, locate, state, hover, click } = await open(t, teams);
  const start = await locate("cy");
  await hover("cy");
  await page.mouse.down();
  await page.mouse.move(start.x + 50, start.y - 30, { steps: 20 });
  await page.mouse.up();
  const dragged = await locate("cy");
  assertNear(dragged, { x: start.x + 50, y: start.y - 30 });
  assert.deepEqual((await state()).selection, []);

  await page.mouse.wheel(0, -100);
  await page.waitForURL(/zoom=1\.2/);
  assertNear(await locate("cy"), dragged);

  await click("cy");
  await page.keyboard.down("Shift");
  await click("bob");
  await page.keyboard.up("Shift");
  assert.deepEqual((await state()).selection, ["cy", "bob"]);
  await page.locator(".card").getByRole("button", { name: "ann" }).click();
  assert.deepEqual((await state()).selection, ["ann"]);
  await page.mouse.click(300, 20);
  assert.ok(await page.locator(".card").isHidden());
});

test("a drag with Shift adds the nodes within it, and many are shown as a count", async (t) => {
  const grid = Array.from({ length: 100 }, (_, at) => [`n${at}`, at % 10, Math.floor(at / 10)]);
  const edges = grid.slice(1).map(([id], at) => [`n${at}`, id]);
  const graph = { nodes: [["id", "x", "y"], ...grid], edges: [["source", "target"], ...edges] };
  const { page, locate, state, click, colorAt } = await open(t, addressOf(draw("grid", graph)));
  const [first, diagonal] = [await locate("n0"), await locate("n11")];
  /** Its corners are columns and rows of the grid. */
  const lasso = async (/** @type {number[][]} */ ...corners) => {
    await page.keyboard.down("Shift");
    for (const [at, [column, row]] of corners.entries()) {
      await page.mouse.move(first.x + column * (diagonal.x - first.x), first.y + row * (diagonal.y - first.y));
      if (at === 0) await page.mouse.down();
    }
    assert.ok(await page.locator(".lasso").isVisible());
    await page.mouse.up();
    await page.keyboard.up("Shift");
    assert.ok(await page.locator(".lasso").isHidden());
    return (await state()).selection;
  };
  await click("n55");
  assert.deepEqual((await lasso([0.5, 0.5], [3, 0.5], [0.5, 3])).sort(), ["n11", "n12", "n21", "n55"]);
  assertNear(await locate("n0"), first);
  assert.equal((await lasso([0.5, 0.5], [6.5, 0.5], [6.5, 4.5], [0.5, 4.5])).length, 25);
  assert.equal(await page.getByRole("heading", { level: 2 }).textContent(), "25 nodes selected");
  assert.equal(await colorAt("n33", { layer: 1 }), await colorAt("n33"));
  assert.equal(await colorAt("n83", { layer: 1 }), 0);
});

test("fingers pinch and tap on a phone, where every control is on the screen", async (t) => {
  const { page, locate, state, neighbours } = await open(t, teams, PHONE);
  const [ann, cy] = [await locate("ann"), await locate("cy")];
  await page.touchscreen.tap(cy.x, cy.y + 15);
  assert.deepEqual((await neighbours()).sort(), ["ann", "bob", "dee"]);
  for (const panel of await page.locator(".search, .tools, .legend, .card").all()) {
    const box = (await panel.boundingBox()) ?? assert.fail();
    assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= 390 && box.y + box.height <= 760);
  }

  const session = await page.context().newCDPSession(page);
  const spread = { x: 2 * cy.x - ann.x, y: 2 * cy.y - ann.y };
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [ann, cy] });
  await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [ann, spread] });
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await page.waitForURL(/zoom=/);
  assertNear(await locate("ann"), ann);
  assertNear(await locate("cy"), spread);
  assert.deepEqual((await state()).selection, ["cy"]);
});

test("the keyboard alone moves, searches, walks to a neighbour and hides a group", async (t) => {
  const { page, locate, state } = await open(t, teams);
  const press = async (/** @type {string} */ keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  const start = await locate("cy");
  await press("ArrowRight ArrowUp");
  assertNear(await locate("cy"), { x: start.x - 80, y: start.y + 80 });
  await press("+ + + -");
  assert.equal((await state()).zoom.toFixed(6), "2.000000");
  await press("0 ArrowLeft Enter");
  assert.deepEqual((await state()).selection, ["cy"]);

  await press("Escape / e");
  assert.deepEqual(await page.getByRole("listbox").getByRole("option").allTextContents(), ["Éve", "dee"]);
  await press("ArrowDown Enter Tab Tab Enter");
  assert.deepEqual((await state()).selection, ["cy"]);
  await press("Escape Tab Tab Tab Tab Space");
  assert.deepEqual([(await state()).selection, (await state()).hidden], [[], [0]]);
});

test("search also finds other text, and shows the group of what it finds", async (t) => {
  const { page, state } = await open(t, `${teams}#hide=1`);
  const box = page.getByRole("combobox", { name: "Search" });
  await box.fill("nobody");
  assert.equal(await page.getByRole("search").getByRole("status").textContent(), "0 matches");
  await box.fill("south");
  await page.getByRole("listbox").getByRole("option", { name: "fay" }).click();
  assert.deepEqual([(await state()).selection, (await state()).hidden], [["fay"], []]);
});

test("the legend isolates a group, and its menus change colours and sizes", async (t) => {
  const { page, colorAt, inkAt } = await open(t, teams);
  await page.getByRole("button", { name: "south" }).click({ modifiers: ["Shift"] });
  assert.deepEqual([await colorAt("ann"), await colorAt("fay")], [DARK, PINK]);
  assert.equal(await colorAt("dee", { towards: "fay" }), DARK);

  await page.getByLabel("Colour").selectOption("age");
  assert.equal(await colorAt("dee"), 0x474a52);
  assert.deepEqual(await page.locator(".ticks span").allTextContents(), ["20", "42", "90"]);
  await page.getByLabel("Edges", { exact: true }).uncheck();
  assert.equal(await colorAt("ann", { towards: "bob" }), DARK);
  assert.ok((await inkAt("Éve")) < (await inkAt("dee")));
  await page.getByLabel("Size").selectOption("age");
  assert.ok((await inkAt("Éve")) > 1.5 * (await inkAt("dee")));
});

test("a link restores everything, and a wrong one nothing", async (t) => {
  const { page, map, state, locate } = await open(t, teams, { permissions: ["clipboard-read", "clipboard-write"] });
  const change = { x: 700.25, y: 400.5, zoom: 30, color: "age", size: "age", hidden: [0], labels: false };
  await map.evaluate((map, change) => map.set({ ...change, selection: ["Éve", "cy"] }), change);
  await page.getByRole("button", { name: "Switch the theme" }).click();
  await page.getByRole("button", { name: "Copy a link" }).click();
  await page.getByText("is copied").waitFor();
  const again = await open(t, await page.evaluate(() => navigator.clipboard.readText()));
  assert.deepEqual(await again.state(), await state());
  assertNear(await again.locate("cy"), await locate("cy"));
  assert.equal(await again.colorAt("dee"), 0);

  await page.evaluate(() => location.assign("#x=NaN&zoom=-1&color=none&size=team&theme=red&hide=z&node=nobody&%"));
  await page.locator(".card").waitFor({ state: "hidden" });
  assert.deepEqual(await state(), await map.evaluate((map) => map.start));
});

test("the saved PNG has the page's name and twice its pixels", async (t) => {
  const { page, locate } = await open(t, teams);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("PNG", { exact: true }).click()]);
  assert.equal(download.suggestedFilename(), "teams.png");
  const read = async (/** @type {{bytes: number[], x: number, y: number}} */ { bytes, x, y }) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(bytes)]));
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context?.drawImage(image, -2.048 * x, -2.048 * y);
    return [image.width, ...(context?.getImageData(0, 0, 1, 1).data ?? [])];
  };
  const saved = await page.evaluate(read, {
    bytes: [...readFileSync(await download.path())],
    ...(await locate("fay")),
  });
  assert.deepEqual(saved, [2048, 0xff, 0x5c, 0x8a, 0xff]);
});
