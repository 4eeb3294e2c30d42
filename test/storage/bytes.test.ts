import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { crc32 } from "../../runtime/saving/bytes.js";

test("the checksum is gzip's, at every length and wherever the parts are cut", () => {
  for (const length of [...Array(40).keys(), 1027]) {
    const bytes = Uint8Array.from({ length }, (_, at) => at * 151 + length * 37);
    const zipped = gzipSync(bytes);
    const expected = zipped.readUInt32LE(zipped.length - 8);
    for (let cut = 0; cut <= length; cut++) expect(crc32(bytes.subarray(0, cut), bytes.subarray(cut))).toBe(expected);
  }
});
