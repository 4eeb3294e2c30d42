// Pins what each entry exports. After a change that breaks no program, `npx vitest run test/api -u` pins it again.
import fs from "node:fs";
import path from "node:path";
import { ts } from "ts-morph";
import { expect, test } from "vitest";
import { TABLE } from "../dist/compiler/diagnostics/messages.js";
import { TABLE as LANGGRAPH } from "../dist/compiler/langgraph/check/messages.js";
import { ROOT } from "./support/project.js";

const { exports } = JSON.parse(fs.readFileSync(path.join(ROOT, "package.json"), "utf8"));
const entries = Object.entries<any>(exports).flatMap(([name, { types }]) =>
  types ? { name: path.posix.join("graphc", name), file: path.join(ROOT, types) } : [],
);
const program = ts.createProgram(
  entries.map(({ file }) => file),
  { module: ts.ModuleKind.NodeNext, types: [], noLib: true },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });
const resolved = (symbol: ts.Symbol) =>
  symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

/** The declarations of a name, and of the types that they are built from. Classes that it only mentions are insides. */
function collect(symbol: ts.Symbol, found: Set<ts.Node>) {
  for (const declaration of resolved(symbol).declarations ?? []) {
    if (found.has(declaration) || !declaration.getSourceFile().fileName.startsWith(path.join(ROOT, "dist"))) continue;
    found.add(declaration);
    const visit = (node: ts.Node) => {
      const used = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
      if (used && resolved(used).flags & (ts.SymbolFlags.TypeAlias | ts.SymbolFlags.Interface)) collect(used, found);
      ts.forEachChild(node, visit);
    };
    visit(declaration);
  }
}

test("the public names and types are as they were pinned", async () => {
  const found = new Set<ts.Node>();
  const lists = entries.map(({ name, file }) => {
    const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)!)!);
    for (const symbol of symbols) collect(symbol, found);
    return [`# ${name}`, ...symbols.map((symbol) => symbol.name).sort()].join("\n");
  });
  const texts = [...found].map((node) =>
    printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()).replace(/^(export )?(declare )?/, ""),
  );
  const codes = Object.entries({ ...LANGGRAPH, ...TABLE }).map(([code, { severity }]) => `${code}: ${severity}`);
  lists.push(["# Diagnostic codes", ...codes.sort()].join("\n"));
  await expect([...lists, "# Declarations", ...texts.sort()].join("\n\n") + "\n").toMatchFileSnapshot("api.txt");
});
