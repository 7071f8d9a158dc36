// Serves the app that scripts/web has built, and drives it in a Chromium that has WebGPU.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";
import { folder, launch, WEB } from "./support.js";

/** @import { RequestListener } from "node:http" */
/** @import { AddressInfo } from "node:net" */
/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions } from "playwright-core" */

const SITE = join(WEB, "dist");
/** What any server knows. */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

assert.ok(existsSync(SITE), "build the app first, with scripts/web");

/** @param {RequestListener} listener */
export async function serve(listener) {
  const server = createServer(listener);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
  server.unref();
  return `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}/`;
}

/**
 * The requests that were for anything but a file of the app.
 * @type {string[]}
 */
const strays = [];
/** The app is in a folder of its site. */
export const ADDRESS = `${await serve(({ method, url = "" }, response) => {
  const path = join(SITE, url.replace("/graphs/", "") || "index.html");
  if (method === "GET" && existsSync(path)) {
    const type = Reflect.get(TYPES, extname(path)) ?? "application/octet-stream";
    response.setHeader("Content-Type", type).end(readFileSync(path));
  } else {
    strays.push(`${method} ${url}`);
    response.writeHead(404).end();
  }
})}graphs/`;

const withWebGpu = await launch("--enable-unsafe-webgpu");
after(() => withWebGpu.close());

/**
 * A tab with the app, which fails the test if it has an uncaught error or asks for anything but the app's files.
 * @param {TestContext} test
 * @param {BrowserContextOptions} options
 */
export async function openApp(test, options = {}, browser = withWebGpu) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce", ...options });
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.setDefaultTimeout(300_000);
  test.after(async () => {
    await page.close();
    assert.deepEqual([...faults, ...strays.splice(0)], []);
  });
  await page.goto(ADDRESS);

  /** Waits until nothing runs, and gives the problem that the page shows, if any. */
  const rest = async () => {
    await page.locator("#work").waitFor();
    await page.locator("#status").waitFor({ state: "hidden" });
    return (await page.locator("#problem").isVisible()) ? page.locator("#reason").innerText() : "";
  };
  const succeed = async () => assert.equal(await rest(), "");
  return {
    page,
    rest,
    succeed,
    /** Once the engine has started. */
    async worker() {
      await page.locator("#adapter", { hasText: "Running" }).waitFor();
      return page.workers().at(-1) ?? assert.fail("there is no worker");
    },
    /** Drops files of the tests' folder on the page. */
    async drop(/** @type {string[]} */ ...names) {
      const files = names.map((name) => [name, readFileSync(join(folder, name), "base64")]);
      await page.evaluate(dropFiles, files);
    },
    async choose(/** @type {string} */ menu, /** @type {string} */ label) {
      await page.getByLabel(menu, { exact: true }).and(page.locator("aside select")).selectOption({ label });
    },
    /** Saves to the tests' folder, and gives the file's name. */
    async save(/** @type {string} */ format) {
      const saves = page.getByRole("group", { name: "Save" });
      const [download] = await Promise.all([page.waitForEvent("download"), saves.getByText(format).click()]);
      await download.saveAs(join(folder, download.suggestedFilename()));
      await succeed();
      return download.suggestedFilename();
    },
  };
}

/** @param {string[][]} files */
async function dropFiles(files) {
  const dataTransfer = new DataTransfer();
  for (const [name, base64] of files) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))], name));
  }
  for (const type of ["dragover", "drop"]) {
    document.body.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
  }
  await new Promise((resolve) => setTimeout(resolve));
}

/**
 * The columns of a CSV file in the tests' folder, which has no quotes.
 * @param {string} name
 */
export function readColumns(name) {
  const lines = readFileSync(join(folder, name), "utf8").trimEnd().split("\n");
  const [names, ...rows] = lines.map((line) => line.split(","));
  return Object.fromEntries(names.map((name, index) => [name, rows.map((row) => row[index])]));
}
