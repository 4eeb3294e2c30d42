export function toBase64(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(text);
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

let encoder: InstanceType<typeof TextEncoder> | undefined;
let decoder: InstanceType<typeof TextDecoder> | undefined;

export function utf8(text: string): Uint8Array<ArrayBuffer> {
  return (encoder ??= new TextEncoder()).encode(text);
}

export function fromUtf8(bytes: Uint8Array): string {
  return (decoder ??= new TextDecoder()).decode(bytes);
}

let tables: Int32Array | undefined;

/** Eight tables of 256: what a byte adds to the CRC when 0 to 7 more bytes follow it. */
function crcTables(): Int32Array {
  const all = new Int32Array(8 * 256);
  for (let at = 0; at < all.length; at++) {
    let crc = at < 256 ? at : all[at - 256]!;
    for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
    all[at] = crc;
  }
  return all;
}

/** The CRC-32 of some parts, one after another. It takes eight bytes at a time. */
export function crc32(...parts: Uint8Array[]): number {
  const table = (tables ??= crcTables());
  let crc = -1;
  for (const part of parts) {
    let at = 0;
    for (const end = part.length - 7; at < end; at += 8) {
      crc =
        table[0x700 + ((crc ^ part[at]!) & 0xff)]! ^
        table[0x600 + (((crc >>> 8) ^ part[at + 1]!) & 0xff)]! ^
        table[0x500 + (((crc >>> 16) ^ part[at + 2]!) & 0xff)]! ^
        table[0x400 + ((crc >>> 24) ^ part[at + 3]!)]! ^
        table[0x300 + part[at + 4]!]! ^
        table[0x200 + part[at + 5]!]! ^
        table[0x100 + part[at + 6]!]! ^
        table[part[at + 7]!]!;
    }
    for (; at < part.length; at++) crc = table[(crc ^ part[at]!) & 0xff]! ^ (crc >>> 8);
  }
  return ~crc >>> 0;
}
