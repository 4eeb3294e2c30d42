import type { Context } from "hono";
import type { Values } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import { badRequest, HttpError } from "./errors.js";

export const DEEPEST_BODY = 64;

/** A request's JSON object. An empty body is `{}`. */
export async function readBody(c: Context): Promise<Values> {
  const text = await textOf(c.req.raw, c.get("maxBodyBytes") as number);
  if (text.trim() === "") return {};
  refuseDeep(text);
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch (error) {
    throw badRequest("body", `is not JSON: ${(error as Error).message}`);
  }
  if (!isUpdate(body)) throw badRequest("body", "must be a JSON object");
  return body;
}

/** Hono's `bodyLimit` copies a request that has no length, which fails on one that Node's adapter has made. */
async function textOf(request: Request, most: number): Promise<string> {
  const check = (bytes: number): void => {
    if (bytes > most) throw new HttpError(413, "too-large", `A body holds at most ${most} bytes`, "body");
  };
  const length = request.headers.get("content-length");
  check(Number(length));
  if (length !== null || !request.body) return request.text();
  let bytes = 0;
  const counting = new TransformStream<Uint8Array>({
    transform: (chunk, next) => (check((bytes += chunk.length)), next.enqueue(chunk)),
  });
  return new Response(request.body.pipeThrough(counting)).text();
}

/** Before parsing, since millions of open brackets would take long to build. */
function refuseDeep(text: string): void {
  for (let [at, depth, isInString] = [0, 0, false]; at < text.length; at++) {
    const char = text[at];
    if (isInString) {
      if (char === "\\") at++;
      else if (char === '"') isInString = false;
    } else if (char === '"') isInString = true;
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > DEEPEST_BODY)
      throw new HttpError(400, "too-deep", `The body is nested more than ${DEEPEST_BODY} deep`, "body");
  }
}
