// One visit to a page whose ids and attributes are as awkward as they can be.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inflateSync } from "node:zlib";
import { addressOf, BLUE, bytesOf, DARK, draw, folder, open, PINK, WEB } from "./support.js";

const MARKUP = '</script><img src="x.png" onerror="alert(1)"><!-- &amp; #=';
const [LARGE, NEXT] = ["18446744073709551615", "18446744073709551614"];
const nodes = [
  ["id", "x", "y", "<b>team</b>", "serial"],
  [MARKUP, 0, 0, "<i>a</i>", "9007199254740993"],
  [LARGE, 4, 1, "<i>a</i>", "1"],
  [NEXT, 2, 4, "<i>a</i>", ""],
  ["__proto__", 6, 4, MARKUP, "2"],
];
const edges = [
  ["source", "target", "<u>note</u>"],
  [MARKUP, LARGE, "<s>"],
  [NEXT, MARKUP, ""],
  [LARGE, "__proto__", ""],
];
draw("awkward", { nodes, edges }, "--undirected", "--color", "<b>team</b>", "--title", `</title>${MARKUP}`);

test("the page has the code of every module", () => {
  const code = inflateSync(bytesOf("awkward", "code")).toString();
  for (const file of readdirSync(join(WEB, "map")).filter((file) => file.endsWith(".js"))) {
    for (const [, line] of readFileSync(join(WEB, "map", file), "utf8").matchAll(/^export (.*)$/gm)) {
      assert.ok(code.includes(line), `src/picture/page/script.rs lacks ${file}`);
    }
  }
  assert.ok(statSync(join(folder, "awkward.html")).size < 70_000);
});

test("a reader hovers, searches, hides a group and passes a link on", async (t) => {
  const { page, hover, colorAt, neighbours, labels } = await open(t, addressOf("awkward"));
  assert.deepEqual([await page.title(), await page.locator("h1").textContent()], Array(2).fill(`</title>${MARKUP}`));
  assert.deepEqual([await colorAt(MARKUP), await colorAt("__proto__")], [PINK, BLUE]);
  assert.notEqual(await colorAt(MARKUP, { towards: LARGE }), DARK);
  assert.equal(await colorAt(NEXT, { towards: LARGE }), DARK);
  assert.ok((await labels()).includes(LARGE));

  await hover(MARKUP);
  const brief = await page.getByRole("tooltip").innerText();
  for (const text of [MARKUP, "<b>team</b>", "9007199254740993", LARGE, NEXT]) assert.ok(brief.includes(text), text);

  await page.getByRole("combobox", { name: "Search" }).fill("ONERROR");
  await page.keyboard.press("Enter");
  assert.deepEqual(await neighbours(), [LARGE, NEXT]);
  assert.equal(await page.locator(".card small").first().textContent(), "<u>note</u> <s>");
  assert.equal(await page.locator(".map :is(img, b, u, s, script)").count(), 0);

  await page.getByRole("button", { name: "Fit" }).click();
  await page.getByRole("group", { name: "Groups", exact: true }).getByRole("button").last().click();
  assert.equal(await colorAt("__proto__"), DARK);

  await page.waitForURL(/hide=1/);
  const again = await open(t, page.url());
  assert.deepEqual((await again.state()).selection, [MARKUP]);
  assert.deepEqual([await again.colorAt(LARGE), await again.colorAt("__proto__")], [PINK, DARK]);
});
