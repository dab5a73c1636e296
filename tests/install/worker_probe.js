// A fit gives the same result when its Workers fail to start, so this is preloaded to tell whether they ran. It starts
// each Worker through itself, and says on standard error when one has got through a job.
const target = new URL(import.meta.url).searchParams.get("worker");
const isJob = (message) => "task" in message || message.kind === "job";
const PATIENCE_MS = 20_000;

if (target) {
  let handle, handled;
  let turn = import(target).then(() => {
    handle = self.onmessage;
    self.onmessage = null;
  });
  self.addEventListener("message", (event) => {
    if (!handled) return void (handled = event.data);
    turn = turn.then(() => {
      // A handler may put another in its own place.
      handle(event);
      handle = self.onmessage ?? handle;
      self.onmessage = null;
      if (!isJob(event.data) || Atomics.load(handled, 0) === 1) return;
      console.error(`Worker ran: ${target}`);
      Atomics.store(handled, 0, 1);
      Atomics.notify(handled, 0);
    });
  });
} else {
  globalThis.Worker = class extends Worker {
    #handled = new Int32Array(new SharedArrayBuffer(4));
    #hasJob = false;

    constructor(url, options) {
      super(`${import.meta.url}?worker=${encodeURIComponent(url)}`, options);
      super.postMessage(this.#handled);
    }

    postMessage(...args) {
      this.#hasJob ||= isJob(args[0]);
      super.postMessage(...args);
    }

    /** On a busy machine, a fit can end before its Worker has started. */
    terminate() {
      if (this.#hasJob) Atomics.wait(this.#handled, 0, 0, PATIENCE_MS);
      super.terminate();
    }
  };
}
