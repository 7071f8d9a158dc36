// Writes pages with the program, and opens them in Chromium. `CHROMIUM` and `SPRINGFIELD` name other programs.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions } from "playwright-core" */
/** @import { LiveMap } from "../map/mount.js" */
/** @typedef {(string | number)[][]} Rows */

export const WEB = fileURLToPath(new URL("..", import.meta.url));
const TARGET = resolve(WEB, "..", process.env.CARGO_TARGET_DIR ?? "target");
const PROGRAM = process.env.SPRINGFIELD ?? join(TARGET, "debug/springfield");
export const PHONE = { viewport: { width: 390, height: 760 }, deviceScaleFactor: 2, hasTouch: true, isMobile: true };
/** The colours of the first two groups in the dark theme, and its background. */
export const [BLUE, PINK, DARK] = [0x38b6ff, 0xff5c8a, 0x0a0c14];

const REACH = 50;

export const folder = mkdtempSync(join(tmpdir(), "springfield-page-"));
export const browser = await launch();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {string[]} flags */
export function launch(...flags) {
  const name = process.env.CHROMIUM ?? "chromium";
  const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', name], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic", ...flags] });
}

/**
 * @param {string} name
 * @param {Rows} rows
 */
export function writeTable(name, rows) {
  const quoted = (/** @type {string | number} */ cell) =>
    /[",\n]/.test(String(cell)) ? `"${String(cell).replaceAll('"', '""')}"` : cell;
  writeFileSync(join(folder, name), rows.map((row) => `${row.map(quoted)}\n`).join(""));
}

/** @param {string[]} words */
export function run(...words) {
  return execFileSync(PROGRAM, words, { cwd: folder, stdio: "pipe", encoding: "utf8" });
}

/**
 * Writes NAME.html, at the positions that the nodes have.
 * @param {string} name
 * @param {{nodes: Rows, edges: Rows}} graph
 * @param {string[]} flags
 */
export function draw(name, { nodes, edges }, ...flags) {
  writeTable("nodes.csv", nodes);
  writeTable("edges.csv", edges);
  run("convert", "edges.csv", "--nodes", "nodes.csv", "-o", `${name}.html`, ...flags);
  return name;
}

/** @param {string} name */
export function addressOf(name) {
  return pathToFileURL(join(folder, `${name}.html`)).href;
}

/**
 * The bytes in one of a page's elements.
 * @param {string} name
 * @param {"code" | "data"} id
 */
export function bytesOf(name, id) {
  const text = readFileSync(join(folder, `${name}.html`), "utf8");
  return Buffer.from(text.split(`id="${id}">`)[1].split("<")[0], "base64");
}

/**
 * A tab, which fails the test if it reports an error, opens a dialog or asks for anything but `address`.
 * @param {TestContext} test
 * @param {string} address
 * @param {BrowserContextOptions} options
 */
export async function visit(test, address, options = {}, inBrowser = browser) {
  const page = await inBrowser.newPage({ viewport: { width: 1000, height: 700 }, ...options });
  /** @type {string[]} */
  const faults = [];
  page.on("request", (request) => address.startsWith(request.url()) || faults.push(request.url()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.setDefaultTimeout(120_000);
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(address);
  return page;
}

/**
 * @param {TestContext} test
 * @param {string} address
 * @param {BrowserContextOptions} options
 */
export async function open(test, address, options = {}) {
  const page = await visit(test, address, options);
  const map = await page.evaluateHandle(() => /** @type {Promise<LiveMap>} */ (Reflect.get(window, "springfield")));
  const drawn = () => map.evaluate((map) => map.drawn());
  const locate = async (/** @type {string} */ id) =>
    (await map.evaluate((map, id) => map.locate(id), id)) ?? assert.fail(`there is no node ${id}`);
  /** The colours above and below a node, or a place on the way from it to another. Layer 1 lies over the map. */
  const columnAt = async (/** @type {string} */ id, { towards = id, share = 0.5, layer = 0 } = {}) => {
    await drawn();
    const [a, b] = [await locate(id), await locate(towards)];
    const place = [a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, REACH];
    return page.locator("canvas").nth(layer).evaluate(readColumn, place);
  };
  return {
    page,
    map,
    drawn,
    locate,
    state: () => map.evaluate((map) => map.state()),
    async hover(/** @type {string} */ id) {
      const { x, y } = await locate(id);
      await page.mouse.move(x, y);
    },
    async click(/** @type {string} */ id) {
      const { x, y } = await locate(id);
      await page.mouse.click(x, y);
    },
    colorAt: async (/** @type {string} */ id, where = {}) => (await columnAt(id, where))[REACH],
    /** How many pixels of the dark map are painted in the column through a place. */
    inkAt: async (/** @type {string} */ id, where = {}) =>
      (await columnAt(id, where)).filter((it) => it !== DARK).length,
    async labels() {
      await drawn();
      const text = (await page.locator("canvas[role=img]").getAttribute("aria-label")) ?? "";
      return text.replace("Labels: ", "").split(", ").filter(Boolean);
    },
    /** The names in one of the card's lists. */
    neighbours: (heading = /neighbour/) => page.getByRole("group", { name: heading }).locator("bdi").allTextContents(),
  };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number[]} place
 */
function readColumn(canvas, [x, y, reach]) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 2 * reach).getContext("2d"));
  context.drawImage(canvas, -Math.floor(x), reach - Math.floor(y));
  const pixels = new DataView(context.getImageData(0, 0, 1, 2 * reach).data.buffer);
  return Array.from({ length: 2 * reach }, (_, row) => pixels.getUint32(4 * row) >>> 8);
}

/** @param {number} seed */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const more = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((more ^ (more >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** Two triangles and a bridge. */
export const TEAMS = {
  nodes: [
    ["id", "x", "y", "team", "age"],
    ["ann", 0, 0, "north", 20],
    ["bob", 0, 4, "north", 30],
    ["cy", 3, 2, "north", 40],
    ["dee", 7, 2, "north", ""],
    ["Éve", 10, 0, "south", 90],
    ["fay", 10, 4, "south", 25],
  ],
  edges: "source,target ann,bob bob,cy cy,ann cy,dee dee,Éve Éve,fay fay,dee".split(" ").map((row) => row.split(",")),
};
