// Which specs a change can have touched: a spec reads the same while its fingerprint stays the same.
import { hash } from "node:crypto";
import { ts } from "ts-morph";
import type { Loaded } from "./program.js";

/** TypeScript's own record of every kind of import, which its published types leave out. */
interface Resolutions {
  forEachResolvedModule: (
    visit: (found: ts.ResolvedModuleWithFailedLookupLocations & { alternateResult?: string }, name: string) => void,
    file: ts.SourceFile,
  ) => void;
}

/** Whether a file can change the types of one that does not import it. Packages are all taken to. */
function isShared(program: ts.Program, file: ts.SourceFile): boolean {
  if (program.isSourceFileFromExternalLibrary(file)) return true;
  if (file.fileName.endsWith(".json")) return false;
  const declaresGlobally = (statement: ts.Statement): boolean =>
    ts.isNamespaceExportDeclaration(statement) ||
    (ts.isModuleDeclaration(statement) &&
      (ts.isStringLiteral(statement.name) || (statement.flags & ts.NodeFlags.GlobalAugmentation) !== 0));
  return !ts.isExternalModule(file) || /\.[cm]?jsx?$/.test(file.fileName) || file.statements.some(declaresGlobally);
}

/** A fingerprint covers the settings, the shared files, the spec, and all that those import. */
export function fingerprinter(
  { program, settings }: Loaded,
  digestOf: (file: string) => string,
): (spec: string) => string {
  const described = new Map<ts.SourceFile, { text: string; imports: ts.SourceFile[] }>();
  const describe = (file: ts.SourceFile): { text: string; imports: ts.SourceFile[] } => {
    const { fileName, impliedNodeFormat, referencedFiles } = file;
    const isLibrary = program.isSourceFileDefaultLibrary(file) && fileName.startsWith("/node_modules/typescript/");
    const parts: unknown[] = [fileName, isLibrary || digestOf(fileName), impliedNodeFormat];
    const names = referencedFiles.map((one) => ts.resolveTripleslashReference(one.fileName, fileName));
    (program as unknown as Resolutions).forEachResolvedModule(({ resolvedModule, alternateResult }, name) => {
      parts.push(name, resolvedModule, alternateResult);
      if (resolvedModule) names.push(resolvedModule.resolvedFileName);
    }, file);
    parts.push(program.isSourceFileFromExternalLibrary(file));
    return { text: JSON.stringify(parts), imports: names.flatMap((name) => program.getSourceFile(name) ?? []) };
  };
  const closure = (files: Set<ts.SourceFile>, except?: ReadonlySet<ts.SourceFile>): string => {
    let text = "";
    for (const file of files) {
      const one = described.get(file) ?? describe(file);
      described.set(file, one);
      text += one.text;
      for (const imported of one.imports) if (!except?.has(imported)) files.add(imported);
    }
    return text;
  };
  const shared = new Set(program.getSourceFiles().filter((file) => isShared(program, file)));
  const common = hash("sha256", settings + closure(shared));
  return (spec) => {
    const file = program.getSourceFile(spec);
    return hash("sha256", common + spec + (file ? closure(new Set([file]), shared) : ""));
  };
}
