// The live map in a real JupyterLab. `SCREENSHOTS` names a folder for pictures of it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { environment, openNotebook, writeNotebook } from "./jupyter.js";
import { folder } from "./support.js";

/** @import { Locator, Page } from "playwright-core" */

const CLUB = `import ipywidgets, networkx as nx, springfield_graph as sf
club = nx.relabel_nodes(nx.karate_club_graph(), {0: ("mr", "hi"), 1: "2", 3: "dad"})
places = nx.spring_layout(club, seed=1)
def open_maps(): return sum(type(it).__name__ == "MapWidget" for it in ipywidgets.widgets.widget._instances.values())`;
const DRAW = 'drawing = sf.draw(club, places, color="club", title="A karate club")\ndrawing';

/** @param {Locator} cell */
async function mapIn(cell) {
  await cell.locator('.springfield-map[aria-busy="false"]').waitFor();
  return cell.getByRole("application");
}

/**
 * @param {() => Promise<unknown>} read
 * @param {unknown} wanted
 */
async function becomes(read, wanted) {
  for (let tries = 0; tries < 150 && (await read()) !== wanted; tries++) await new Promise((go) => setTimeout(go, 200));
  assert.equal(await read(), wanted);
}

/**
 * @param {Page} page
 * @param {string} name
 */
async function photograph(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

test("a drawing is a live map whose selection Python reads and sets", async (t) => {
  const cells = [CLUB, DRAW, "ran = True", "\n".repeat(60)];
  const { page, lab, cell, run, show, python, saved } = await openNotebook(t, "club", cells);
  await run(0);
  await run(1);
  const stage = await mapIn(cell(1));
  const box = async () => (await stage.boundingBox()) ?? assert.fail();
  const selection = () => python("drawing.selection");
  const search = cell(1).getByRole("combobox", { name: "Search" });
  await photograph(page, "notebook");

  await t.test("it is as wide as its cell", async () => {
    const output = (await cell(1).locator(".jp-OutputArea-output").last().boundingBox()) ?? assert.fail();
    assert.ok(Math.abs((await box()).width - output.width) < 12 && (await box()).height === 520);
  });

  await t.test("the wheel scrolls the notebook until the map is clicked", async () => {
    const top = (await box()).y;
    await stage.hover();
    await page.mouse.wheel(0, 40);
    await becomes(async () => Math.round(top - (await box()).y), 40);
    const labels = () => cell(1).locator("canvas[role=img]").getAttribute("aria-label");
    await stage.click({ position: { x: 300, y: 8 } });
    const [before, clicked] = [await labels(), (await box()).y];
    await page.mouse.wheel(0, -900);
    await becomes(async () => (await labels()) !== before, true);
    assert.equal((await box()).y, clicked);
    await page.keyboard.press("0");
  });

  await t.test("typing is no command, and ids come back as they were given", async () => {
    await search.click();
    await page.keyboard.type("dad");
    await page.keyboard.press("Enter");
    await becomes(selection, "['dad']");
    await search.fill("mr");
    await page.keyboard.press("Enter");
    await becomes(selection, "[('mr', 'hi')]");
    await stage.focus();
    for (const key of ["d", "d", "a", "m", "ArrowDown", "0", "0"]) await page.keyboard.press(key);
    assert.deepEqual(await lab.evaluate(({ notebook }) => [notebook.widgets.length, notebook.activeCellIndex]), [4, 1]);
    assert.equal(await page.getByRole("dialog").count(), 0);
  });

  await t.test("Python sets the selection, and a lasso adds to it", async () => {
    await python("0", 'drawing.selection = ["2", 2, 33]');
    await becomes(() => cell(1).getByRole("heading", { level: 2 }).textContent(), "33");
    assert.equal(await selection(), "['2', 2, 33]");
    await photograph(page, "selection");
    await python("0", "drawing.selection = []");
    await cell(1).locator(".card").waitFor({ state: "hidden" });
    const { x, y, width, height } = await box();
    await page.keyboard.down("Shift");
    await page.mouse.move(x + 4, y + 4);
    await page.mouse.down();
    await page.mouse.move(x + width - 4, y + 4);
    await page.mouse.move(x + width - 4, y + height - 4);
    await page.mouse.move(x + 4, y + height - 4);
    await page.mouse.up();
    await page.keyboard.up("Shift");
    await becomes(() => python("set(drawing.selection) == set(club)"), "True");
    assert.equal(await lab.evaluate(({ notebook }) => notebook.selectedCells.length), 1);
  });

  await t.test("Shift+Enter runs the cell again, which closes its old map", async () => {
    await show(1);
    await stage.focus();
    await page.keyboard.press("Shift+Enter");
    await becomes(selection, "[]");
    await show(1);
    await mapIn(cell(1));
    assert.deepEqual([await page.locator(".springfield-map").count(), await python("open_maps()")], [1, "1"]);
  });

  await t.test("the saved notebook has a picture, and not the map's data", async () => {
    const [output] = (await saved()).cells[1].outputs.slice(-1);
    assert.deepEqual(Object.keys(output.data).sort(), [
      "application/vnd.jupyter.widget-view+json",
      "image/png",
      "text/plain",
    ]);
  });
});

test("a notebook holds more maps than a browser has contexts for", async (t) => {
  const many = `drawings = [sf.draw(club, places, title=f"Map {at}", width=300) for at in range(18)]
for drawing in drawings: display(drawing.widget(height=400))`;
  const { page, cell, run, python } = await openNotebook(t, "many", [CLUB, many, "sf.layout(club, iterations=0)"]);
  await run(0);
  await run(1);
  const stills = cell(1).getByRole("img", { name: "still picture" });
  await stills.nth(17).waitFor({ state: "attached" });
  const visit = async (/** @type {number} */ at) => {
    await stills.nth(at).evaluate((still) => still.scrollIntoView({ block: "center" }));
    const map = page.locator(".springfield-map", {
      has: page.getByRole("heading", { name: `Map ${at}`, exact: true }),
    });
    await map.and(page.locator('[aria-busy="false"]')).waitFor();
    return map;
  };
  await (await visit(0)).getByRole("button", { name: "Switch the theme" }).click();
  await photograph(page, "several");
  for (let at = 1; at < 18; at++) await visit(at);
  assert.ok((await page.locator(".springfield-map").count()) <= 8);
  await python("0", "drawings[0].selection = 'dad'");
  const first = await visit(0);
  assert.equal(await first.getByRole("heading", { level: 2 }).textContent(), "dad");
  assert.equal(await first.getByRole("button", { name: "Switch the theme" }).textContent(), "Dark");
  assert.equal(await python("sum(len(it.selection) for it in drawings)"), "1");

  await run(2);
  await mapIn(cell(2));
});

test("nbconvert shows the picture", () => {
  writeNotebook("converted", [CLUB, DRAW]);
  const convert = (/** @type {string[]} */ ...words) =>
    execFileSync("jupyter-nbconvert", words, { cwd: folder, env: environment, stdio: "pipe" });
  convert("converted.ipynb", "--execute", "--ExecutePreprocessor.store_widget_state=False", "--to", "html");
  assert.match(readFileSync(join(folder, "converted.html"), "utf8"), /<img [^>]*src="data:image\/png;base64,/);
});
