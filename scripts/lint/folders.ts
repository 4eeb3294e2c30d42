// Who may import what. A folder may import only folders that stand above it here, so there is no cycle between folders.

export interface Folder {
  /** It covers the folders inside it that have no entry of their own. A `*` stands for any one name. */
  path: string;
  /** The other folders that it may import. */
  uses?: readonly string[];
  /** The packages that it may import. `node:` stands for Node's own modules, and `*` for any package but graphc. */
  packages?: readonly string[];
}

const ENGINE = ["runtime/dsl", "runtime/engine", "runtime/engine/features"];
const SAVED = [...ENGINE, "runtime/usage", "runtime/saving", "runtime/store", "runtime/threads"];
const STORAGE = [...SAVED, "runtime/runs", "runtime/storage/memory"];
const HOST = [...STORAGE, "runtime/storage/*", "runtime/hosts/process"];
const SERVER = [...HOST, "runtime/accepts", "runtime/agents", "runtime/hosts/runner"];

const RUNTIME: Folder[] = [
  { path: "runtime/dsl" },
  { path: "runtime/engine", uses: ["runtime/dsl"] },
  { path: "runtime/engine/features", uses: ["runtime/dsl", "runtime/engine"] },
  { path: "runtime/rules", uses: ENGINE },
  { path: "runtime/accepts", uses: ["runtime/dsl", "runtime/engine"] },
  { path: "runtime/prices", uses: ["runtime/dsl"] },
  { path: "runtime/usage", uses: [...ENGINE, "runtime/prices"] },
  { path: "runtime/saving", uses: ["runtime/dsl", "runtime/engine"] },
  { path: "runtime/store", uses: [...ENGINE, "runtime/saving"] },
  { path: "runtime/threads", uses: [...ENGINE, "runtime/usage", "runtime/saving"] },
  { path: "runtime/runs", uses: SAVED },
  { path: "runtime/storage/memory", uses: [...SAVED, "runtime/runs"] },
  { path: "runtime/storage/sql", uses: [...SAVED, "runtime/runs"] },
  { path: "runtime/storage/*", uses: [...SAVED, "runtime/runs", "runtime/storage/sql"], packages: ["*"] },
  { path: "runtime/agents", uses: [...ENGINE, "runtime/usage"] },
  {
    path: "runtime/integrations/*",
    uses: [...ENGINE, "runtime/usage", "runtime/saving", "runtime/threads", "runtime/agents"],
    packages: ["*"],
  },
  { path: "runtime/hosts/process", uses: [...SAVED, "runtime/runs"] },
  { path: "runtime/hosts/runner", uses: HOST, packages: ["node:"] },
  { path: "runtime/hosts/*", uses: [...HOST, "runtime/hosts/runner"], packages: ["*"] },
  { path: "runtime/hosts/http", uses: SERVER, packages: ["*"] },
  { path: "runtime/protocols/messages", uses: [...SERVER, "runtime/hosts/http"], packages: ["*"] },
  {
    path: "runtime/protocols/*",
    uses: [...SERVER, "runtime/hosts/http", "runtime/protocols/messages"],
    packages: ["*"],
  },
  {
    path: "runtime/server",
    uses: [...SERVER, "runtime/hosts/*", "runtime/hosts/http", "runtime/protocols/*"],
    packages: ["*"],
  },
  { path: "runtime/testing", uses: [...STORAGE, "runtime/hosts/process"] },
  { path: "runtime/*.ts", uses: [...STORAGE, "runtime/rules", "runtime/hosts/process"] },
];

const DATA = ["compiler/graph", "compiler/diagnostics"];
const CHECK = ["compiler/check/model", "compiler/check/bounds", "compiler/check/cost", "compiler/check"];
const READ = ["compiler/typescript", "compiler/read/evaluate", "compiler/read/spec"];
const OUTPUT = ["compiler/emit", "compiler/draw"];
const PHASES = [...DATA, ...CHECK, ...OUTPUT, ...READ, "compiler/compile.ts"];
const LANGGRAPH = ["read", "check", "audit", "translate", "import"].map((name) => `compiler/langgraph/${name}`);
const PROJECT = ["compiler/project", "compiler/project/disk", "compiler/langgraph/audit", "compiler/langgraph/import"];
const TOOLS = [
  ...DATA,
  ...CHECK,
  ...OUTPUT,
  "compiler/typescript",
  "compiler/compile.ts",
  "compiler/fixes/apply.ts",
  ...PROJECT,
  ...RUNTIME.map(({ path }) => path),
];

