// A fit gives the same result when its Workers fail to start, so this is preloaded to tell whether they ran. It starts
// each Worker through itself, and says on standard error when one has got through a greeting and a job.
const target = new URL(import.meta.url).searchParams.get("worker");
const MESSAGES = 2;
const PATIENCE_MS = 20_000;

if (target) {
  let handle, handled, count = 0;
  let turn = import(target).then(() => {
    handle = self.onmessage;
    self.onmessage = null;
  });
  self.addEventListener("message", (event) => {
    if (!handled) return void (handled = event.data);
    turn = turn.then(() => {
      handle(event);
      if (++count !== MESSAGES) return;
      console.error(`Worker ran: ${target}`);
      Atomics.store(handled, 0, 1);
      Atomics.notify(handled, 0);
    });
  });
} else {
  globalThis.Worker = class extends Worker {
    #handled = new Int32Array(new SharedArrayBuffer(4));
    #sent = 0;

    constructor(url, options) {
      super(`${import.meta.url}?worker=${encodeURIComponent(url)}`, options);
      super.postMessage(this.#handled);
    }

    postMessage(...args) {
      this.#sent++;
      super.postMessage(...args);
    }

    /** On a busy machine, a fit can end before its Worker has started. */
    terminate() {
      if (this.#sent >= MESSAGES) Atomics.wait(this.#handled, 0, 0, PATIENCE_MS);
      super.terminate();
    }
  };
}
