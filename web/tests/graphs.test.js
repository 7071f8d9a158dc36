// Graphs of every kind, and how like the PNG they look.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Archive } from "../map/archive.js";
import { edgesAt, readGraph } from "../map/graph.js";
import { addressOf, BLUE, bytesOf, DARK, draw, folder, open, run, seeded, TEAMS } from "./support.js";

/** @import { Rows } from "./support.js" */

/** Clusters on a ring, with loops and repeated edges. */
function clusters(count = 3000) {
  const random = seeded(1);
  /** @type {{nodes: Rows, edges: Rows}} */
  const graph = { nodes: [["id", "x", "y", "side", "wide"]], edges: [["source", "target", "weight"]] };
  for (let node = 0; node < count; node++) {
    const [x, y] = [Math.cos, Math.sin].map((wave) => 2 * wave(node % 6) + random() + random());
    graph.nodes.push([`n${node}`, x, y, `side ${node % 6}`, Math.floor(2 ** (32 * random())) - 1]);
    for (let edge = 0; edge < 3; edge++) {
      const other = 6 * Math.floor((random() ** 2 * count) / 6) + (random() < 0.97 ? node % 6 : 0);
      graph.edges.push([`n${node}`, `n${other}`, 1 + Math.floor(9 * random())]);
    }
  }
  graph.edges.push(["n7", "n7", 2], ["n7", "n8", 3], ["n7", "n8", 4]);
  return graph;
}

test("the data holds every cell and every edge", async () => {
  const { nodes, edges } = clusters();
  const graph = await readGraph(await Archive.open(bytesOf(draw("data", { nodes, edges }), "data")));
  const cells = (/** @type {number} */ node) => [graph.ids, ...graph.cells.slice(0, 4)].map((it) => it?.text(node));
  const lines = (/** @type {unknown[][]} */ rows) => rows.map(String).sort();
  assert.deepEqual(lines(Array.from(graph.x, (_, node) => cells(node))), lines(nodes.slice(1)));

  const row = (/** @type {number} */ edge) => [
    ...[0, 1].map((side) => graph.ids.text(graph.ends[2 * edge + side])),
    graph.edgeCells[0].text(edge),
  ];
  assert.deepEqual(lines(Array.from({ length: graph.edgeCount }, (_, edge) => row(edge))), lines(edges.slice(1)));
  assert.deepEqual(
    lines(edgesAt(graph, graph.ids.find("n7")).map(row)),
    lines(edges.filter((it) => it.includes("n7"))),
  );
});

for (const [theme, other] of ["dark light", "light dark"].map((pair) => pair.split(" "))) {
  test(`switched to the ${theme} theme and another column, the map is that PNG`, async (t) => {
    const flags = ["--undirected", "--width", "800", "--height", "800", "--no-legend", "--labels", "0"];
    draw("unused", clusters(), ...flags, "--color", "side", "--theme", theme, "-o", "look.png");
    draw("look", clusters(), ...flags, "--theme", other);
    const { page, map, drawn } = await open(t, `${addressOf("look")}#theme=${theme}&color=side`, {
      viewport: { width: 800, height: 800 },
    });
    // Put each node where the PNG has it.
    const { x, y, ids } = await readGraph(await Archive.open(bytesOf("look", "data")));
    const across = await map.evaluate((map) => (map.locate("n0")?.x ?? 0) - (map.locate("n3")?.x ?? 0));
    const zoom = (x[ids.find("n0")] - x[ids.find("n3")]) / across;
    await map.evaluate((map, zoom) => map.set({ x: 400, y: 400, zoom }), zoom);
    assert.ok(Math.abs((await map.evaluate((map) => map.locate("n1")?.y ?? 0)) - y[ids.find("n1")]) < 0.01);
    await drawn();

    const compare = async (/** @type {HTMLCanvasElement} */ canvas, /** @type {string} */ png) => {
      const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
      await image.decode();
      const [live, still] = [canvas, image].map((source) => {
        const context = new OffscreenCanvas(800, 800).getContext("2d");
        context?.drawImage(source, 0, 0);
        return context?.getImageData(0, 0, 800, 800).data ?? [];
      });
      let [difference, ink] = [0, 0];
      for (let at = 0; at < still.length; at++) {
        difference += Math.abs(live[at] - still[at]);
        ink += Math.abs(still[at] - still[at % 4]);
      }
      return difference / ink;
    };
    const png = readFileSync(join(folder, "look.png"), "base64");
    const share = await page.locator("canvas").first().evaluate(compare, png);
    t.diagnostic(`the difference is ${share.toFixed(3)} of the ink`);
    assert.ok(share < 0.1);
  });
}

