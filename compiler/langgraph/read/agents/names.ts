// Finds, by text and syntax alone, the files that have to do with prebuilt agents.
import { memo } from "../../../graph/collections.js";
import { descendants, parseFile, ts, unwrap } from "../../../typescript/index.js";
import { nameOf } from "../models/names.js";
import { functionAround, nameOfFunction, type Invocation } from "../syntax.js";

export const MOST_CALLER_LEVELS = 2;

const MAKERS = ["createAgent", "createReactAgent", "createDeepAgent", "createSupervisor", "createSwarm", "entrypoint"];
const WORD = /[\p{ID_Continue}$]+/gu;
/** As in `a as b`, `{ a: b } = …` and `b = lib.a`. */
const RENAMES = [
  /(?<![\w$])(?<from>[\w$]+)\s+as\s+(?<to>[\w$]+)(?=[^{}]{0,2000}\}\s*(?:from\b|[;\r\n]|$))/g,
  /(?<![\w$])(?<from>[\w$]+)\s*:\s*(?<to>[\w$]+)(?=[^{}]{0,2000}\}\s*=[^=>])/g,
  /(?<![\w$])(?<to>[\w$]+)\s*=\s*(?:[\w$]+\.)?(?<from>[\w$]+)(?=\s*(?:[;\r\n]|$))/g,
];

export interface AgentFiles {
  /** The names that the project may call a maker of agents by. */
  names: Set<string>;
  /** The files that call one of those, and the files that may call or use what these make. */
  makers: string[];
  users: string[];
}

export function agentFiles(texts: ReadonlyMap<string, string>): AgentFiles {
  const naming = (words: ReadonlySet<string>): [string, string][] => {
    const some = [...words];
    const has = (text: string): boolean =>
      some.some((word) => text.includes(word)) && text.match(WORD)!.some((word) => words.has(word));
    return [...texts].filter(([, text]) => has(text));
  };
  const names = new Set(MAKERS);
  for (let size = 0; size < names.size;) {
    size = names.size;
    for (const [, text] of naming(names))
      for (const { groups } of RENAMES.flatMap((rename) => [...text.matchAll(rename)]))
        if (names.has(groups!.from!)) names.add(groups!.to!);
  }
  const parsed = memo((file: string) => parseFile(file, texts.get(file)!));
  const makers = naming(names)
    .map(([file]) => file)
    .filter((file) => callsByName(parsed(file), names).length > 0);
  if (makers.length === 0) return { names, makers, users: [] };

  const holders = new Set<string>();
  let called = names;
  for (let level = 0; level < MOST_CALLER_LEVELS; level++) {
    const functions = naming(called).flatMap(([file]) => callsByName(parsed(file), called).map(functionAround));
    called = new Set(functions.flatMap((fn) => (fn && nameOfFunction(fn)) ?? []));
    for (const name of called) holders.add(name);
  }
  const limiting = [...texts].filter(([, text]) => text.includes("recursionLimit"));
  return { names, makers, users: [...naming(holders), ...limiting].map(([file]) => file) };
}

export function callsByName(file: ts.SourceFile, names: ReadonlySet<string>): Invocation[] {
  const isNamed = (node: ts.Node): boolean => {
    if (!ts.isCallOrNewExpression(node)) return false;
    const callee = unwrap(node.expression);
    // Compiled CommonJS calls `(0, lib.name)(…)`.
    return names.has(nameOf(ts.isBinaryExpression(callee) ? callee.right : callee) ?? "");
  };
  return descendants(file, isNamed) as Invocation[];
}
