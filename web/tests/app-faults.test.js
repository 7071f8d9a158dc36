// Cancelling, and the faults of a device, which a browser reports only after the call that caused them.

import assert from "node:assert/strict";
import { test } from "node:test";
import { openApp, readColumns } from "./app-support.js";
import { TEAMS, writeTable } from "./support.js";

writeTable("edges.csv", TEAMS.edges);
writeTable("nodes.csv", TEAMS.nodes);

/**
 * Runs in the worker, and has WebGPU fail in one way until `mend` is called there.
 * @param {string} fault
 */
function inject(fault) {
  /** @type {(() => void)[]} */
  const mends = [];
  /** @type {(type: string, method: string, replacement: (call: Function, self: any, ...values: any[]) => unknown) => void} */
  const replace = (type, method, replacement) => {
    const { prototype } = Reflect.get(globalThis, type);
    const real = prototype[method];
    prototype[method] = function (/** @type {unknown[]} */ ...values) {
      return replacement(real.bind(this), this, ...values);
    };
    mends.push(() => Reflect.set(prototype, method, real));
  };
  Reflect.set(globalThis, "mend", () => mends.map((mend) => mend()));
  if (fault === "a kernel that does not compile") {
    replace("GPUDevice", "createShaderModule", (call, _, it) => call({ ...it, code: `${it.code} nonsense` }));
  } else if (fault === "commands that are refused") {
    replace("GPUComputePassEncoder", "dispatchWorkgroups", (call) => call(2 ** 31));
  } else if (fault === "a lost device") {
    replace("GPUDevice", "createCommandEncoder", (call, device, it) => device.destroy() ?? call(it));
  } else {
    const filters = /** @type {string[]} */ ([]);
    let hasAllocated = false;
    replace("GPUDevice", "createBuffer", (call, _, it) => {
      hasAllocated = true;
      return call(it);
    });
    replace("GPUDevice", "pushErrorScope", (call, _, filter) => filters.push(filter) && call(filter));
    replace("GPUDevice", "popErrorScope", (call) => {
      if (filters.pop() !== "out-of-memory" || !hasAllocated) return call();
      hasAllocated = false;
      return call().then(() => new GPUOutOfMemoryError("none is left"));
    });
  }
}

for (const [fault, reason] of Object.entries({
  "a kernel that does not compile": /device refused the work.*nonsense/s,
  "commands that are refused": /device refused the work.*workgroup/is,
  "no memory": /GPU is out of memory/,
  "a lost device": /GPU device was lost/,
})) {
  test(`${fault} fails the job and says so, and the app goes on`, async (t) => {
    const app = await openApp(t);
    await app.drop("edges.csv", "nodes.csv");
    await app.succeed();
    const worker = await app.worker();
    await worker.evaluate(inject, fault);
    await app.choose("Size", "core");
    assert.match(await app.rest(), reason);
    if (fault !== "a lost device") await worker.evaluate("mend()");
    await app.choose("Size", "degree");
    await app.succeed();
    assert.deepEqual(readColumns(await app.save("CSV")).degree, ["2", "2", "3", "3", "2", "2"]);
  });
}

test("a job that would never end is cancelled, while the page answers", async (t) => {
  const app = await openApp(t);
  await app.drop("edges.csv");
  await app.succeed();
  const [worker, before] = [await app.worker(), readColumns(await app.save("CSV"))];
  await app.page.locator("summary", { hasText: "Balanced" }).click();
  await app.page.getByLabel("Iterations", { exact: true }).fill("2000000000");
  await app.page.keyboard.press("Enter");
  await app.page.locator("#detail", { hasText: /iteration \d\d/ }).waitFor();
  await app.page.getByRole("button", { name: "Cancel" }).click();
  await app.succeed();
  assert.equal(await app.page.getByLabel("Iterations", { exact: true }).inputValue(), "");
  assert.deepEqual(readColumns(await app.save("CSV")), before);
  assert.equal(await app.worker(), worker);
});

test("a worker that is busy is replaced on a cancel, and one that has crashed on the next try", async (t) => {
  const app = await openApp(t);
  const stuck = await app.worker();
  await stuck.evaluate("File.prototype.arrayBuffer = () => { for (;;); }; null");
  await app.drop("edges.csv", "nodes.csv");
  await app.page.waitForTimeout(300);
  await Promise.all([
    stuck.waitForEvent("close", { timeout: 60_000 }),
    app.page.getByRole("button", { name: "Cancel" }).click(),
  ]);
  assert.match(await app.rest(), /cancelled/);
  await app.page.getByRole("button", { name: "Try again" }).click();
  await app.succeed();

  await (await app.worker()).evaluate("GPUDevice.prototype.createBuffer = () => { throw new Error('no'); }; null");
  await app.choose("Size", "core");
  assert.match(await app.rest(), /engine has stopped/);
  await app.page.getByRole("button", { name: "Try again" }).click();
  await app.succeed();
});
