// The package.json of each half of graphc.

type Versions = Record<string, string>;

export interface Manifest {
  name: string;
  version: string;
  exports: Record<string, unknown>;
  typesVersions: { "*": Record<string, string[]> };
  dependencies: Versions;
  optionalDependencies: Versions;
  /** Only a half has it, and the two halves of a pair have the same. */
  graphcBuild?: string;
  [key: string]: unknown;
}

/** What the runtime imports, and the commands that come with it. */
export const RUNTIME_DEPENDENCIES = [
  "@hono/node-server",
  "@pydantic/genai-prices",
  "commander",
  "fastest-levenshtein",
  "hono",
  "jiti",
  "string-width",
];

const SQLITE = "@photostructure/sqlite";

export const COMPILER_TYPES = "./dist/deployed/compiler.d.ts";

function pick<T>(from: Record<string, T>, keys: readonly string[]): Record<string, T> {
  return Object.fromEntries(Object.entries(from).filter(([key]) => keys.includes(key)));
}

function shared(whole: Manifest, graphcBuild: string): object {
  const kept = pick(whole, ["version", "license", "type", "sideEffects", "engines", "imports"]);
  return { ...kept, private: true, graphcBuild };
}

export function runtimeManifest(whole: Manifest, build: string, hasSqlite: boolean): object {
  return {
    name: "graphc",
    description: "The runtime of graphc, without its compiler.",
    ...shared(whole, build),
    ...pick(whole, ["types", "peerDependencies", "peerDependenciesMeta"]),
    bin: { graphc: "dist/deployed/main.js" },
    exports: {
      ...whole.exports,
      "./compiler": { types: COMPILER_TYPES, default: "./dist/deployed/compiler.js" },
      "./internal/*": "./dist/runtime/*",
    },
    typesVersions: { "*": { ...whole.typesVersions["*"], compiler: [COMPILER_TYPES] } },
    dependencies: pick(whole.dependencies, RUNTIME_DEPENDENCIES),
    optionalDependencies: pick(whole.optionalDependencies, hasSqlite ? [SQLITE] : []),
  };
}

/** It exports no code, so the only way in is through the runtime, which checks that they are a pair. */
export function compilerManifest(whole: Manifest, build: string): object {
  return {
    name: "graphc-compiler",
    description: "The compiler of graphc, without its runtime.",
    ...shared(whole, build),
    ...pick(whole, ["dependencies", "optionalDependencies"]),
    types: "./dist/compiler/index.d.ts",
    exports: { ".": { types: "./dist/compiler/index.d.ts" }, "./package.json": "./package.json" },
    // Any version, or npm would refuse an upgrade. Optional, or it could fetch a stranger's package of that name.
    peerDependencies: { graphc: "*" },
    peerDependenciesMeta: { graphc: { optional: true } },
  };
}
