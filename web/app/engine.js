// The page's side of the worker: one run at a time, and a new worker after one that cannot go on.

/** @import { Bytes, Catalog, Part, Request, SceneEvent } from "../engine/springfield_web.js" */
/** @import { Answer, Command, Preview } from "./worker.js" */

/** @typedef {(event: SceneEvent | Preview) => void} Observer */

/** Reading and drawing cannot be interrupted, so a worker that is silent for this long after a cancel is ended. */
const PATIENCE = 1500;

export class EngineError extends Error {
  /** @param {Part[]} parts */
  constructor(parts) {
    super(parts.map((part) => part.text + (part.option ?? "")).join(""));
    this.parts = parts;
  }
}

export class Engine {
  /** @type {Worker | null} */
  #worker = null;
  /**
   * The files that the worker has.
   * @type {File[] | null}
   */
  #files = null;
  /**
   * Takes the answers to the command that is under way.
   * @type {((answer: Answer) => void) | null}
   */
  #listener = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {WebAssembly.Module | null} */
  #module = null;

  /** @returns {Promise<Catalog>} */
  async start() {
    // Only a worker from a blob is held to the page's Content-Security-Policy.
    const code = `import ${JSON.stringify(new URL("worker.js", import.meta.url))};`;
    const address = URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
    this.#worker = new Worker(address, { type: "module" });
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.#receive({ type: "crashed", reason: event.message ?? "its code did not load" });
    };
    try {
      const answer = await this.#ask({ type: "start", module: this.#module });
      if (answer.type !== "started") throw new DOMException("cancelled", "AbortError");
      this.#module = answer.module;
      return answer.catalog;
    } finally {
      URL.revokeObjectURL(address);
    }
  }

  /**
   * The bytes of the request's output, once the earlier runs have ended. It rejects if `signal` aborts.
   * @param {Request} request
   * @param {File[]} files
   * @param {Observer} observer
   * @param {AbortSignal} signal
   * @returns {Promise<Bytes>}
   */
  run(request, files, observer, signal) {
    const run = this.#queue.then(async () => {
      if (!this.#worker) await this.start();
      signal.throwIfAborted();
      const [isNew, cancel] = [files !== this.#files, () => this.#worker?.postMessage({ type: "cancel" })];
      this.#files = files;
      signal.addEventListener("abort", cancel);
      const command = /** @type {const} */ ({ type: "run", request, files: isNew ? files : null });
      const answer = await this.#ask(command, (event) => signal.aborted || observer(event));
      signal.throwIfAborted();
      if (answer.type !== "done" || !answer.bytes) throw new Error("the engine gave no result");
      return answer.bytes;
    });
    this.#queue = run.catch(() => {});
    return run;
  }

  /** Ends the worker unless the run that has just been aborted ends soon. What it has computed is then lost. */
  insist() {
    const listener = this.#listener;
    setTimeout(() => {
      if (!listener || listener !== this.#listener) return;
      this.#end();
      listener({ type: "done" });
    }, PATIENCE);
  }

  /**
   * @param {Command} command
   * @param {Observer} observer
   * @returns {Promise<Answer>}
   */
  #ask(command, observer = () => {}) {
    return new Promise((resolve, reject) => {
      this.#listener = (answer) => {
        if (answer.type === "failed") reject(new EngineError(answer.failure.parts));
        else if (answer.type === "crashed") reject(new Error(explainCrash(answer.reason)));
        else if (answer.type === "started" || answer.type === "done") resolve(answer);
        else return observer(answer);
        this.#listener = null;
      };
      this.#worker?.postMessage(command);
    });
  }

  /** @param {Answer} answer */
  #receive(answer) {
    if (answer.type === "crashed" || (answer.type === "failed" && answer.failure.needsRestart)) this.#end();
    this.#listener?.(answer);
  }

  #end() {
    if (this.#worker) Object.assign(this.#worker, { onmessage: null, onerror: null }).terminate();
    [this.#worker, this.#files] = [null, null];
  }
}

/**
 * Rust ends with the instruction `unreachable`, and no panic, when it gets no more memory.
 * @param {string} reason
 */
function explainCrash(reason) {
  return /unreachable|capacity overflow|memory|allocation/i.test(reason)
    ? "this graph needs more memory than a browser gives a page; springfield's command line has no such limit"
    : `the engine has stopped: ${reason}`;
}