test("labels appear with zoom, and a hub lists all its neighbours", async (t) => {
  const graph = clusters();
  for (let node = 1; node < 450; node++) graph.edges.push(["n0", `n${node}`, 1]);
  const { page, map, labels, neighbours } = await open(
    t,
    addressOf(draw("hub", graph, "--undirected", "--labels", "2", "--label-nodes", "n2999")),
  );
  assert.deepEqual([(await labels()).length, (await labels())[0]], [3, "n2999"]);
  await map.evaluate((map) => map.set({ zoom: 2 }));
  assert.ok((await labels()).length > 10);

  await map.evaluate((map) => map.set({ selection: ["n0"] }));
  for (const more = page.getByText("Show more"); await more.count(); ) await more.click();
  const wanted = graph.edges.flatMap(([a, b]) => (a === "n0" ? [b] : b === "n0" ? [a] : []));
  assert.deepEqual((await neighbours()).sort(), [...new Set(wanted)].sort());
});

test("directed edges have arrowheads and two lists", async (t) => {
  const { click, neighbours, colorAt, inkAt } = await open(
    t,
    addressOf(draw("directed", TEAMS, "--arrows", "--color", "team")),
  );
  const widest = async (/** @type {string} */ id, /** @type {string} */ towards) => {
    const widths = [];
    for (let share = 0.8; share < 1; share += 0.01) {
      const where = { towards, share };
      if ((await colorAt(id, where)) === BLUE) break;
      widths.push(await inkAt(id, where));
    }
    return Math.max(...widths.slice(0, -2));
  };
  const [head, tail] = [await widest("cy", "dee"), await widest("dee", "cy")];
  assert.ok(head >= 2 * tail, `${head} and ${tail} pixels`);
  await click("cy");
  assert.deepEqual([await neighbours(/^To 2/), await neighbours(/^From 1/)], [["dee", "ann"], ["bob"]]);
});

test("far nodes of a 3D layout fade", async (t) => {
  const nodes = TEAMS.nodes.map((row, index) => [...row, index ? index : "z"]);
  const flags = ["--view", "0,0", "--color", "team"];
  const { colorAt } = await open(t, addressOf(draw("deep", { ...TEAMS, nodes }, ...flags)));
  const blues = [await colorAt("ann"), await colorAt("cy"), await colorAt("dee")].map((color) => color & 255);
  assert.ok(20 < blues[0] && blues[0] < blues[1] && blues[1] < blues[2] && blues[2] < 255, String(blues));
});

test("a graph of one node, and one of none", async (t) => {
  const nodes = TEAMS.nodes.slice(0, 2);
  const one = await open(t, addressOf(draw("one", { nodes, edges: [["source", "target"]] }, "--color", "team")));
  assert.equal(await one.colorAt("ann"), BLUE);
  await one.click("ann");
  assert.match(await one.page.locator(".card").innerText(), /north/);

  writeFileSync(join(folder, "none.json"), '{"nodes": [], "links": []}');
  run("convert", "none.json", "-o", "none.html");
  const none = await open(t, addressOf("none"));
  await none.page.keyboard.press("Enter");
  assert.deepEqual(await none.labels(), []);
  assert.ok(await none.page.getByText("The graph has no nodes.").isVisible());
});

test("a scene's page has the columns of all its jobs", async (t) => {
  writeFileSync(
    join(folder, "scene.ron"),
    `Scene(
      graphs: { "chain": Edges(edges: [("a", "b"), ("b", "c")], directed: false) },
      jobs: [(name: "rank", run: PageRank()), (run: ForceAtlas2(iterations: 0))],
      outputs: [Picture(path: "scene.html")],
    )`,
  );
  run("run", "scene.ron");
  const { page, hover } = await open(t, addressOf("scene"));
  assert.deepEqual(await page.getByLabel("Size").locator("option").allTextContents(), ["rank", "degree"]);
  await hover("b");
  assert.match(await page.getByRole("tooltip").innerText(), /rank\s+0\.486/);
});

