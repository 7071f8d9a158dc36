// The map in other pages, and in browsers that lack something.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { addressOf, BLUE, browser, bytesOf, draw, folder, launch, open, TEAMS, visit, WEB } from "./support.js";

/** @import { Page } from "playwright-core" */

const teams = addressOf(draw("teams", TEAMS, "--color", "team"));
const text = readFileSync(join(folder, "teams.html"), "utf8");

/**
 * @param {Page} page
 * @param {RegExp} reason
 */
async function assertStill(page, reason) {
  await page.getByRole("status").filter({ hasText: reason }).waitFor();
  const picture = page.getByRole("img");
  assert.ok(await picture.evaluate((/** @type {HTMLImageElement} */ image) => image.naturalWidth > 0));
  assert.ok(((await picture.boundingBox())?.height ?? 0) > 600);
  assert.equal(await page.locator("canvas").count(), 0);
}

test("without WebGL2 the page shows the picture and says why", async (t) => {
  const without = await launch("--disable-webgl2");
  try {
    await assertStill(await visit(t, teams, {}, without), /no WebGL2/);
  } finally {
    await without.close();
  }
});

test("so it does without JavaScript, and when the file is cut short", async (t) => {
  await assertStill(await visit(t, teams, { javaScriptEnabled: false }), /JavaScript/);
  writeFileSync(join(folder, "cut.html"), text.slice(0, text.lastIndexOf("</script>") - 40));
  await assertStill(await visit(t, addressOf("cut")), /cut short/);
});

test("a font that was given travels in the page", async (t) => {
  const font = execFileSync("fc-match", ["--format=%{file}", "DejaVu Sans Mono"], { encoding: "utf8" });
  const { page } = await open(t, addressOf(draw("font", TEAMS, "--font", font)));
  const [face] = await page.evaluate(() => [...document.fonts].map(({ family, status }) => ({ family, status })));
  assert.equal(face.status, "loaded");
  assert.ok((await page.locator(".map").evaluate((map) => getComputedStyle(map).fontFamily)).startsWith(face.family));
});

test("the map comes back after the GPU is lost", async (t) => {
  const { page, colorAt } = await open(t, teams);
  const lose = async (/** @type {HTMLCanvasElement} */ canvas) => {
    const control = canvas.getContext("webgl2")?.getExtension("WEBGL_lose_context");
    const event = (/** @type {string} */ name) =>
      new Promise((resolve) => canvas.addEventListener(name, () => setTimeout(resolve)));
    await Promise.all([event("webglcontextlost"), control?.loseContext()]);
    await Promise.all([event("webglcontextrestored"), control?.restoreContext()]);
  };
  await page.locator("canvas").first().evaluate(lose);
  assert.equal(await colorAt("ann"), BLUE);
});

test("the page works in a sandboxed frame", async (t) => {
  const page = await visit(t, "about:blank");
  await page.setContent('<iframe sandbox="allow-scripts" width="900" height="600"></iframe>');
  await page.locator("iframe").evaluate((frame, text) => frame.setAttribute("srcdoc", text), text);
  const frame = page.frameLocator("iframe");
  await frame.getByRole("combobox", { name: "Search" }).fill("fay");
  await page.keyboard.press("Enter");
  await frame.getByRole("button", { name: "Copy a link" }).click();
  assert.equal(await frame.getByRole("heading", { level: 2 }).textContent(), "fay");
});

test("the modules mount two maps in one page, which report their selections", async (t) => {
  const page = await browser.newPage({ viewport: { width: 1000, height: 900 } });
  t.after(() => page.close());
  // Playwright answers these requests itself.
  await page.route("**", (route) => {
    const { pathname } = new URL(route.request().url());
    const body = `<style>* { color: red !important }</style>${'<div style="height: 400px; margin: 30px"></div>'.repeat(2)}`;
    return route.fulfill(pathname === "/" ? { body, contentType: "text/html" } : { path: join(WEB, pathname) });
  });
  await page.goto("http://localhost/");
  const mountBoth = async (/** @type {{module: string, bytes: number[]}} */ { module, bytes }) => {
    const { mount } = /** @type {typeof import("../map/mount.js")} */ (await import(module));
    /** @type {string[]} */
    const heard = [];
    const maps = [...document.querySelectorAll("div")].map((parent, index) =>
      mount(parent, Uint8Array.from(bytes), { onSelect: (ids) => heard.push(`${index}: ${ids}`) }),
    );
    const refusal = await mount(document.body, new Uint8Array(9)).catch((error) => error.message);
    return { maps: await Promise.all(maps), heard, refusal };
  };
  const host = await page.evaluateHandle(mountBoth, { module: "/map/mount.js", bytes: [...bytesOf("teams", "data")] });
  const position = (await host.evaluate(({ maps }) => maps[1].locate("dee"))) ?? assert.fail();
  await page.getByRole("application").last().click({ position });
  await host.evaluate(({ maps }) => maps[0].set({ selection: ["ann", "nobody", "cy"] }));
  await page.keyboard.press("Escape");
  assert.deepEqual(await host.evaluate(({ heard }) => heard), ["1: dee", "0: ann,cy", "1: "]);
  assert.equal(await host.evaluate(({ refusal }) => refusal), "the map's data is damaged");
  assert.equal(page.url(), "http://localhost/");

  await host.evaluate(({ maps }) => maps[0].remove());
  assert.equal(await page.getByRole("application").count(), 1);
});
