// Search by meaning: each value is embedded as it is put, and a query is compared with every item that passes the filter.
import { GraphError } from "../errors.js";
import { fromBase64, toBase64 } from "../saving/bytes.js";

/** One vector for each text. With LangChain: `(texts) => embeddings.embedDocuments(texts)`. */
export type Embed = (texts: string[]) => Promise<ArrayLike<number>[]> | ArrayLike<number>[];

/** The strings in a value, which are what it means. */
function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return [];
  return (value instanceof Map || value instanceof Set ? [...value.values()] : Object.values(value)).flatMap(textsIn);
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

export class Meanings {
  private readonly embed: Embed;

  constructor(embed: Embed) {
    this.embed = embed;
  }

  private async vectors(values: readonly unknown[]): Promise<Float32Array[]> {
    const texts = values.map((value) => textsIn(value).join("\n"));
    // Providers refuse an empty text, and it is near to nothing.
    const asked = texts.filter((text) => text !== "");
    const given = asked.length > 0 ? await this.embed(asked) : [];
    const vectors = Array.isArray(given) ? given.map((vector) => Float32Array.from(vector)) : [];
    if (
      vectors.length !== asked.length ||
      vectors.some((vector) => vector.length === 0 || !vector.every(Number.isFinite))
    ) {
      throw new GraphError("invalid-input", "`embed` must take a list of texts, and give a list of numbers for each");
    }
    return texts.map((text) => (text === "" ? new Float32Array() : vectors.shift()!));
  }

  /** In the form that is stored. */
  async ofValues(values: readonly unknown[]): Promise<string[]> {
    return (await this.vectors(values)).map((vector) => toBase64(new Uint8Array(vector.buffer)));
  }

  /** An item that was put with no `embed`, or with one of another size, is embedded now. */
  async scores(query: string, items: readonly { value: unknown; vector: string | null }[]): Promise<number[]> {
    const [wanted] = (await this.vectors([query])) as [Float32Array];
    const saved = items.map(({ vector }) => new Float32Array(fromBase64(vector ?? "").buffer));
    const isMissing = (at: number): boolean => wanted.length > 0 && saved[at]!.length !== wanted.length;
    const made = await this.vectors(items.filter((_, at) => isMissing(at)).map(({ value }) => value));
    return saved
      .map((vector, at) => (isMissing(at) ? made.shift()! : vector))
      .map((vector) => (vector.length === wanted.length ? cosine(wanted, vector) : 0));
  }
}
