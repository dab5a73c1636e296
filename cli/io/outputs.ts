// The one place that writes a user's files. They are claimed before any work, and then written all together or not at all.
import { basename, dirname, join } from "node:path";
import { ResourceError, UsageError } from "../errors.ts";
import { inBatches, print } from "./files.ts";
import { identifyAt, lossIn, type Wanted } from "./replacing.ts";

export interface Output {
  path: string;
  content: Iterable<string | Uint8Array>;
}

/** The flags that name outputs, and those that bear on what they may replace. */
export interface OutputFlags {
  out?: string;
  docTopics?: string;
  export?: string[];
  review?: string;
  report?: string;
  setAside?: string;
  saveVectors?: string;
  save?: string;
  model?: string;
  seeds?: string;
  force?: true;
}

interface Claim {
  /** Where the path leads, since a link must go on pointing where it did. Absent for a device or a pipe. */
  target?: string;
  /** The file that was there. */
  info?: Deno.FileInfo;
  /** Whether that is one which a folder's reader opens, and then leaves out. */
  isPassedOver?: boolean;
}

export class Outputs {
  readonly #claims = new Map<string, Claim>();
  readonly #flags: OutputFlags;

  private constructor(flags: OutputFlags) {
    this.#flags = flags;
  }

  /**
   * Fails now, and not after a long fit, if an output cannot be written, or would replace one of the `inputs` or a file
   * that cannot be made again. Call it before reading the model. `--out` writes files of `outKinds`.
   */
  static async claim(
    flags: OutputFlags,
    inputs: (string | undefined)[],
    outKinds: Wanted["kinds"] = ["result"],
  ): Promise<Outputs> {
    const outputs = new Outputs(flags);
    const { out, save, model, seeds } = flags;
    if (out) await outputs.#claim(out, { kinds: outKinds }, [...inputs, model]);
    for (const kind of ["docTopics", "export", "review", "report", "setAside", "saveVectors"] as const) {
      for (const path of [flags[kind] ?? []].flat()) await outputs.#claim(path, { kinds: [kind] }, [...inputs, model]);
    }
    if (save) {
      await outputs.#claim(save, { kinds: ["model"], freshFit: model ? undefined : { hasSeeds: !!seeds } }, inputs);
      if (outputs.#claims.get(save)!.info?.size) await outputs.#claim(`${save}.bak`, { kinds: ["model"] }, inputs);
    }
    return outputs;
  }

  /** For the files of a folder, which are known only once it has been read. */
  checkNotAmong(inputs: string[]): void {
    for (const [path, { info, isPassedOver }] of this.#claims) {
      if (info && !isPassedOver) checkNotInput(path, info, inputs);
    }
  }

  /**
   * Each file is renamed into its place once every one is finished and `printed` is out, so that a failure leaves them
   * all as they were. An interrupt is heeded between the pieces of their content, so no piece may take long to make.
   */
  async write(given: Output[], printed: Iterable<string> = []): Promise<void> {
    if (given.length === 0) return print(printed);
    const drafts: { path: string; draft: string; target: string }[] = [];
    const removeDrafts = (): void => drafts.forEach(({ draft }) => removeIfThere(draft));
    await using _interrupts = await removingOnInterrupt(removeDrafts);
    const { save } = this.#flags;
    let current = save;
    try {
      for (const { path, content } of [...given, ...this.#backup(given)]) {
        const { target, info } = this.#claims.get(current = path)!;
        const draft = target && draftFor(target);
        if (draft) drafts.push({ path, draft, target });
        const mode = (path === `${save}.bak` ? this.#claims.get(save!)?.info ?? info : info)?.mode ?? undefined;
        // An interrupt must not find a draft half made, nor wait for a pipe to get its reader.
        using file = draft
          ? Deno.openSync(draft, { write: true, create: true, mode })
          : await Deno.open(path, { write: true });
        // A new file's mode is narrowed by the umask.
        if (draft && mode !== undefined) Deno.chmodSync(draft, mode & 0o7777);
        await pour(content, file);
        if (draft) await file.sync();
      }
      current = "to standard output";
      await pour(printed, Deno.stdout).catch((error) => {
        if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
      });
      // With no pause in which an interrupt could part them. The model goes last, as running again would count it twice.
      using _lock = lock(this.#claims.get(current = save!)?.target);
      for (const { path, target } of drafts) {
        if (stampOf(infoOf(target)) === stampOf(this.#claims.get(current = path)!.info)) continue;
        throw new Error("it was changed while this command ran, so nothing was written; run the command again");
      }
      for (const { path, draft, target } of drafts.sort((a, b) => Number(a.path === save) - Number(b.path === save))) {
        current = path;
        Deno.renameSync(draft, target);
      }
    } catch (cause) {
      removeDrafts();
      throw new ResourceError(`write ${current}`, cause);
    }
  }

  /** Saving the same model again must not push out the one before it. */
  #backup(outputs: Output[]): Output[] {
    const { save } = this.#flags;
    const claim = this.#claims.get(`${save}.bak`);
    const [next] = outputs.find(({ path }) => path === save)?.content ?? [];
    if (!claim || !next) return [];
    const before = Deno.readFileSync(save!);
    const isSame = before.length === next.length && before.every((byte, at) => byte === next[at]);
    return isSame && claim.info ? [] : [{ path: `${save}.bak`, content: [before] }];
  }

  async #claim(path: string, wanted: Wanted, inputs: (string | undefined)[]): Promise<void> {
    if (path === "-") throw new UsageError("Found - as an output, wanted a file; without --out, results are printed");
    const refuse = (reason: unknown): ResourceError => new ResourceError(`write ${path}`, reason);
    const info = infoOf(path);
    if (!info && !infoOf(dirname(path))) throw refuse(`there is no folder ${dirname(path)}`);
    if (info?.isDirectory) throw refuse("it is a folder");
    if (info && !info.isFile) return void this.#claims.set(path, {});
    const target = info ? Deno.realPathSync(path) : join(Deno.realPathSync(dirname(path)), basename(path));
    await tryDraft(path, target);
    if ([...this.#claims.values()].some((other) => other.target === target)) {
      throw refuse("another output goes there too");
    }
    if (info) checkNotInput(path, info, inputs);
    const own = info && await identifyAt(path);
    const loss = info && !this.#flags.force && await lossIn(path, info, own, wanted);
    if (loss) throw refuse(`${loss}; choose another name, or add --force to replace it`);
    this.#claims.set(path, { target, info, isPassedOver: own?.kind === "result" || own?.kind === "report" });
  }
}

/** Undefined where an output's path leads to nothing yet. */
function infoOf(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.statSync(path);
  } catch (cause) {
    if (!(cause instanceof Deno.errors.NotFound)) throw new ResourceError(`write ${path}`, cause);
  }
}

/** It differs once a file has been replaced or written to. */
function stampOf(info?: Deno.FileInfo): string {
  return info?.size ? `${info.ino} ${info.size} ${info.mtime?.getTime()}` : "";
}

function checkNotInput(path: string, { dev, ino }: Deno.FileInfo, inputs: (string | undefined)[]): void {
  const isSame = (input: string): boolean => {
    try {
      // Importing node:fs would slow every start.
      const other = input === "-" ? process.getBuiltinModule("node:fs").fstatSync(0) : Deno.statSync(input);
      return ino ? other.dev === dev && other.ino === ino : Deno.realPathSync(input) === Deno.realPathSync(path);
    } catch {
      // Reading it will say what is wrong.
      return false;
    }
  };
  if (inputs.some((input) => input && isSame(input))) throw new ResourceError(`write ${path}`, "it is also an input");
}

/** Two commands that save one model take turns on its folder, and the second then finds it changed. */
function lock(target?: string): Disposable | undefined {
  // Windows opens no folder as a file.
  if (!target || Deno.build.os === "windows") return undefined;
  const file = Deno.openSync(dirname(target));
  try {
    file.lockSync(true);
  } catch {
    // Some network file systems have no locks. The check for changes still leaves only an instant.
  }
  return file;
}

async function pour(content: Output["content"], sink: { write(bytes: Uint8Array): Promise<number> }): Promise<void> {
  for (const bytes of inBatches(content)) {
    for (let written = 0; written < bytes.length;) written += await sink.write(bytes.subarray(written));
  }
}

function draftFor(target: string): string {
  return join(dirname(target), `.kedge-${crypto.randomUUID()}.tmp`);
}

/** Only trying tells whether a folder takes a new file: its mode knows nothing of mounts, quotas or access lists. */
async function tryDraft(path: string, target: string): Promise<void> {
  const draft = draftFor(target);
  await using _interrupts = await removingOnInterrupt(() => removeIfThere(draft));
  try {
    Deno.openSync(draft, { write: true, createNew: true }).close();
  } catch (cause) {
    throw new ResourceError(`write ${path} in the folder ${dirname(target)}`, cause);
  }
  removeIfThere(draft);
}

/** Every draft is made under this, so that an interrupt leaves none behind. */
async function removingOnInterrupt(removeDrafts: () => void): Promise<AsyncDisposable> {
  const listening = (await import("./interrupts.ts")).beforeInterrupt(removeDrafts);
  return {
    async [Symbol.asyncDispose](): Promise<void> {
      // An interrupt that came since the last pause is still heard. Deno takes two turns of its loop to pass one on.
      for (let turn = 0; turn < 2; turn++) await new Promise((resolve) => setTimeout(resolve));
      listening[Symbol.dispose]();
    },
  };
}

function removeIfThere(path: string): void {
  try {
    Deno.removeSync(path);
  } catch {
    // It was never made, or has been renamed.
  }
}
