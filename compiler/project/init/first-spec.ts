import fs from "node:fs";
import path from "node:path";
import { UsageError } from "../../diagnostics/usage-error.js";
import { isWithin } from "../../typescript/files.js";
import { inProjectStyle } from "../style.js";
import { Workspace } from "../workspace.js";
import type { Setup } from "./setup.js";

const SPEC = `import { append, END, state, sum, value } from "graphc";

const S = state({
  name: value("world"),
  greetings: append<string>(),
  rounds: sum(),
});

export default S.graph({
  start: "greet",
  nodes: {
    // A node returns what it changes. Each field says how a change is folded in.
    greet: (s) => ({ greetings: [\`Hello, \${s.name}!\`], rounds: 1 }),
  },
  edges: {
    // graphc proves that this loop ends. Take \`rounds: 1\` out above, and the build refuses it.
    greet: (s) => (s.rounds < 3 ? "greet" : END),
  },
});
`;

async function hasSpecs(cwd: string): Promise<boolean> {
  try {
    const workspace = new Workspace([], { cwd, cache: true });
    await workspace.check();
    workspace.save();
    return true;
  } catch (error) {
    if (error instanceof UsageError && /^(there is no spec|specs cannot be read: there is no)/.test(error.message))
      return false;
    throw error;
  }
}

/** Returns the new spec, or nothing if the project has one already. */
export async function addFirstSpec(setup: Setup): Promise<string | undefined> {
  const { cwd } = setup;
  if (await hasSpecs(cwd)) {
    setup.keep(path.join(cwd, "specs"));
    return undefined;
  }
  const isTaken = (name: string): boolean =>
    ["specs", "generated"].some((folder) =>
      [".ts", ".mts", ".tsx"].some((extension) => fs.existsSync(path.join(cwd, folder, name + extension))),
    );
  let name = "hello";
  for (let count = 2; isTaken(name); count++) name = `hello-${count}`;

  const { mustBeModule, Programs } = await import("../../typescript/programs.js");
  const plain = path.join(cwd, "specs", `${name}.ts`);
  const file = mustBeModule(plain) ? plain.replace(/\.ts$/, ".mts") : plain;
  setup.create(file, await inProjectStyle(SPEC, file));

  const { file: tsconfig = "", options: { rootDir } = {}, fileNames = [] } = new Programs().configFor(file) ?? {};
  if (rootDir !== undefined && !isWithin(rootDir, file) && fileNames.some((one) => path.resolve(one) === file)) {
    const top = setup.shown(rootDir);
    setup.advise(`tsc will refuse specs/ and generated/, which lie outside the rootDir of ${setup.shown(tsconfig)}.
Exclude them there. Or move specs/ into ${top}/, delete generated/, and add this to the scripts and the hook:
  ${top}/specs --out ${top}/generated`);
  }
  return file;
}
