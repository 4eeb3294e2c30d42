// The lint rule that holds `folders.ts`. It covers every form of import, those of types too.
import path from "node:path";
import { FOLDERS, type Folder } from "./folders.js";

const ROOT = path.resolve(import.meta.dirname, "../..");
const LIST = "scripts/lint/folders.ts";

interface Place {
  folder: Folder;
  /** The folder itself. Two that one `*` stands for are apart. */
  name: string;
}

function matching(folder: Folder, file: string): Place | undefined {
  const isFiles = folder.path.endsWith(".ts");
  const pattern = folder.path.replaceAll(".", "\\.").replaceAll("*", "[^/]+");
  const found = new RegExp(`^${pattern}${isFiles ? "$" : "(?=/)"}`).exec(file);
  return found ? { folder, name: isFiles ? folder.path : found[0] } : undefined;
}

/** The deepest entry that covers a file. One that names its folder goes before a `*`. */
function placeOf(file: string): Place | undefined {
  const rank = ({ folder }: Place): number => folder.path.split("/").length * 2 - Number(folder.path.includes("*"));
  return FOLDERS.flatMap((folder) => matching(folder, file) ?? []).sort((a, b) => rank(b) - rank(a))[0];
}

/** Why a file, given from the root, may not import something. */
export function refusalOf(file: string, specifier: string): string | undefined {
  const from = placeOf(file);
  if (!from) return `${path.posix.dirname(file)} has no entry in ${LIST}`;
  const { uses = [], packages = [] } = from.folder;
  if (!specifier.startsWith(".")) {
    const name = /^(node:|(@[^/]+\/)?[^/]+)/.exec(specifier)?.[0] ?? specifier;
    const isAllowed =
      packages.includes(name) || (packages.includes("*") && !["graphc", "typescript", "ts-morph"].includes(name));
    return isAllowed ? undefined : `${from.name} may not import ${specifier}; see ${LIST}`;
  }
  const target = path.posix.join(path.posix.dirname(file), specifier).replace(/\.js$/, ".ts");
  const to = placeOf(target);
  if (to?.name === from.name) return undefined;
  const isAllowed = to && uses.includes(to.folder.path) && FOLDERS.indexOf(to.folder) < FOLDERS.indexOf(from.folder);
  return isAllowed ? undefined : `${from.name} may not import ${to?.name ?? target}; see ${LIST}`;
}

interface Importing {
  source?: { value?: unknown } | null;
}

interface Context {
  filename: string;
  report(problem: { node: object; message: string }): void;
}

function create(context: Context): Record<string, (node: Importing) => void> {
  const file = path.relative(ROOT, context.filename).replaceAll(path.sep, "/");
  const visit = ({ source }: Importing): void => {
    const message = typeof source?.value === "string" && refusalOf(file, source.value);
    if (message) context.report({ node: source, message });
  };
  const kinds = [
    "ImportDeclaration",
    "ExportNamedDeclaration",
    "ExportAllDeclaration",
    "ImportExpression",
    "TSImportType",
  ];
  return Object.fromEntries(kinds.map((kind) => [kind, visit]));
}

export const plugin = { meta: { name: "graphc" }, rules: { imports: { create } } };
