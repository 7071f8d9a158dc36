// Has Chromium compile the WGSL that `scripts/check_kernels` has left in `$TRANSLATIONS/kernels`.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { addressOf, folder, launch } from "./support.js";

/** @typedef {{ name: string, code: string }} Shader */

const KERNELS = join(process.env.TRANSLATIONS ?? assert.fail("scripts/check_kernels runs this"), "kernels");

const browser = await launch("--enable-unsafe-webgpu");
after(() => browser.close());
const page = await browser.newPage();
// WebGPU needs a secure context, which a blank tab is not.
writeFileSync(join(folder, "empty.html"), "");
await page.goto(addressOf("empty"));

/** @type {Shader[]} */
const shaders = readdirSync(KERNELS)
  .filter((name) => name.endsWith(".wgsl"))
  .map((name) => ({ name: join(KERNELS, name), code: readFileSync(join(KERNELS, name), "utf8") }));

/**
 * Runs in the page. It gives a report for each shader that is refused.
 * @param {{ shaders: Shader[], pipelines?: boolean }} work
 */
async function compile({ shaders, pipelines }) {
  const adapter = await navigator.gpu.requestAdapter();
  if (!adapter) throw new Error("this Chromium has no WebGPU adapter");
  // The other limits are WebGPU's least. Some tiles were chosen for a device with more workgroup memory.
  const requiredLimits = { maxComputeWorkgroupStorageSize: adapter.limits.maxComputeWorkgroupStorageSize };
  const device = await adapter.requestDevice({ requiredLimits });
  device.pushErrorScope("validation");
  const reports = [];
  for (const { name, code } of shaders) {
    const module = device.createShaderModule({ code });
    const { messages } = await module.getCompilationInfo();
    if (messages.some(({ type }) => type === "error")) {
      const lines = code.split("\n");
      const causes = messages.filter(({ type }) => type !== "warning");
      reports.push(causes.map((it) => `${name}:${it.lineNum}: ${it.message}\n${lines[it.lineNum - 1]}`).join("\n"));
    } else if (pipelines) {
      const made = device.createComputePipelineAsync({ layout: "auto", compute: { module } });
      await made.catch((error) => reports.push(`${name}: ${error.message}`));
    }
  }
  return reports;
}

test("a barrier after a branch on writable storage is refused", async () => {
  const kernel = (/** @type {string} */ space) => ({
    name: space,
    code: `@group(0) @binding(0) var<${space}> done: u32;
      @compute @workgroup_size(64) fn main() { if done > 0u { return; } workgroupBarrier(); }`,
  });
  const reports = await page.evaluate(compile, { shaders: [kernel("uniform"), kernel("storage, read_write")] });
  assert.equal(reports.length, 1);
  assert.match(reports[0], /^storage, read_write:2: .*uniform control flow/);
});

test(`all ${shaders.length} texts of the kernels are valid WGSL`, async () => {
  assert.ok(shaders.length > 0);
  const silenced = shaders.filter(({ code }) => /diagnostic\s*\(/.test(code));
  assert.deepEqual(
    silenced.map(({ name }) => name),
    [],
  );
  const reports = await page.evaluate(compile, { shaders });
  assert.ok(reports.length === 0, reports.join("\n\n"));
});

test("each of our kernels makes a pipeline", { skip: !process.env.KERNEL_PIPELINES && "long" }, async () => {
  // Only the project's own have a whole text. Those of tests may pass the limits on purpose.
  const names = new Set(shaders.map(({ name }) => name));
  const isOwn = (/** @type {string} */ name) => names.has(name.replace(/wgsl$/, "whole.wgsl"));
  const kernels = shaders.filter(({ name, code }) => isOwn(name) && code.includes("@compute"));
  const reports = await page.evaluate(compile, { shaders: kernels, pipelines: true });
  assert.ok(reports.length === 0, reports.join("\n\n"));
});