const COMPILER: Folder[] = [
  { path: "compiler/graph", uses: ["runtime/engine"] },
  {
    path: "compiler/diagnostics",
    uses: ["compiler/graph"],
    packages: ["node:", "fastest-levenshtein", "picocolors", "string-width"],
  },
  { path: "compiler/check/model", uses: ["compiler/graph"] },
  { path: "compiler/check/bounds", uses: ["compiler/graph", "compiler/check/model"] },
  { path: "compiler/check/cost", uses: ["compiler/graph", "compiler/check/model", "compiler/check/bounds"] },
  { path: "compiler/check/rules", uses: ["compiler/graph", "compiler/check/model"] },
  { path: "compiler/check", uses: [...DATA, ...CHECK, "compiler/check/rules", "runtime/engine"] },
  { path: "compiler/changes", uses: [...DATA, ...CHECK, "runtime/engine"] },
  { path: "compiler/emit", uses: DATA, packages: ["node:", "prettier"] },
  { path: "compiler/draw", uses: DATA, packages: ["@dagrejs/dagre", "string-width"] },
  { path: "compiler/typescript", uses: DATA, packages: ["node:", "typescript", "ts-morph"] },
  { path: "compiler/read/evaluate", uses: [...DATA, "compiler/typescript"], packages: ["node:"] },
  { path: "compiler/read/spec", uses: [...DATA, "compiler/typescript", "compiler/read/evaluate"], packages: ["node:"] },
  { path: "compiler/fixes/apply.ts", uses: DATA },
  { path: "compiler/fixes/edits", uses: [...DATA, "compiler/typescript"] },
  { path: "compiler/integrations/agents", uses: [...DATA, ...READ], packages: ["node:"] },
  {
    path: "compiler/integrations/*",
    uses: [...DATA, ...READ, "compiler/fixes/edits", "compiler/integrations/agents"],
    packages: ["node:"],
  },
  { path: "compiler/integrations/index.ts", uses: [...READ, "compiler/integrations/*"] },
  {
    path: "compiler/fixes",
    uses: [...DATA, "compiler/check", ...READ, "compiler/fixes/edits", "compiler/integrations/index.ts"],
  },
  {
    path: "compiler/compile.ts",
    uses: [...DATA, "compiler/check", "compiler/emit", "compiler/fixes", ...READ, "compiler/integrations/index.ts"],
  },
  ...LANGGRAPH.map((path, at) => ({
    path,
    uses: [...PHASES, "compiler/integrations/index.ts", ...LANGGRAPH.slice(0, at)],
    packages: ["node:", "prettier"],
  })),
  { path: "compiler/project/disk", uses: [...DATA, "compiler/typescript"], packages: ["node:"] },
  {
    path: "compiler/project",
    uses: [
      ...PHASES,
      "compiler/changes",
      "compiler/fixes/apply.ts",
      "compiler/integrations/index.ts",
      "compiler/project/disk",
    ],
    packages: ["node:", "chokidar", "prettier"],
  },
  {
    path: "compiler/project/init",
    uses: [...PHASES, "compiler/project/disk", "compiler/project"],
    packages: ["node:"],
  },
  { path: "compiler/tools/*.ts", uses: TOOLS, packages: ["*"] },
  { path: "compiler/tools/terminal", uses: TOOLS, packages: ["*"] },
  { path: "compiler/tools/dev/page", uses: ["compiler/draw"] },
  {
    path: "compiler/tools/*",
    uses: [...TOOLS, "compiler/tools/*.ts", "compiler/tools/terminal", "compiler/tools/dev/page"],
    packages: ["*"],
  },
  {
    path: "compiler/tools/cli",
    uses: [...TOOLS, "compiler/project/init", "compiler/tools/*.ts", "compiler/tools/terminal", "compiler/tools/*"],
    packages: ["*"],
  },
  { path: "compiler/index.ts", uses: TOOLS },
];

export const FOLDERS: readonly Folder[] = [...RUNTIME, ...COMPILER];
