// A million nodes and ten million edges. The program should be an optimised build.

import assert from "node:assert/strict";
import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { addressOf, folder, open, run, seeded } from "./support.js";

const [NODES, EDGES_EACH, IN_GROUP, GROUPS_IN_ROW] = [1_000_000, 10, 2500, 20];
/** Ids say nothing about where a node is. */
const idOf = (/** @type {number} */ node) => String((node * 7919) % NODES);

/**
 * Writes round groups, with one edge in fifty between them. Returns the neighbours of the `watched` ids.
 * @param {string[]} watched
 */
function writeGroups(watched) {
  const [random, neighbours] = [seeded(1), new Map(watched.map((id) => [id, new Set()]))];
  const [nodes, edges] = ["nodes.csv", "edges.csv"].map((name) => join(folder, name));
  writeFileSync(nodes, "id,x,y,group\n");
  writeFileSync(edges, "source,target\n");
  for (let group = 0; group < NODES / IN_GROUP; group++) {
    let [nodeRows, edgeRows] = ["", ""];
    for (let node = group * IN_GROUP; node < (group + 1) * IN_GROUP; node++) {
      const [id, radius, angle] = [idOf(node), 0.45 * Math.sqrt(random()), 2 * Math.PI * random()];
      const x = (group % GROUPS_IN_ROW) + radius * Math.cos(angle);
      const y = Math.floor(group / GROUPS_IN_ROW) + radius * Math.sin(angle);
      nodeRows += `${id},${x.toFixed(6)},${y.toFixed(6)},${group}\n`;
      for (let edge = 0; edge < EDGES_EACH; edge++) {
        const other = idOf(Math.floor(random() < 0.98 ? (group + random() ** 2) * IN_GROUP : random() * NODES));
        edgeRows += `${id},${other}\n`;
        neighbours.get(id)?.add(other);
        neighbours.get(other)?.add(id);
      }
    }
    appendFileSync(nodes, nodeRows);
    appendFileSync(edges, edgeRows);
  }
  return neighbours;
}

test("the page is at most 40 MB, and has every neighbour", async (t) => {
  const wanted = writeGroups([0, 123_456, NODES - 1].map(idOf));
  run("convert", "edges.csv", "--undirected", "--nodes", "nodes.csv", "--color", "group", "-o", "large.html");
  const { size } = statSync(join(folder, "large.html"));
  assert.ok(size <= 40e6, `${size} bytes`);

  const { page, hover, neighbours } = await open(t, addressOf("large"));
  t.diagnostic(`${size} bytes opened in ${Math.round(await page.evaluate(() => performance.now()))} ms`);
  await page.getByLabel("Edges", { exact: true }).uncheck();
  for (const [id, others] of wanted) {
    await page.getByRole("combobox", { name: "Search" }).fill(id);
    await page.keyboard.press("Enter");
    for (const more = page.getByText("Show more"); await more.count(); ) await more.click();
    assert.deepEqual((await neighbours()).sort(), [...others].sort());
    await page.getByRole("button", { name: "Clear the selection" }).click();
    await hover(id);
    assert.ok((await page.getByRole("tooltip").innerText()).includes(`${others.size} neighbours`));
  }
});