test("groups are named on the map while they are shown", async (t) => {
  const { map, labels } = await open(t, addressOf(draw("named", clusters(600), "--color", "side", "--label-groups")));
  const sides = [0, 1, 2, 3, 4, 5].map((side) => `side ${side}`);
  assert.deepEqual(await labels(), sides);
  await map.evaluate((map) => map.set({ hidden: [0] }));
  assert.deepEqual(await labels(), sides.slice(1));
  await map.evaluate((map) => map.set({ color: "wide" }));
  assert.deepEqual(await labels(), []);
});

test("a route lies over the map", async (t) => {
  const nodes = TEAMS.nodes.map((row, index) => [...row, ["step", 0, "", 1, 2][index] ?? ""]);
  const { colorAt } = await open(t, addressOf(draw("route", { ...TEAMS, nodes }, "--route", "step")));
  assert.equal(await colorAt("cy", { towards: "dee", layer: 1 }), 0xf2f4f8);
  assert.equal(await colorAt("cy", { towards: "bob", layer: 1 }), 0);
});

test("edges have the colours and widths of their columns, and their groups can be hidden", async (t) => {
  const edges = TEAMS.edges.map((row, index) => [
    ...row,
    ...(index ? [index === 4 ? "rail" : "bus", index === 4 ? 50 : 1] : ["by", "seats"]),
  ]);
  const flags = ["--edge-color", "by", "--edge-size", "seats", "--colors", "rail=#00ff00"];
  const { page, colorAt, inkAt } = await open(t, addressOf(draw("lines", { ...TEAMS, edges }, ...flags)));
  const color = await colorAt("cy", { towards: "dee" });
  assert.ok((await inkAt("cy", { towards: "dee" })) > 2 * (await inkAt("ann", { towards: "cy" })));
  assert.ok(((color >> 8) & 255) > 200 && color >> 16 < 20, color.toString(16));
  assert.ok(await page.getByText("edges: seats").isVisible());
  await page.getByRole("button", { name: "rail" }).click();
  assert.equal(await colorAt("cy", { towards: "dee" }), DARK);
  assert.notEqual(await colorAt("ann", { towards: "bob" }), DARK);
});

test("a geographic map has a grid, and its edges follow great circles across its border", async (t) => {
  const places = ["id,lat,lon", "Paris,49,2", "Vancouver,49,-123", "Tokyo,36,140", "Sydney,-34,151", "Lima,-12,-77"];
  const flights = ["source,target", "Paris,Vancouver", "Tokyo,Vancouver", "Sydney,Lima", "Paris,Tokyo"];
  const [nodes, edges] = [places, flights].map((rows) => rows.map((row) => row.split(",")));
  const flags = ["--undirected", "--projection", "equal-earth", "--width", "1600"];
  const { page, colorAt, drawn } = await open(t, addressOf(draw("world", { nodes, edges }, ...flags)));
  assert.equal(await colorAt("Paris", { towards: "Vancouver" }), DARK);
  const graph = await readGraph(await Archive.open(bytesOf("world", "data")));
  assert.ok(graph.bends?.x.some(Number.isNaN) && graph.header.ground?.texts.some(({ text }) => text === "0°"));

  await drawn();
  const inked = (/** @type {HTMLCanvasElement} */ canvas) => {
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    context?.drawImage(canvas, 0, 0);
    const pixels = new Uint32Array(context?.getImageData(0, 0, canvas.width, canvas.height).data.buffer ?? []);
    return pixels.filter((pixel) => pixel !== pixels[0]).length;
  };
  const ink = (/** @type {number} */ layer) => page.locator("canvas").nth(layer).evaluate(inked);
  const withEdges = await ink(0);
  await page.getByLabel("Edges", { exact: true }).uncheck();
  await drawn();
  assert.ok(withEdges - (await ink(0)) > 1000 && (await ink(1)) > 5000);
});
