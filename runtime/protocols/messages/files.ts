// Files and images, which libraries hold as bytes, as base64 or by address.
import { badRequest } from "../../hosts/http/errors.js";
import { toBase64, utf8 } from "../../saving/bytes.js";
import type { FilePart } from "./message.js";
import { firstText, recordOf } from "./values.js";

const DATA_URL = /^data:([\w.+-]{1,100}\/[\w.+-]{1,150})(?:;[\w-]{1,40}=[\w.-]{1,40}){0,4};base64,/;
const ADDRESS = /^[a-z][\w+.-]{0,30}:/i;

/** Nothing for a file that only its provider can find. */
export function savedFile(data: unknown, mediaType: string | undefined, filename?: string): FilePart[] {
  const url = urlOf(data, mediaType ?? "application/octet-stream");
  if (url === undefined) return [];
  const own = DATA_URL.exec(url)?.[1] ?? mediaType ?? "application/octet-stream";
  return [{ type: "file", mediaType: own, url, ...(filename !== undefined && { filename }) }];
}

function urlOf(data: unknown, mediaType: string): string | undefined {
  if (data instanceof URL) return data.href;
  if (data instanceof ArrayBuffer) return urlOf(new Uint8Array(data), mediaType);
  if (data instanceof Uint8Array) return urlOf(toBase64(data), mediaType);
  if (typeof data === "string") return ADDRESS.test(data) ? data : `data:${mediaType};base64,${data}`;
  const { data: inner, url, text } = recordOf(data);
  const content = inner ?? url ?? (typeof text === "string" ? utf8(text) : undefined);
  return content === undefined ? undefined : urlOf(content, mediaType);
}

export function base64Of({ url }: FilePart): string | undefined {
  const start = DATA_URL.exec(url);
  return start ? url.slice(start[0].length) : undefined;
}

/** A client sends a file's content. The AI SDK would download an address from this server, on each later turn too. */
export function clientFile(url: unknown, filename: unknown, field: string): FilePart {
  const start = typeof url === "string" ? DATA_URL.exec(url) : null;
  if (!start)
    throw badRequest(
      field,
      "must hold the file itself, as data:TYPE;base64,…; the server fetches no address for a client",
    );
  const [mediaType, data] = [start[1]!.toLowerCase(), start.input.slice(start[0].length)];
  if (data === "" || data.length % 4 !== 0 || /[^A-Za-z\d+/]/.test(data.replace(/==?$/, "")))
    throw badRequest(field, data === "" ? "is an empty file" : "is not valid base64");
  return savedFile(data, mediaType, firstText(filename)?.slice(0, 255))[0]!;
}
