// The web app from a dropped file to saved ones, beside the native program.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openApp, readColumns, serve } from "./app-support.js";
import { addressOf, browser, folder, open, PHONE, run, seeded, TEAMS, WEB, writeTable } from "./support.js";

for (const name of ["karate.csv", "karate-members.csv", "airports.csv", "flights.csv"]) {
  copyFileSync(join(WEB, "../scenes/data", name), join(folder, name));
}
writeTable("edges.csv", TEAMS.edges);
writeTable("nodes.csv", TEAMS.nodes);

/**
 * Another driver rounds in its own way, so only whole numbers and text must be equal.
 * @param {string} saved
 * @param {string} native
 */
function assertSameMeasures(saved, native) {
  const [ours, theirs] = [saved, native].map(readColumns);
  for (const [name, cells] of Object.entries(theirs).filter(([name]) => name !== "x" && name !== "y")) {
    const largest = Math.max(...cells.map((cell) => Math.abs(Number(cell))));
    const isNear = (/** @type {string} */ cell, /** @type {number} */ row) =>
      cell === ours[name]?.[row] || (/[.e]/.test(cell) && Math.abs(+cell - +ours[name]?.[row]) <= 1e-4 * largest);
    assert.ok(cells.every(isNear), `${name} is ${ours[name]?.slice(0, 5)}, and natively ${cells.slice(0, 5)}`);
  }
}

test("a dropped graph and its node table are laid out, measured and saved in every format", async (t) => {
  const app = await openApp(t);
  await app.drop("karate-members.csv", "karate.csv");
  await app.succeed();
  await app.page.getByRole("button", { name: "Direction: undirected" }).click();
  await app.choose("Colour", "side");
  await app.choose("Size", "betweenness");
  await app.succeed();
  assert.equal(await app.page.locator("#counts").innerText(), "34 nodes, 78 edges");
  const groups = app.page.getByRole("group", { name: "Groups", exact: true });
  assert.match(await groups.innerText(), /instructor/);
  await app.page.getByPlaceholder(/Search/).fill("34");
  await app.page.keyboard.press("Enter");
  assert.match(await app.page.getByRole("region", { name: "Selected node" }).innerText(), /betweenness/);

  const input = ["karate.csv", "--nodes", "karate-members.csv", "--undirected"];
  run("layout", ...input, "--size", "betweenness", "-o", "native.csv");
  const table = await app.save("CSV");
  assert.deepEqual(Object.keys(readColumns(table)), Object.keys(readColumns("native.csv")));
  assertSameMeasures(table, "native.csv");
  run("analyze", await app.save("GEXF"), "degree", "-o", "from-gexf.csv");
  const [saved, reopened] = [table, "from-gexf.csv"].map(readColumns);
  for (const name of ["id", "x", "y", "side", "betweenness"]) assert.deepEqual(reopened[name], saved[name], name);
  assert.equal(new Set(reopened.color).size, 2);
  run("layout", ...input, "--positions", table, "--iterations", "0", "-o", "again.png");

  const png = readFileSync(join(folder, await app.save("PNG")));
  assert.equal(png.toString("latin1", 1, 4), "PNG");
  assert.equal(Math.max(png.readUInt32BE(16), png.readUInt32BE(20)), 2048);
  assert.match(readFileSync(join(folder, await app.save("SVG")), "utf8"), /instructor/);
  assert.equal(await app.save("HTML"), "karate-map.html");
  const { color, size } = await (await open(t, addressOf("karate-map"))).state();
  assert.deepEqual([color, size], ["side", "betweenness"]);
});

test("at a file's own positions, the saved files are those of the native program", async (t) => {
  const app = await openApp(t);
  await app.drop("edges.csv");
  await app.succeed();
  await app.drop("nodes.csv");
  await app.choose("Colour", "team");
  await app.succeed();
  for (const format of ["PNG", "SVG", "GEXF"]) {
    const native = `native.${format.toLowerCase()}`;
    run("convert", "edges.csv", "--nodes", "nodes.csv", "--color", "team", "-o", native);
    const [ours, theirs] = [await app.save(format), native].map((name) => readFileSync(join(folder, name)));
    assert.ok(ours.equals(theirs), format);
  }
});

test("every measure of the catalogue gives the native program's numbers", async (t) => {
  // Six groups with cycles, at given positions.
  const random = seeded(1);
  const nodes = Array.from({ length: 300 }, (_, node) => [node, random(), random()]);
  const near = (/** @type {number} */ node, /** @type {number} */ reach) =>
    node - (node % reach) + Math.floor(reach * random());
  const edges = nodes.flatMap(([node]) => [50, 50, 50, 300].map((reach) => [node, near(node, reach), 1 + (node % 3)]));
  writeTable("links.csv", [["source", "target", "weight"], ...edges]);
  writeTable("people.csv", [["id", "x", "y"], ...nodes]);
  const app = await openApp(t, { viewport: { width: 800, height: 500 } });
  await app.drop("links.csv", "people.csv");
  await app.succeed();
  await app.page.getByPlaceholder(/Search/).fill("299");
  await app.page.keyboard.press("Enter");
  await app.page.getByRole("region", { name: "Selected node" }).waitFor();
  const measures = await app.page.locator("#view optgroup[label=Measures]").first().locator("option").allTextContents();
  assert.ok(measures.length >= 17, `${measures}`);
  for (const measure of measures) {
    await app.choose("Colour", measure);
    assert.equal(await app.rest(), "", measure);
  }
  const jobs = await app.page
    .locator("#jobs summary")
    .evaluateAll((all) => all.map((it) => it.firstChild?.textContent));
  const names = jobs.map((job) => `${job}`.replaceAll("_", "-"));
  run("analyze", "links.csv", ...names, "--nodes", "people.csv", "--source", "299", "-o", "native.csv");
  assertSameMeasures(await app.save("CSV"), "native.csv");
});

