// What the code that runs a graph puts in a channel. The callers' files are not loaded, so this reads their text.
import path from "node:path";
import { writesIn } from "../../read/model.js";
import { importsOf } from "../files.js";
import { actionsOf, type Scene } from "./scene.js";

/** `unclear`: an input is made out of sight, and no code nearby gives the channel. `unseen`: nothing is seen to run the graph. */
export type Given = "filled" | "empty" | "unclear" | "unseen";

const RUNS =
  /(?:graph|workflow|app|agent|compile|pipeline|runnable)\w*(?:\([^()]*\))?[!?)]*\s*\.(?:invoke|stream\w*)(?:<[^()]*>)?\(\s*|\b(?:execute|run|invoke|stream)\w*(?:<[^()]*>)?\(\s*[\w.]*(?:graph|workflow)\w*,\s*/gi;
const NOTHING = /^(\[\s*\]|(0|undefined|null)\s*([,}\n]|$))/;
/** A type, or the declaration of a channel. */
const NO_VALUE =
  /^([A-Z]\w*(<.*>)?\[\]|(string|number|any|unknown)\b|(Readonly)?Array<|z\.|[\w.]*Annotation|new ReducedValue|\{\s*(reducer|value|default)\b)/;
const OF_A_RESULT = /^(final|result|output)\w*[!?]?\./i;
const TEST = /\.(test|spec)\.\w+$/;
const FRESH_ID = /uuid|random|nanoid|ulid|Date\.now/i;

export function givenFor(scene: Scene, key: string): Given {
  const { graph } = scene;
  const texts = withoutTests(scene);
  const callers = importsOf(texts, [graph.span.file]);
  const inputs = callers.flatMap((file) => {
    const text = outsideNodes(scene, file);
    return [...text.matchAll(RUNS)].map((call) => literalAt(text, call.index + call[0].length));
  });
  if (inputs.length === 0) return "unseen";
  const isHidden = inputs.some((input) => input === undefined || input.includes("..."));
  const near = isHidden ? [...importsOf(texts, callers), ...graph.fields.map(({ span }) => span.file)] : [];
  const channels = graph.fields.map(({ name }) => name);
  const nearby = [...new Set(near)].flatMap((file) => {
    const text = outsideNodes(scene, file);
    return valuesIn(text, key).filter(
      ({ value, at }) =>
        !OF_A_RESULT.test(value) && (text[at] === "." || isMostlyOf(channels, literalAround(text, at))),
    );
  });
  const values = [...inputs.flatMap((input) => valuesIn(input ?? "", key)), ...nearby]
    .map(({ value }) => value)
    .filter((value) => !NO_VALUE.test(value));
  if (!values.every((value) => NOTHING.test(value))) return "filled";
  return isHidden && values.length === 0 ? "unclear" : "empty";
}

/** Whether each thread's id that the project gives is made on the spot, so that a run may well be its thread's only one. */
export function startsNewThreads(scene: Scene): boolean {
  const ids = [...withoutTests(scene).values()].flatMap((text) =>
    [...text.matchAll(/\bthread_id["']?\s*[:=]\s*(?!string\b)([^\s=][^,;\n]*)/g)].map(([, value]) => {
      const name = /^(\w+)\s*(\}|$)/.exec(value!)?.[1];
      return (name && new RegExp(String.raw`\bconst ${name}\s*=(.*)`).exec(text)?.[1]) ?? value!;
    }),
  );
  return ids.length > 0 && ids.every((id) => FRESH_ID.test(id) && !/\?|\|\|/.test(id));
}

function withoutTests({ graph, texts }: Scene): Map<string, string> {
  return new Map([...texts].filter(([file]) => file === graph.span.file || !TEST.test(file)));
}

/** Whether most of the keys of an object literal are among some names, as those of an input are channels. */
function isMostlyOf(names: readonly string[], literal = "{}"): boolean {
  let depth = 0;
  const top = literal.replace(/[^]/g, (char) => {
    depth += "{[(".includes(char) ? 1 : "}])".includes(char) ? -1 : 0;
    return depth > 1 ? "" : char;
  });
  const keys = [...top.matchAll(/[{,\n]\s*["']?(\w+)["']?\s*(?=[:,}])/g)].map(([, key]) => key!);
  return 2 * keys.filter((key) => names.includes(key)).length > keys.length;
}

function literalAround(text: string, at: number): string | undefined {
  for (let start = at, depth = 0; start >= 0; start--) {
    depth += text[start] === "}" ? 1 : text[start] === "{" ? -1 : 0;
    if (depth < 0) return literalAt(text, start);
  }
  return undefined;
}

/** The start of each value that some code gives a key. It is empty for a shorthand and for a `push`. */
function valuesIn(text: string, key: string): { value: string; at: number }[] {
  const name = key.replace(/\W/g, ".");
  const entry = String.raw`[{,\n]\s*["']?${name}["']?\s*(?::\s*(?=([^]{1,60}))|[,}])`;
  const change = String.raw`\.${name}(?:\s*=(?!=)\s*(?=([^]{1,60}))|\.push\()`;
  return [...text.matchAll(new RegExp(`${entry}|${change}`, "g"))].map((found) => ({
    value: found[1] ?? found[2] ?? "",
    at: found.index,
  }));
}

/** The object literal that starts at a place, or that the constant named there is set to and stays. */
function literalAt(text: string, at: number): string | undefined {
  const name = /^(\w+)\s*([,)]|as\b)/.exec(text.slice(at, at + 100))?.[1];
  if (name) {
    const last = [...text.slice(0, at).matchAll(new RegExp(String.raw`\b${name}\b`, "g"))].at(-1);
    const isDeclared = last && text.slice(0, last.index).endsWith("const ");
    const start = isDeclared ? /^\w+\s*(:[^=;]*)?=\s*(?=\{)/.exec(text.slice(last.index, at)) : null;
    return last && start ? literalAt(text, last.index + start[0].length) : undefined;
  }
  if (text[at] !== "{") return undefined;
  for (let end = at, depth = 0; end < text.length; end++) {
    depth += text[end] === "{" ? 1 : text[end] === "}" ? -1 : 0;
    if (depth === 0) return text.slice(at, end + 1);
  }
  return undefined;
}

/** A file's text without the graph's own channels, nodes and writes, since what those hold or invoke is no input. */
function outsideNodes(scene: Scene, file: string): string {
  const own = actionsOf(scene).filter((action) => path.resolve(action.getSourceFile().fileName) === file);
  const written = scene.graph.nodes.flatMap(writesIn).filter(({ guessed }) => !guessed);
  const lines = new Set(
    [...written, ...scene.graph.fields].flatMap(({ span }) => (span.file === file ? span.line : [])),
  );
  const blank = (code: string): string => code.replace(/./g, " ");
  return own
    .reduce(
      (text, node) =>
        text.slice(0, node.getStart()) + blank(text.slice(node.getStart(), node.end)) + text.slice(node.end),
      scene.texts.get(file) ?? "",
    )
    .split("\n")
    .map((line, at) => (lines.has(at + 1) && line.search(RUNS) < 0 ? "" : line))
    .join("\n");
}
