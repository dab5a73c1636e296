// The process behind the Python package. It answers one call at a time, on its standard input and output.
import { KedgeError } from "../../core/errors.ts";
import { ResourceError, UsageError } from "../errors.ts";
import { type Call, Session } from "./session.ts";
import { JOBS } from "./jobs.ts";
import { receive, send } from "./messages.ts";

// Nothing but messages may go to standard output.
console.log = console.info = console.debug = console.error;

function codeOf(error: unknown): string {
  if (error instanceof KedgeError) return error.code;
  if (error instanceof UsageError) return "invalid-option";
  if (error instanceof ResourceError) return "file-error";
  // A fault of our own ends the process, and the caller reports what it printed.
  throw error;
}

const session = new Session();
while (true) {
  const call = await receive<Call & { job: keyof typeof JOBS }>();
  send(
    await session.run(call, JOBS[call.job]).then(
      (answer) => ({ ...answer, isAnswer: true }),
      (error) => ({ error: { code: codeOf(error), message: error.message } }),
    ),
  );
}
