// The bytes of a row: the format's version, how it is sealed, and then JSON with either a checksum or AES-256-GCM. Both
// cover the row's address, so a row that is moved to another place counts as damaged.
import { GraphError, invalidInput } from "../dsl/errors.js";
import type { Json } from "../dsl/saved.js";
import { crc32, fromUtf8, toBase64, utf8 } from "./bytes.js";

/** The version of all that is stored: tables, rows and what they hold. */
export const FORMAT = 2;
/** The format in which rows last changed, which is the one that they name. */
const ROW_FORMAT = 1;

const [PLAIN, ENCRYPTED] = [0, 1];
const [HEAD, CHECKSUM, NONCE] = [2, 4, 12];

type Key = Awaited<ReturnType<typeof crypto.subtle.deriveKey>>;

export function refuseNewer(version: number, what: string): void {
  if (version <= FORMAT) return;
  throw new GraphError(
    "storage",
    `${what} is in format ${version}, and this graphc reads up to format ${FORMAT}; upgrade graphc`,
  );
}

export function isEncrypted(row: Uint8Array): boolean {
  return row[0]! <= ROW_FORMAT && row[1] === ENCRYPTED;
}

export class Envelope {
  private readonly secret: Uint8Array<ArrayBuffer> | undefined;
  private key: Promise<Key> | undefined;

  constructor(secret: string | Uint8Array | undefined) {
    // `new Uint8Array` would turn a number into that many zeros.
    if (typeof secret === "string") this.secret = utf8(secret);
    else if (ArrayBuffer.isView(secret) && secret.BYTES_PER_ELEMENT === 1) this.secret = new Uint8Array(secret);
    if (secret !== undefined && !(this.secret && this.secret.length >= 32)) {
      throw invalidInput("An encryption key must be at least 32 random bytes, as a string or a Uint8Array");
    }
  }

  async seal(text: string, address: string): Promise<Uint8Array> {
    const body = utf8(text);
    if (!this.secret) {
      const row = new Uint8Array(HEAD + CHECKSUM + body.length);
      row.set([ROW_FORMAT, PLAIN]);
      new DataView(row.buffer).setUint32(HEAD, crc32(utf8(address), body));
      row.set(body, HEAD + CHECKSUM);
      return row;
    }
    const iv = crypto.getRandomValues(new Uint8Array(NONCE));
    const sealed = await crypto.subtle.encrypt(
      { name: "AES-GCM", iv, additionalData: utf8(address) },
      await this.derive(),
      body,
    );
    const row = new Uint8Array(HEAD + NONCE + sealed.byteLength);
    row.set([ROW_FORMAT, ENCRYPTED, ...iv]);
    row.set(new Uint8Array(sealed), HEAD + NONCE);
    return row;
  }

  /** `what` names the row in a message. */
  async open(row: Uint8Array, address: string, what: string): Promise<Json> {
    const refuse = (problem: string): never => {
      throw new GraphError("storage", `${what} ${problem}`);
    };
    if (row.length < HEAD + CHECKSUM || row[0] === 0) refuse("is damaged");
    if (row[0]! > ROW_FORMAT) refuse(`is damaged, or is in format ${row[0]} and needs a newer graphc`);
    let body = row.subarray(HEAD + CHECKSUM);
    if (row[1] === ENCRYPTED) {
      if (!this.secret) refuse("is encrypted, and no `key` was given");
      const cipher = {
        name: "AES-GCM",
        iv: new Uint8Array(row.subarray(HEAD, HEAD + NONCE)),
        additionalData: utf8(address),
      };
      const opened = crypto.subtle.decrypt(cipher, await this.derive(), new Uint8Array(row.subarray(HEAD + NONCE)));
      body = new Uint8Array(await opened.catch(() => refuse("is damaged, or was encrypted with another key")));
    } else if (
      row[1] !== PLAIN ||
      new DataView(row.buffer, row.byteOffset).getUint32(HEAD) !== crc32(utf8(address), body)
    )
      refuse("is damaged");
    return JSON.parse(fromUtf8(body)) as Json;
  }

  /** Stands for a text in an index. With a key, it says nothing of the text to one who lacks that. */
  async tag(text: string): Promise<string> {
    const digest = await crypto.subtle.digest("SHA-256", utf8(text));
    if (!this.secret) return toBase64(new Uint8Array(digest, 0, 18));
    const secret = await crypto.subtle.importKey("raw", this.secret, "HKDF", false, ["deriveBits"]);
    const hkdf = { name: "HKDF", hash: "SHA-256", salt: utf8("graphc tag"), info: digest };
    return toBase64(new Uint8Array(await crypto.subtle.deriveBits(hkdf, secret, 18 * 8)));
  }

  private derive(): Promise<Key> {
    const hkdf = { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: utf8("graphc") };
    return (this.key ??= crypto.subtle
      .importKey("raw", this.secret!, "HKDF", false, ["deriveKey"])
      .then((secret) =>
        crypto.subtle.deriveKey(hkdf, secret, { name: "AES-GCM", length: 256 }, false, ["encrypt", "decrypt"]),
      ));
  }
}
