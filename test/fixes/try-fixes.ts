// Applies each fix to a copy of its spec, and checks all the copies in one program.
import fs from "node:fs";
import path from "node:path";
import { check, type Diagnostic, type Edit, type Fix } from "graphc/compiler";
import { Project, ts } from "ts-morph";

export interface Tried {
  diagnostic: Diagnostic;
  fix: Fix;
  /** The text of each file that the fix has changed. */
  texts: string[];
  left: Diagnostic[];
  /** What is wrong with the fix. */
  faults: string[];
}

/** By TypeScript's own count of lines, and with none of graphc's code. */
export function edited(whole: string, edits: readonly Edit[]) {
  const [, mark, text] = /^(\uFEFF?)(.*)$/s.exec(whole)!;
  const file = ts.createSourceFile("a.ts", text!, ts.ScriptTarget.Latest);
  const at = (line: number, column: number) => file.getPositionOfLineAndCharacter(line - 1, column - 1);
  let [result, done] = [mark!, 0];
  for (const edit of edits.toSorted((a, b) => at(a.line, a.column) - at(b.line, b.column))) {
    if (at(edit.line, edit.column) < done) throw new Error(`edits overlap in ${edit.file}`);
    result += text!.slice(done, at(edit.line, edit.column)) + edit.text;
    done = at(edit.endLine, edit.endColumn);
  }
  return result + text!.slice(done);
}

/** `unitOf` gives the file or the folder that must be copied for a diagnostic's file. */
export async function tryFixes(cwd: string, paths: string[], unitOf = (file: string) => file) {
  const { diagnostics } = await check(paths, { cwd });
  const copies = diagnostics
    .flatMap((diagnostic) => (diagnostic.fixes ?? []).map((fix) => ({ diagnostic, fix })))
    .map(({ diagnostic, fix }, index) => {
      const unit = unitOf(diagnostic.file);
      const copy = unit.replace(/(\.ts)?$/, `-fixed${index}$1`);
      fs.cpSync(path.join(cwd, unit), path.join(cwd, copy), { recursive: true });
      const texts = [...new Set(fix.edits.map(({ file }) => file))].map((file) => {
        if (unitOf(file) !== unit) throw new Error(`a fix of ${unit} edits ${file}`);
        const target = path.join(cwd, file.replace(unit, copy));
        const own = fix.edits.filter((edit) => edit.file === file);
        fs.writeFileSync(target, edited(fs.readFileSync(target, "utf8"), own));
        return fs.readFileSync(target, "utf8");
      });
      return { diagnostic, fix, unit, copy, texts };
    });
  const after = await check(
    copies.map(({ copy }) => copy),
    { cwd },
  );
  const within = (all: Diagnostic[], unit: string) => all.filter(({ file }) => unitOf(file) === unit);
  const hasErrors = (copy: string) => within(after.diagnostics, copy).some(({ severity }) => severity === "error");
  // An error of graphc's takes the place of TypeScript's, so where one is left, TypeScript is asked too.
  const masked = copies.filter(({ unit, copy }) => unit.endsWith(".ts") && hasErrors(copy));
  const typeErrors = typeErrorsIn(
    cwd,
    masked.flatMap(({ unit, copy }) => [unit, copy]),
  );

  const tried = copies.map(({ diagnostic, fix, unit, copy, texts }): Tried => {
    const [before, left] = [within(diagnostics, unit), within(after.diagnostics, copy)];
    const count = (all: Diagnostic[], { code, message }: Diagnostic) =>
      all.filter((one) => one.code === code && one.message === message).length;
    const faults = [
      ...(count(left, diagnostic) < count(before, diagnostic) ? [] : [`stays: ${diagnostic.message}`]),
      ...left
        .filter((one) => one.severity === "error" && count(left, one) > count(before, one))
        .map(({ code, message }) => `new ${code}: ${message}`),
      ...((typeErrors.get(copy) ?? 0) > (typeErrors.get(unit) ?? 0) ? ["a new error of TypeScript's"] : []),
    ];
    return { diagnostic, fix, texts, left, faults };
  });
  return { diagnostics, tried };
}

function typeErrorsIn(cwd: string, files: string[]) {
  const { ModuleKind, ModuleResolutionKind, ScriptTarget } = ts;
  const compilerOptions = {
    strict: true,
    skipLibCheck: true,
    target: ScriptTarget.ESNext,
    module: ModuleKind.Preserve,
    moduleResolution: ModuleResolutionKind.Bundler,
  };
  const project = new Project({ compilerOptions });
  const sources = files.map((file) => [file, project.addSourceFileAtPath(path.join(cwd, file))] as const);
  return new Map(sources.map(([file, source]) => [file, project.getProgram().getSemanticDiagnostics(source).length]));
}