test("every layout can be watched, and is as good as the native program's", async (t) => {
  run("generate", "roads", "--node-count", "200", "-o", "roads.txt");
  const app = await openApp(t, { viewport: { width: 800, height: 500 } });
  const stress = (/** @type {string} */ positions) =>
    JSON.parse(run("quality", "roads.txt", "--positions", positions, "--json")).stress;
  await app.drop("roads.txt");
  for (const model of ["Balanced", "ForceAtlas2", "FruchtermanReingold", "SpringElectrical"]) {
    if (model !== "Balanced") await app.choose("Layout", model);
    await app.page.locator("#preview").waitFor();
    await app.succeed();
    const flag = model.replace(/(?<=[a-z])(?=[RE])/, "-").toLowerCase();
    run("layout", "roads.txt", "--model", flag, "-o", "native.csv");
    const [ours, theirs] = [await app.save("CSV"), "native.csv"].map(stress);
    assert.ok(ours < 1.25 * theirs, `${model} has a stress of ${ours}, and natively ${theirs}`);
  }
});

test("an error names the option that mends it, as a button", async (t) => {
  writeFileSync(join(folder, "odd.csv"), "source,target,weight\n<b>a</b>,b,1\nb,c,heavy\nc,d,2\n");
  const app = await openApp(t);
  await app.drop("odd.csv");
  assert.match(await app.rest(), /^odd\.csv:3: .*"heavy".*choose/);
  await app.page.locator("#problem").getByRole("button", { name: "Drop the weights" }).click();
  await app.succeed();
  assert.ok(await app.page.getByLabel("Drop the weights").isChecked());
  assert.equal(readColumns(await app.save("CSV")).id[0], '"<b>a</b>"');

  await app.choose("Colour", "pagerank");
  await app.succeed();
  await app.page.locator("summary", { hasText: "pagerank" }).click();
  await app.page.getByLabel("Damping").fill("7");
  await app.page.keyboard.press("Enter");
  assert.match(await app.rest(), /Invalid damping/);
  await app.page.getByRole("button", { name: "Undo the change" }).click();
  await app.succeed();
  assert.equal(await app.page.getByLabel("Damping").inputValue(), "");

  await app.drop("edges.csv", "nodes.csv", "odd.csv");
  await app.page.locator("#obstacle", { hasText: "These are 3 files" }).waitFor();
});

test("a table of nodes is told from the edges, and one that is opened alone asks for them", async (t) => {
  const app = await openApp(t);
  await app.drop("airports.csv", "flights.csv");
  await app.succeed();
  assert.equal(await app.page.locator("#name").innerText(), "flights.csv");
  await app.drop("airports.csv");
  await app.page.locator("#problem").waitFor();
  const offer = app.page.getByRole("button", { name: "the node table of another file" });
  const [chooser] = await Promise.all([app.page.waitForEvent("filechooser"), offer.click()]);
  await chooser.setFiles(join(folder, "flights.csv"));
  await app.page.locator("#table", { hasText: "airports.csv" }).waitFor();
  await app.succeed();
});

test("the samples open, by keyboard and on a phone", async (t) => {
  const app = await openApp(t, PHONE);
  for (const [sample, counts] of Object.entries({ Misérables: "77 nodes", karate: "34 nodes", Flights: "28 nodes" })) {
    await app.page.getByRole("button", { name: sample }).press("Enter");
    await app.succeed();
    assert.match(await app.page.locator("#counts").innerText(), new RegExp(counts));
    assert.ok(await app.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    assert.ok(((await app.page.getByRole("application").boundingBox())?.height ?? 0) > 350);
    await app.page.getByRole("button", { name: "springfield" }).press("Enter");
  }
});

test("neither the page nor its worker can reach another server", async (t) => {
  let requests = 0;
  const other = await serve((_, response) => response.end(`${++requests}`));
  const app = await openApp(t);
  const send = (/** @type {string} */ address) =>
    fetch(address, { method: "POST", mode: "no-cors", body: "data" }).then(Boolean, () => false);
  assert.deepEqual(
    [await app.page.evaluate(send, other), await (await app.worker()).evaluate(send, other)],
    [false, false],
  );
  assert.equal(requests, 0);
});

test("a browser without WebGPU is told so", async (t) => {
  const { page } = await openApp(t, {}, browser);
  await page.getByRole("alert").filter({ hasText: "WebGPU turned off" }).waitFor();
  await page.addInitScript(() => Reflect.deleteProperty(Navigator.prototype, "gpu"));
  await page.reload();
  await page.getByRole("alert").filter({ hasText: "has no WebGPU" }).waitFor();
  assert.ok(await page.getByRole("button", { name: "Choose files" }).isDisabled());
});
