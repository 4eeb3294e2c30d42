// A setting that code reads as if its schema's default applied, where no caller is seen to give it.
import { uniqueBy } from "../../graph/collections.js";
import type { LangGraphAnalysis } from "./analyse.js";
import { finding, type LangGraphFinding } from "./messages.js";

export function checkSettings({ graph }: LangGraphAnalysis, texts: ReadonlyMap<string, string>): LangGraphFinding[] {
  return uniqueBy(graph.settings ?? [], ({ name }) => name)
    .filter(({ name }) => !isGiven(name, texts))
    .map(({ name, span, reader }) =>
      finding("read-before-write", span, { field: name, reader, sure: false, path: [], isSetting: true }),
    );
}

function isGiven(name: string, texts: ReadonlyMap<string, string>): boolean {
  const entry = new RegExp(String.raw`(?<![.\w])${name.replace(/\W/g, ".")}["']?\s*(?::([^,\n]*)|,|\}(?!\s*=))`, "g");
  const gives = ([, value = ""]: RegExpMatchArray): boolean => !/^\s*(Annotation|z\.)/.test(value);
  return [...texts.values()].some(
    (text) => /\b(configurable|context)["']?\s*[:,}]/.test(text) && [...text.matchAll(entry)].some(gives),
  );
}
