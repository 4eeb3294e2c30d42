// Prettier's settings for each module. Prettier resolves them, and is asked again only when they can have changed.
import path from "node:path";
import { UsageError } from "../diagnostics/usage-error.js";
import { lazy, memo } from "../graph/collections.js";
import { upFrom } from "../typescript/files.js";
import type { Cache } from "./cache.js";
import { digest, exportOf } from "./disk/dependencies.js";
import { Disk } from "./disk/index.js";

const CODE = [".js", ".ts", ".mjs", ".mts", ".cjs", ".cts"];
const DATA = ["", ".json", ".yml", ".yaml", ".json5", ".toml"];
/** All that Prettier looks for. Its search for .editorconfig ends at the top of a repository. */
const NAMES = ["package.json", "package.yaml", ".editorconfig", ".git", ".hg"].concat(
  [...DATA, ...CODE].map((extension) => `.prettierrc${extension}`),
  CODE.map((extension) => `prettier.config${extension}`),
);

export interface Style {
  /** The options as text. Absent if they cannot be used, or if a plugin of the project's own could do anything. */
  key: string | undefined;
  /** Whether the files that were read settle it, together with `scripts`. */
  isComplete: boolean;
  /** Whether those files are still as they were. Prettier reads them for itself, and may have met newer ones. */
  isCurrent: () => boolean;
}

/** The options, the file that Prettier took them from, and what that came to if it is code. */
type Resolved = [key: string, file: string | null, code: string | null];

/** What each file of settings held when Node loaded it, which it does once in a process. */
const firstDigest = memo((file: string) => new Disk().digest(file));

function digestOfSettings(folder: string, disk: Disk): string {
  const places = upFrom(folder).flatMap((one) => NAMES.map((name) => path.join(one, name)));
  return digest(places.map((at) => (disk.kind(at) === "file" ? disk.digest(at) : disk.kind(at))).join());
}

/** Whether a file of data holds the settings, and not the name of a module that does. A doubt counts as no. */
async function isSelfContained(file: string | null, disk: Disk): Promise<boolean> {
  if (file === null || file.endsWith(".toml")) return true;
  const [name, text] = [path.basename(file), disk.text(file) ?? ""];
  if (name === "package.json") return typeof (JSON.parse(text) as { prettier: unknown }).prettier === "object";
  if (name === "package.yaml") return false;
  if (name.includes(".json")) return text.trimStart().startsWith("{");
  const { parsers } = await import("prettier/plugins/yaml");
  type Tree = { type: string; children: Tree[] };
  const [document] = ((await parsers.yaml.parse(text, {} as never)) as Tree).children;
  return ["mapping", "flowMapping"].includes(document?.children[1]?.children[0]?.type ?? "");
}

/** Gives the style of each spec's module, for one build. `scripts` collects what settings in code have come to. */
export function styleReader(
  disk: Disk,
  cache: Cache,
  scripts: Map<string, string>,
): (spec: string, output: string) => Promise<Style> {
  const prettier = lazy(() => import("prettier").then(async (one) => (await one.clearConfigCache(), one)));
  /** What settings that are written as code come to in this process. Nothing for any others. */
  const evaluate = async (file: string | null): Promise<string | null> => {
    if (file === null || !CODE.includes(path.extname(file))) return null;
    if (firstDigest(file) !== disk.digest(file))
      throw new UsageError(`${path.relative("", file)} has changed, and Node loads it only once; start graphc again`);
    return scripts.set(file, await exportOf(file)).get(file)!;
  };
  const settingsIn = memo((folder: string) => digestOfSettings(folder, disk));
  const sourceIn = memo(async (folder: string) => {
    const file = await (await prettier()).resolveConfigFile(path.join(folder, "module.ts"));
    const code = await evaluate(file);
    return { file, code, isComplete: code?.startsWith("{") ?? (await isSelfContained(file, disk).catch(() => false)) };
  });
  return async (spec, output) => {
    const folder = path.dirname(output);
    const isCurrent = (): boolean => settingsIn(folder) === digestOfSettings(folder, new Disk());
    const entry = cache.entry<Resolved>("style", settingsIn(folder) + output, spec);
    const [cached, from = null, was] = entry.get()?.value ?? [];
    if (cached && was === (await evaluate(from))) return { key: cached, isComplete: true, isCurrent };

    const { file, code, isComplete } = await sourceIn(folder);
    // Settings that cannot be loaded are reported when the module is formatted.
    const options = await (await prettier()).resolveConfig(output, { editorconfig: true }).catch(() => undefined);
    const isOwn = (plugin: unknown): boolean => typeof plugin !== "string" || !/^[@\w][^:]*$|node_modules/.test(plugin);
    if (options === undefined || options?.plugins?.some(isOwn)) return { key: undefined, isComplete: false, isCurrent };
    const key = JSON.stringify(options);
    if (isComplete && isCurrent()) entry.set([key, file, code]);
    return { key, isComplete, isCurrent };
  };
}

/** Whether Prettier can format some files without loading any code of the project's. A doubt counts as no. */
export async function isStyleData(files: readonly string[]): Promise<boolean> {
  const { clearConfigCache, resolveConfig, resolveConfigFile } = await import("prettier");
  await clearConfigCache();
  const isData = memo(
    async (source: string | null) => !CODE.includes(path.extname(source ?? "")) && isSelfContained(source, new Disk()),
  );
  try {
    for (const file of files)
      if (!(await isData(await resolveConfigFile(file))) || (await resolveConfig(file))?.plugins?.length) return false;
    return true;
  } catch {
    return false;
  }
}

/** Settings that cannot be used leave the text as it is, for the next build to report. */
export async function inProjectStyle(text: string, file: string): Promise<string> {
  const { format, resolveConfig } = await import("prettier");
  return resolveConfig(file, { editorconfig: true })
    .then((options) => format(text, { ...options, parser: "typescript" }))
    .catch(() => text);
}
