import type { Context } from "hono";
import type { Values } from "../../engine/machine.js";
import { isUpdate } from "../../engine/task.js";
import { badRequest, HttpError } from "./errors.js";

export const DEEPEST_BODY = 64;

/** A request's JSON object. An empty body is `{}`. The app has limited its size. */
export async function readBody(c: Context): Promise<Values> {
  const text = await c.req.text();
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
