// About how much memory a JSON value takes, erring high: every character counts as two bytes.
import type { Json } from "../dsl/saved.js";
import { forgetEarlier } from "./double-buffer.js";
import { sharedStart } from "./patch.js";

const [SLOT, TEXT, CONTAINER, KEY] = [8, 24, 56, 32];

export function footprint(json: Json): number {
  if (typeof json === "string") return SLOT + TEXT + 2 * json.length;
  if (typeof json !== "object" || json === null) return 2 * SLOT;
  let bytes = SLOT + CONTAINER;
  if (Array.isArray(json)) for (const item of json) bytes += footprint(item);
  else for (const key of Object.keys(json)) bytes += KEY + 2 * key.length + footprint(json[key]!);
  return bytes;
}

/** The footprint of a value whose earlier version took `bytes`. The items that two lists begin with are not looked into. */
export function footprintAfter(earlier: Json, bytes: number, json: Json): number {
  if (json === earlier) return bytes;
  if (!Array.isArray(json) || !Array.isArray(earlier)) return footprint(json);
  const shared = sharedStart(earlier, json);
  return shared === 0 ? footprint(json) : bytes - footprint(earlier.slice(shared)) + footprint(json.slice(shared));
}

/**
 * Makes a value hold no more than its footprint, and leaves it equal. A piece of a text keeps the whole text in memory, so
 * each is put back as a copy. `earlier` has been through this, and what it shares is not looked into.
 */
export function detached(json: Json, earlier: Json | undefined): Json {
  if (json === earlier) return earlier;
  // To cut a joined text, the engine first copies it.
  if (typeof json === "string") return ` ${json}`.slice(1);
  if (typeof json !== "object" || json === null) return json;
  forgetEarlier(json);
  if (Array.isArray(json)) {
    const old = Array.isArray(earlier) ? earlier : [];
    for (let at = 0; at < json.length; at++) json[at] = detached(json[at]!, old[at]);
  } else {
    const old = typeof earlier === "object" && earlier !== null && !Array.isArray(earlier) ? earlier : {};
    for (const key of Object.keys(json)) json[key] = detached(json[key]!, old[key]);
  }
  return json;
}
