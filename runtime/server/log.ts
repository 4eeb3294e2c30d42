// The server's log: one line for each run, and one for each failure that a client is not told the whole of.
import { messageOf, type GraphError } from "../dsl/errors.js";
import type { User } from "../hosts/runner/request.js";
import type { RunInfo } from "../runs/info.js";
import type { RunStatus } from "../runs/queue.js";

interface LoggedError {
  code?: string | undefined;
  node?: string | undefined;
  message: string;
  /** Of what was first thrown. */
  stack?: string | undefined;
}

export type LogLine = { time: string } & (
  | {
      event: "run";
      run: string;
      thread: string;
      graph: string;
      user: string | undefined;
      status: RunStatus;
      /** From when it was accepted. */
      ms: number;
      starts: number;
      error?: LoggedError;
    }
  | { event: "error"; request?: string; error: LoggedError }
);

const DEEPEST_CAUSE = 8;

function loggedError(error: unknown): LoggedError {
  const { code, node } = Object(error) as Partial<GraphError>;
  let first = error as Partial<Error> | undefined;
  for (let depth = 0; first?.cause instanceof Error && depth < DEEPEST_CAUSE; depth++) first = first.cause;
  return { code, node, message: messageOf(error), stack: first?.name === "GraphError" ? undefined : first?.stack };
}

export function runLine(run: RunInfo, user: User | undefined): LogLine {
  const { id, thread, graph, status, starts, error, createdAt, updatedAt } = run;
  const facts = { run: id, thread, graph, user: user?.id, status, ms: +updatedAt - +createdAt, starts };
  return { time: updatedAt.toISOString(), event: "run", ...facts, ...(error && { error: loggedError(error) }) };
}

/** A query is left out, since it may hold a token. */
export function errorLine(error: unknown, request?: Request): LogLine {
  const where = request && { request: `${request.method} ${new URL(request.url).pathname}` };
  return { time: new Date().toISOString(), event: "error", ...where, error: loggedError(error) };
}

export function printLine(line: LogLine): void {
  console.log(JSON.stringify(line));
}
