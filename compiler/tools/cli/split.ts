import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { printable } from "../../diagnostics/printable.js";
import { UsageError } from "../../diagnostics/usage-error.js";
import { withEntry } from "../../project/init/manifest.js";
import { managerOf, readManifest } from "../../project/init/package.js";
import { Setup } from "../../project/init/setup.js";
import { OWN_MANIFEST } from "../../project/toolchain.js";
import { halvesOf } from "../split/halves.js";
import type { Manifest } from "../split/manifests.js";
import { pack } from "../split/pack.js";

export interface SplitFlags {
  out: string;
  sqlite: boolean;
}

const HALF = /^graphc-(runtime|compiler)-[\da-f]{12}\.tgz$/;

export async function splitCommand({ out, sqlite }: SplitFlags): Promise<void> {
  if (out === "") throw new UsageError("--out is empty; name a folder");
  const whole = JSON.parse(fs.readFileSync(OWN_MANIFEST, "utf8")) as Manifest;
  if (whole.graphcBuild !== undefined)
    throw new UsageError("this graphc is split already; to upgrade it or split it anew, first install a whole graphc");
  const cwd = process.cwd();
  const file = path.join(cwd, "package.json");
  const { text, manifest } = readManifest(file);
  const { dependencies, devDependencies } = manifest;
  if (typeof dependencies?.graphc !== "string" || devDependencies?.graphc !== undefined)
    throw new UsageError('split needs a package.json that has graphc in "dependencies", and only there');

  const halves = halvesOf(path.dirname(OWN_MANIFEST), whole, sqlite);
  const setup = new Setup(cwd, (line) => console.log(printable(line)));
  const tarballs = (["runtime", "compiler"] as const).map((half) => {
    const tarball = path.resolve(out, `graphc-${half}-${halves.build}.tgz`);
    if (fs.existsSync(tarball)) setup.keep(tarball);
    else setup.create(tarball, pack(halves[half]));
    return tarball;
  });
  const [runtime, compiler] = tarballs.map((one) => `file:${path.relative(cwd, one).replaceAll(path.sep, "/")}`);
  const withRuntime = withEntry(text, "dependencies", "graphc", runtime!);
  setup.extend(file, withEntry(withRuntime, "devDependencies", "graphc-compiler", compiler!), "both");

  const older = fs.readdirSync(out).filter((name) => HALF.test(name) && !name.includes(halves.build));
  if (older.length > 0) setup.advise(`Once it is installed, this project has no use for ${older.join(" and ")}.`);
  if (spawnSync("git", ["check-ignore", "--", ...tarballs]).status === 0)
    setup.advise("Git ignores these files, and every install needs them. Commit them with git add --force.");
  for (const line of setup.advice) console.log(`\n${line}`);
  console.log(`\nNext:\n  ${managerOf(cwd)} install`);
}
