// What a client is told of a failure: its code, and a message only where that is about the request itself.
import { Refusal, type GraphError } from "../../dsl/errors.js";

/** A refusal whose message is meant for the client. */
export class HttpError extends Error {
  override name = "HttpError";
  readonly status: number;
  readonly code: string;
  /** The part of the request that is at fault. */
  readonly field: string | undefined;

  constructor(status: number, code: string, message: string, field?: string) {
    super(message);
    this.status = status;
    this.code = code;
    this.field = field;
  }
}

export function badRequest(field: string, problem: string): HttpError {
  return new HttpError(400, "invalid-input", `${field} ${problem}`, field);
}

export function notFound(what: string): HttpError {
  return new HttpError(404, "not-found", `There is no such ${what}`);
}

export function unsupported(what: string, field?: string): HttpError {
  return new HttpError(422, "unsupported", `graphc does not support ${what}`, field);
}

const STATUSES: Readonly<Record<string, number>> = {
  "invalid-input": 400,
  "invalid-update": 400,
  unsaveable: 400,
  "invalid-resume": 409,
  "thread-busy": 409,
  "thread-paused": 409,
  "thread-mismatch": 409,
  limit: 429,
  storage: 503,
};

/** These can quote a thread's state, a database's address, or what a reducer or a schema has thrown. A `Refusal` is in our own words. */
function isPrivate({ code, cause }: GraphError): boolean {
  return code === "storage" || code === "thread-mismatch" || (cause !== undefined && !(cause instanceof Refusal));
}

/** `isWhole` says whether the client is told all that there is to know, so that the log need not. */
export function refusalOf(error: unknown): { refusal: HttpError; isWhole: boolean } {
  if (error instanceof HttpError) return { refusal: error, isWhole: true };
  const known =
    (error as Error | undefined)?.name === "GraphError" ? (error as GraphError & { field?: string }) : undefined;
  // An answer of the wrong type is no conflict.
  const status = known && (known.field === undefined ? STATUSES[known.code] : 400);
  if (!known || !status) return { refusal: new HttpError(500, "internal", SEE_THE_LOG), isWhole: false };
  const isWhole = !isPrivate(known);
  return { refusal: new HttpError(status, known.code, isWhole ? known.message : SEE_THE_LOG, known.field), isWhole };
}

export const SEE_THE_LOG = "The server's log has the details";

export function errorResponse({ status, code, message, field }: HttpError): Response {
  const headers: Record<string, string> = status === 429 || status === 503 ? { "retry-after": "1" } : {};
  return Response.json({ code, message, field }, { status, headers });
}
