// Starts a JupyterLab of its own on loopback, whose kernel has the package of the source tree.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { after } from "node:test";
import { browser, folder, WEB } from "./support.js";

/** @import { AddressInfo } from "node:net" */
/** @import { TestContext } from "node:test" */

const home = join(folder, "jupyter");
export const environment = {
  ...process.env,
  PYTHONPATH: join(WEB, "../python"),
  IPYTHONDIR: home,
  JUPYTER_CONFIG_DIR: home,
  JUPYTER_DATA_DIR: home,
  JUPYTER_RUNTIME_DIR: home,
};
const token = randomUUID();
const origin = await startServer();

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return port;
}

async function startServer() {
  const settings = join(home, "lab/user-settings/@jupyterlab/apputils-extension");
  mkdirSync(settings, { recursive: true });
  writeFileSync(join(settings, "notification.jupyterlab-settings"), '{"fetchNews": "false", "checkForUpdates": false}');
  const port = await freePort();
  const flags = [
    ...["--no-browser", "--allow-root", "--expose-app-in-browser", "--ip=127.0.0.1", `--port=${port}`],
    ...["--ServerApp.port_retries=0", `--IdentityProvider.token=${token}`, "--LabApp.extension_manager=readonly"],
  ];
  const server = spawn("jupyter-lab", flags, { cwd: folder, env: environment, stdio: ["ignore", "ignore", "pipe"] });
  after(() => server.kill());
  let log = "";
  await new Promise((resolve, reject) => {
    server.on("error", reject).on("exit", () => reject(new Error(log)));
    server.stderr.on("data", (text) => {
      log += text;
      if (log.includes("is running at")) resolve(null);
    });
  });
  return `http://127.0.0.1:${port}`;
}

/**
 * @param {string} name
 * @param {string[]} sources
 */
export function writeNotebook(name, sources) {
  const empty = { cell_type: "code", metadata: {}, outputs: [], execution_count: null };
  const cells = sources.map((source, at) => ({ ...empty, id: `cell-${at}`, source }));
  const metadata = { kernelspec: { name: "python3", display_name: "Python 3" } };
  writeFileSync(join(folder, `${name}.ipynb`), JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }));
}

/**
 * @param {TestContext} test
 * @param {string} name
 * @param {string[]} sources of its cells
 */
export async function openNotebook(test, name, sources) {
  writeNotebook(name, sources);
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
  page.setDefaultTimeout(120_000);
  test.after(() => page.close());
  await page.route(
    (address) => address.origin !== origin && address.protocol !== "blob:",
    (route) => route.abort(),
  );
  await page.goto(`${origin}/lab/workspaces/${name}/tree/${name}.ipynb?token=${token}`);
  await page.locator(".jp-Cell").first().waitFor();
  const lab = await page.evaluateHandle(async () => {
    const app = Reflect.get(window, "jupyterapp");
    await app.restored;
    const panel = [...app.shell.widgets("main")].find((widget) => widget.sessionContext);
    await panel.sessionContext.ready;
    return { commands: app.commands, panel, notebook: panel.content };
  });
  /** Scrolls to a cell, and makes it the active one. */
  const show = (/** @type {number} */ index) =>
    lab.evaluate(async ({ notebook }, index) => {
      notebook.activeCellIndex = index;
      await notebook.scrollToItem(index, "start");
    }, index);
  return {
    page,
    lab,
    show,
    cell: (/** @type {number} */ index) => page.locator(`.jp-Cell[data-windowed-list-index="${index}"]`),
    async run(/** @type {number} */ index) {
      await show(index);
      await lab.evaluate(({ commands }) => commands.execute("notebook:run-cell"));
    },
    /** The `repr` of an expression in the kernel, or its error. */
    python: (/** @type {string} */ value, code = "") =>
      lab.evaluate(
        async ({ panel }, request) => {
          const { content } = await panel.sessionContext.session.kernel.requestExecute(request).done;
          return content.user_expressions?.value?.data?.["text/plain"] ?? JSON.stringify(content);
        },
        { code, user_expressions: { value }, store_history: false },
      ),
    async saved() {
      await lab.evaluate(({ panel }) => panel.context.save());
      return JSON.parse(readFileSync(join(folder, `${name}.ipynb`), "utf8"));
    },
  };
}
