// Which faults of a worker another attempt may mend, and what the caller is told of the rest.
import { GraphError } from "../../dsl/errors.js";
import { isOutage } from "../../storage/postgres/database.js";
import type { WorkflowEnd, Verdict } from "./protocol.js";
import { killed } from "./stop.js";

/** Unlike Node's own codes, such as EPIPE, one of PostgreSQL's starts with a digit or with one of four classes. */
const SQLSTATE = /^(\d[\dA-Z]|F0|HV|P0|XX)[\dA-Z]{3}$/;
/** A lost connection, a conflict, too many connections, and a server that stops or starts. */
const PASSING = /^(08|40|53300|57P)/;
/** A missing right, table or schema, a value or a feature that is not allowed, and a trigger that objects. */
const LASTING = /^(0A|22|3F|42|44|54|P0)/;

const REASONS: Readonly<Record<string, string>> = {
  "25006": "it is read-only",
  "28000": "the worker's role may not sign in",
  "28P01": "the password is wrong",
  "3D000": "it does not exist",
  "42501": "permission denied",
  "42P01": "a table is missing",
  "53100": "its disk is full",
  "57014": "a statement was cancelled or timed out",
};

const GO_ON = "once that is mended, go on with invoke(null)";

function sqlStateOf(error: unknown): string | undefined {
  const code = isOutage(error) ? ((error as GraphError).cause as { code?: unknown }).code : undefined;
  return typeof code === "string" && SQLSTATE.test(code) ? code : undefined;
}

/** The database is out of reach, which is worth waiting for however long it takes. */
export function isPassing(error: unknown): boolean {
  const code = sqlStateOf(error);
  return isOutage(error) && (code === undefined || PASSING.test(code));
}

/** The database would give the same answer again. A full disk, or a replica during a failover, is neither kind. */
export function isLasting(error: unknown): boolean {
  return LASTING.test(sqlStateOf(error) ?? "");
}

/** All that the history may hold of an error that a worker gives up on. */
export function verdictOn(error: unknown): Verdict {
  const code = sqlStateOf(error);
  return code === undefined ? "broken" : `refused ${code}`;
}

/** `detail` is the error's own message, which only the worker has. */
export function faultOf(verdict: WorkflowEnd, detail?: string): GraphError {
  const storage = (message: string): GraphError => new GraphError("storage", message);
  if (verdict.startsWith("refused ")) {
    const code = verdict.slice("refused ".length);
    const reason = detail ?? REASONS[code] ?? "the worker's log has the reason";
    return storage(`The database refused a worker: ${reason} (SQLSTATE ${code}); ${GO_ON}`);
  }
  switch (verdict) {
    case "unknown":
      return storage("A worker could not find this run; give it the same database as the client");
    case "unreadable":
      return storage("A worker could not read this run; give it the same `key` as the client");
    case "broken":
      return storage(`A worker keeps failing on this run: ${detail ?? "its log has the reason"}; ${GO_ON}`);
    case "gone":
      return new GraphError("aborted", "Temporal no longer has the run's workflow; invoke(null) goes on from there");
    default:
      return killed();
  }
}
