// Search by meaning: each value is embedded as it is put, and a query is compared with every item that passes the filter.
import { invalidInput } from "../dsl/errors.js";
import type { Json } from "../dsl/saved.js";
import { fromBase64, toBase64 } from "../saving/bytes.js";

/** One vector for each text. With LangChain: `(texts) => embeddings.embedDocuments(texts)`. */
export type Embed = (texts: string[]) => Promise<ArrayLike<number>[]> | ArrayLike<number>[];

/** Providers cap the number of texts in one request. */
const BATCH = 64;

/** The strings in a value as it is saved, so what a class leaves out of that is not sent to `embed` either. */
function textsIn(json: Json): string[] {
  if (typeof json === "string") return [json];
  if (typeof json !== "object" || json === null) return [];
  if (Array.isArray(json) || !Object.hasOwn(json, "$")) return Object.values(json).flatMap(textsIn);
  if (json.$ === "class" || json.$ === "Set") return textsIn(json.v!);
  return Array.isArray(json.v) ? (json.v as [Json, Json][]).flatMap(([, item]) => textsIn(item)) : [];
}

function cosine(a: Float32Array, b: Float32Array): number {
  let [dot, first, second] = [0, 0, 0];
  for (let at = 0; at < a.length; at++) {
    dot += a[at]! * b[at]!;
    first += a[at]! ** 2;
    second += b[at]! ** 2;
  }
  return dot === 0 ? 0 : dot / Math.sqrt(first * second);
}

export class Embedder {
  private readonly embed: Embed;

  constructor(embed: Embed) {
    if (typeof embed !== "function")
      throw invalidInput("`embed` must be a function, such as (texts) => embeddings.embedDocuments(texts)");
    this.embed = embed;
  }

  private async vectors(values: readonly Json[]): Promise<Float32Array[]> {
    const batches: Float32Array[][] = [];
    for (let at = 0; at < values.length; at += BATCH) batches.push(await this.batch(values.slice(at, at + BATCH)));
    return batches.flat();
  }

  private async batch(values: readonly Json[]): Promise<Float32Array[]> {
    const texts = values.map((value) => textsIn(value).filter(Boolean).join("\n"));
    // Providers refuse an empty text, and it is near to nothing.
    const asked = texts.filter((text) => text !== "");
    const given = asked.length > 0 ? await this.embed(asked) : [];
    const vectors = Array.isArray(given) ? given.map((vector) => Float32Array.from(vector ?? [])) : [];
    if (
      vectors.length !== asked.length ||
      vectors.some((vector) => vector.length === 0 || !vector.every(Number.isFinite))
    ) {
      throw invalidInput("`embed` must take a list of texts, and give a list of numbers for each");
    }
    return texts.map((text) => (text === "" ? new Float32Array() : vectors.shift()!));
  }

  /** In the form that is stored. */
  async ofValues(values: readonly Json[]): Promise<string[]> {
    return (await this.vectors(values)).map((vector) => toBase64(new Uint8Array(vector.buffer)));
  }

  /** An item that was put with no `embed`, or with one of another size, is embedded now. */
  async scores(query: string, items: readonly { value: Json; vector: string | null }[]): Promise<number[]> {
    const [wanted] = (await this.vectors([query])) as [Float32Array];
    const saved = items.map(({ vector }) => new Float32Array(fromBase64(vector ?? "").buffer));
    const isMissing = (at: number): boolean => wanted.length > 0 && saved[at]!.length !== wanted.length;
    const made = await this.vectors(items.filter((_, at) => isMissing(at)).map(({ value }) => value));
    return saved
      .map((vector, at) => (isMissing(at) ? made.shift()! : vector))
      .map((vector) => (vector.length === wanted.length ? cosine(wanted, vector) : 0));
  }
}
