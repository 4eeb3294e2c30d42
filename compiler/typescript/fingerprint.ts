// Which specs a change can have touched: a spec reads the same while its fingerprint stays the same.
import { hash } from "node:crypto";
import path from "node:path";
import * as ts from "./ast.js";
import type { Loaded } from "./programs.js";
import { slashed } from "./server.js";

/** Whether a file can change the types of one that does not import it. */
function isGlobal(file: ts.SourceFile): boolean {
  if (file.fileName.endsWith(".json")) return false;
  const declaresGlobally = (statement: ts.Statement): boolean =>
    ts.isNamespaceExportDeclaration(statement) ||
    (ts.isModuleDeclaration(statement) && (ts.isStringLiteral(statement.name) || statement.name.text === "global"));
  return !ts.isExternalModule(file) || /\.[cm]?jsx?$/.test(file.fileName) || file.statements.some(declaresGlobally);
}

function isInPackage(file: string): boolean {
  return file.includes("/node_modules/");
}

/** Whether an installed file may import one of the project's own: by `paths`, through a linked package, or by its path. */
function leadsOutTest({ program, texts, links }: Loaded): (file: string) => boolean {
  const own = program.fileNames.filter((name) => !isInPackage(name));
  const namesUnder = (target: string): string[] => {
    const [folder = ""] = target.split("*");
    return own.flatMap((file) => (file.startsWith(folder) ? file.slice(folder.length).split(/[/.]/, 1) : []));
  };
  // A bare `*`, as `baseUrl` becomes, matches every import.
  const aliases = Object.entries(program.options.paths ?? {}).flatMap(
    ([pattern, targets]) => pattern.split("*")[0] || targets.flatMap(namesUnder),
  );
  const linked = [...links].flatMap(([at, real]) => (isInPackage(at) && !isInPackage(real) ? packageOf(at) : []));
  const tops = own.map((file) => file.slice(0, file.indexOf("/", 1) + 1) || file);
  const starts = [...new Set([...aliases, ...linked, ...tops])].map((one) => one.replace(/[^\w/]/g, "\\$&"));
  const named = new RegExp(`["'](?:${starts.join("|")})`);
  return (file) => {
    const text = texts.get(file) ?? "";
    const depth = file.slice(file.indexOf("/node_modules/") + 1).split("/").length - 1;
    return named.test(text) || text.includes("../".repeat(depth));
  };
}

/** The name by which an installed file's package is imported. */
function packageOf(file: string): string {
  const [first = "", second = ""] = file.split("/node_modules/").at(-1)!.split("/");
  if (first === "@types") return second.replace(/^(.+)__/, "@$1/");
  return first.startsWith("@") ? `${first}/${second}` : first;
}

/**
 * A fingerprint covers the settings, the shared files, the spec, and all that those import. Every installed file is shared, and
 * its tree is not fetched: where its imports lead follows from which files there are, their manifests and their links.
 */
export function fingerprinter(loaded: Loaded, digestOf: (file: string) => string): (spec: string) => string {
  const { program, settings, roots, texts, links } = loaded;
  const mayLeadOut = leadsOutTest(loaded);
  const files = program.fileNames
    .filter((name) => !isInPackage(name) || roots.includes(name) || mayLeadOut(name))
    .map((name) => program.getSourceFile(name)!);
  const imports = program.importsOf(files);
  const formats = program.formatsOf(files);
  const described = new Map<string, { text: string; next: string[] }>(
    files.map(({ fileName, referencedFiles }, at) => {
      const found = imports[at]!.map(({ specifier, resolved }) => [specifier.text, resolved] as const);
      const next = [
        ...referencedFiles.map((one) => path.posix.join(fileName, "..", one.fileName)),
        ...found.flatMap(([, resolved]) => resolved?.resolvedFileName ?? []),
      ];
      return [fileName, { text: JSON.stringify([fileName, digestOf(fileName), formats[at], found]), next }];
    }),
  );
  const closure = (names: Set<string>, except?: ReadonlySet<string>): string => {
    let text = "";
    for (const name of names) {
      const one = described.get(name);
      text += one?.text ?? name + (texts.has(name) ? digestOf(name) : "");
      for (const next of one?.next ?? []) if (!except?.has(next)) names.add(next);
    }
    return text;
  };

  const reached = new Set(roots);
  closure(reached);
  // One that no import of the project leads to has come in through a package, or through `types`.
  const isShared = (name: string): boolean =>
    isInPackage(name) || !reached.has(name) || isGlobal(program.getSourceFile(name)!);
  const manifests = [...texts.keys()].filter((name) => isInPackage(name) && name.endsWith("/package.json"));
  const shared = new Set([...program.fileNames.filter(isShared), ...manifests].sort());
  // Overloads that several files add to one interface are tried in the order of those files.
  const order = [...program.libraryNames, ...program.fileNames.filter((name) => shared.has(name))].join();
  const common = hash("sha256", settings + order + closure(shared) + [...links].map(String).sort().join());
  return (spec) => hash("sha256", common + spec + closure(new Set([slashed(spec)]), shared));
}
