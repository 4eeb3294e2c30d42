// Tells whether Prettier's settings for a file have changed, without loading Prettier where that can be done.
import path from "node:path";
import { digest } from "./disk/facts.js";
import { upFrom, type Disk } from "./disk/index.js";
import { UsageError } from "../diagnostics/usage-error.js";

const CODE = ["js", "ts", "mjs", "mts", "cjs", "cts"];
const NAMES = [
  ".prettierrc",
  ...["json", "yml", "yaml", "json5", "toml", ...CODE].map((extension) => `.prettierrc.${extension}`),
  ...CODE.map((extension) => `prettier.config.${extension}`),
];

export interface Style {
  /** Absent when a plugin of the project's own has a say, whose code could do anything. */
  key: string | undefined;
  /** Whether the files that were read settle it. Otherwise Prettier must be asked in every run. */
  isSettled: boolean;
}

const firstSeen = new Map<string, string>();

/** Whether some settings may take a part of themselves from elsewhere. A doubt counts as yes. */
function reachesOut(file: string, text: string): boolean {
  const name = path.basename(file);
  if (name === ".editorconfig") return false;
  if (name === "package.yaml") return /^["']?prettier/m.test(text);
  const bare = text.replace(/^\s*(\/\*(?:(?!\*\/)[^])*\*\/|\/\/.*|#.*|import type [^;\n]*)/gm, "");
  const hasOwnPlugin = /plugins[^\]]*["'\s[](\.|\/|file:)/.test(bare);
  if (!CODE.includes(path.extname(name).slice(1))) return hasOwnPlugin || (/^[^{]*$/.test(bare) && !/:\s|=/.test(bare));
  if ((firstSeen.get(file) ?? text) !== text)
    throw new UsageError(`${path.relative("", file)} has changed, and Node loads it only once; start graphc again`);
  firstSeen.set(file, text);
  const isPlainObject = /(export default|module\.exports\s*=|const \w+(: \w+)? =)\s*\{/.test(bare);
  return hasOwnPlugin || !isPlainObject || /[(`]|\b(import|from|process|globalThis|global)\b/.test(bare);
}

function settingsIn(folder: string, names: readonly string[], disk: Disk): [file: string, text: string][] {
  return names
    .map((name) => path.join(folder, name))
    .filter((file) => disk.kind(file) === "file")
    .flatMap((file): [string, string][] => {
      const text = disk.text(file) ?? "";
      if (path.basename(file) !== "package.json") return [[file, text]];
      try {
        const { prettier } = JSON.parse(text) as { prettier?: unknown };
        const hasMark = disk.bytes(file)[0] === 0xef;
        return prettier ? [[file, `${JSON.stringify(prettier)}${hasMark ? " " : ""}`]] : [];
      } catch {
        return [];
      }
    });
}

/** Gives the style of each output. What it has read stays on `disk`. */
export function styleReader(disk: Disk): (output: string) => Promise<Style> {
  const known = new Map<string, Style & { key: string }>();
  const read = (folder: string): Style & { key: string } => {
    const settings: [string, string][] = [];
    const tops: string[] = [];
    let isFound = false;
    for (const above of upFrom(folder)) {
      settings.push(...settingsIn(above, [".editorconfig"], disk));
      // The search for .editorconfig ends at the top of a repository.
      if ([".git", ".hg"].some((name) => disk.kind(path.join(above, name)) !== "")) tops.push(above);
      if (isFound) continue;
      const own = settingsIn(above, NAMES, disk);
      settings.push(...own, ...settingsIn(above, ["package.json", "package.yaml"], disk));
      isFound = own.length > 0;
    }
    const hasEditorConfig = settings.some(([file]) => file.endsWith(".editorconfig"));
    return {
      key: digest(JSON.stringify([settings, hasEditorConfig && tops])),
      isSettled: settings.filter(([file, text]) => reachesOut(file, text)).length === 0,
    };
  };
  return async (output) => {
    const folder = path.dirname(output);
    const style = known.get(folder) ?? read(folder);
    known.set(folder, style);
    if (style.isSettled) return style;
    const { resolveConfig } = await import("prettier");
    // Settings that cannot be loaded are reported when the module is formatted.
    const options = await resolveConfig(output, { editorconfig: true, useCache: false }).catch(() => undefined);
    const isOwn = (plugin: unknown): boolean => typeof plugin !== "string" || !/^[@\w][^:]*$|node_modules/.test(plugin);
    const isKnown = options !== undefined && !options?.plugins?.some(isOwn);
    return { key: isKnown ? digest(style.key + JSON.stringify(options)) : undefined, isSettled: false };
  };
}
