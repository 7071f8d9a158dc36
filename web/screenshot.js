// Saves a picture of a live map once it is drawn: node screenshot.js BROWSER ADDRESS PICTURE

import { chromium } from "playwright-core";

const [executablePath, address, path] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(address);
await page.evaluate("window.springfield.then((map) => map.drawn())");
await page.screenshot({ path });
await browser.close();
