// TypeScript's own errors, less those that a diagnostic of graphc's has taken the place of.
import { finding, type Finding } from "../../diagnostics/messages.js";
import type { Span } from "../../graph/graph.js";
import { spanIn, type Sources, type TypeScriptError } from "../../typescript/index.js";
import type { Loaded } from "../../typescript/programs.js";
import type { Claim } from "./reader.js";

/** The errors that say that one type does not fit another. */
const MISFITS = new Set([
  1360, 2322, 2345, 2353, 2375, 2379, 2412, 2418, 2559, 2560, 2561, 2719, 2739, 2740, 2741, 2769, 2820,
]);
/** "Do you need to install type definitions?", which a project with no tsconfig has no reason to have done. */
const MISSING_TYPES = new Set([2580, 2591, 2867, 2868, 7016]);
/** A name or a module that is not there. Whatever graphc could not read because of it is no news. */
const NOT_FOUND = new Set([2304, 2305, 2306, 2307, 2552, 2613, 2614, 2724, 2792, 2834, 2835, 1192]);
/** A file outside `rootDir` or `include`. That is about where tsc writes, and specs/ often lies beside src/. */
const OUTSIDE_PROJECT = new Set([6059, 6307]);
/** A property that is not there. */
const NO_PROPERTY = new Set([2339, 2551]);
/** The file counts as CommonJS and may not import, which TypeScript says at every import and export of every file. */
const NO_MODULE = new Set([1286, 1287, 1295, 1479]);

function convert(error: TypeScriptError): Finding {
  const { file, start, end, text } = error;
  const isWidened = /to type 'Node<[^]*Type 'string' is not assignable to type '"[^\n]*$/.test(text);
  const cause = NO_MODULE.has(error.code) ? "commonjs" : isWidened ? "widened" : undefined;
  return finding("type-error", spanIn(file, start, end), { kind: "typescript", text, cause });
}

/** The first syntax error of each file. Those after it are mostly its echoes. */
export function syntaxErrors(loaded: Loaded, { files, program }: Sources): Finding[] {
  return program.syntaxErrors(files).flatMap((errors) => counted(loaded, errors).slice(0, 1).map(convert));
}

function counted({ tolerated }: Loaded, errors: readonly TypeScriptError[]): TypeScriptError[] {
  return errors.filter(({ code, related }) => ![code, ...related].some((one) => tolerated.includes(one)));
}

export function semanticErrors(loaded: Loaded, sources: Sources): TypeScriptError[] {
  const program = loaded.asConfigured();
  const errors = program
    .typeErrors(sources.files.map(({ fileName }) => program.getSourceFile(fileName)!))
    .flatMap((all) => counted(loaded, all))
    .filter(({ code }) => !OUTSIDE_PROJECT.has(code) && (loaded.hasConfig || !MISSING_TYPES.has(code)));
  const first = errors.find(({ code }) => NO_MODULE.has(code));
  return errors.filter((error) => error === first || !NO_MODULE.has(error.code));
}

export function missingNames(errors: readonly TypeScriptError[]): Finding[] {
  return errors.filter(({ code }) => NOT_FOUND.has(code)).map(convert);
}

export function missingProperties(errors: readonly TypeScriptError[]): Finding[] {
  return errors.filter(({ code }) => NO_PROPERTY.has(code)).map(convert);
}

export function contains(outer: Span, inner: Span): boolean {
  const isAfterStart = inner.line > outer.line || (inner.line === outer.line && inner.column >= outer.column);
  const isBeforeEnd = inner.line < outer.endLine || (inner.line === outer.endLine && inner.column < outer.endColumn);
  return outer.file === inner.file && isAfterStart && isBeforeEnd;
}

/** Adds TypeScript's errors to graphc's own findings, so that one mistake gives one diagnostic. */
export function withTypeErrors(
  own: readonly Finding[],
  errors: readonly TypeScriptError[],
  claims: readonly Claim[],
): Finding[] {
  const faults = own.filter(({ code, severity = "error" }) => severity === "error" && REPLACING.has(code));
  const added = errors.flatMap((error) => {
    const found = convert(error);
    if (faults.some((fault) => fault.code === "not-static" && contains(fault, found))) return [];
    if (NO_PROPERTY.has(error.code) && faults.some((one) => one.code === "unknown-field" && contains(one, found)))
      return [];
    if (!MISFITS.has(error.code)) return [found];
    const owners = claims.filter(({ spans }) => spans.some((span) => contains(span, found)));
    const isExplained = (fault: Finding): boolean =>
      contains(fault, found) || owners.some(({ spans }) => spans.some((span) => contains(span, fault)));
    // TypeScript blames the whole argument when it cannot say which part is wrong.
    const isWhole =
      owners.length === 0 &&
      faults.some((fault) => contains(found, fault) || ["type-error", "not-static"].includes(fault.code));
    if (isWhole || faults.some(isExplained)) return [];
    return [owners.map(({ suspect }) => (typeof suspect === "function" ? suspect() : suspect)).find(Boolean) ?? found];
  });
  return [...own, ...added];
}

/** The codes that TypeScript may have a word of its own on. */
const REPLACING = new Set([
  "not-static",
  "type-error",
  "unknown-node",
  "open-route",
  "route-mismatch",
  "unknown-field",
  "update-type",
  "reducer-type",
  "send-payload",
]);
