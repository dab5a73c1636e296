/** The command was called wrongly: exit status 2. */
export class UsageError extends Error {
  override readonly name = "UsageError";
}

/** A file, port or download that the command needs is not to be had: exit status 1. */
export class ResourceError extends Error {
  override readonly name = "ResourceError";

  constructor(action: string, cause: unknown) {
    // Deno ends its messages with the system call and the path, which the action already names.
    const reason = cause instanceof Error ? cause.message.replace(/ \(os error \d+\).*/s, "") : String(cause);
    super(`Cannot ${action}: ${reason}`, { cause });
  }
}
