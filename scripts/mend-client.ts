// Mends faults of TypeScript's client as it is built in. test/cli/typescript-differences.test.ts shows each.
import path from "node:path";
import { NodeFlags } from "typescript/ast";

/** A `@type` comment gives a function in JavaScript one more child, which the client takes for the next that it knows. */
function fromEnd(part: string, place: number): [string, string] {
  const given = `this.getNamedChild("${part}")`;
  const mended = `const given = ${given};
    if (!given || !(this.flags & ${NodeFlags.JavaScriptFile})) return given;
    const children = [];
    this.forEachChild((child) => void children.push(child));
    return children.at(${place});`;
  return [`return ${given};`, mended];
}

const DECODER = "class Wtf8Decoder extends TextDecoder {";

const MENDS = new Map<string, [from: string, to: string][]>([
  ["node.generated.js", [fromEnd("body", -1), fromEnd("equalsGreaterThanToken", -2)]],
  // It takes a U+FEFF at the start of any literal for a byte order mark, and drops it.
  ["wtf8.js", [[DECODER, `${DECODER} constructor() { super("utf-8", { ignoreBOM: true }); }`]]],
]);

/** The code of one of the client's files, if it needs mending. */
export function mendClient(code: string, file: string): string | undefined {
  return MENDS.get(path.basename(file))?.reduce((text, [from, to]) => {
    if (!text.includes(from)) throw new Error(`${file} has changed; see whether it still needs mending`);
    return text.replace(from, to);
  }, code);
}
