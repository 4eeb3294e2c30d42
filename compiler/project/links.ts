// Writes paths so that the output is the same however a project is reached.
import path from "node:path";
import type { Disk } from "./disk/index.js";
import type { Placement } from "../emit/index.js";
import { UsageError } from "../diagnostics/usage-error.js";
import { isInstalled, isWithin, upFrom } from "../typescript/files.js";

/** `at`, from the nearest folder around it that is really one of `folders`. Links below that folder are kept. */
function within(folders: readonly string[], at: string, disk: Disk): string {
  const top = upFrom(at).find((one) => folders.includes(disk.real(one)));
  return top === undefined ? at : path.join(disk.real(top), path.relative(top, at));
}

/** A path that may lead into the real folder `cwd` through a link, such as one that starts with a shell's `$PWD`. */
export function fromCwd(at: string, cwd: string, disk: Disk): string {
  return isWithin(cwd, at) ? at : within([cwd], at, disk);
}

/** `at`, without the links above the folder that it shares with `other`. */
export function beside(other: string, at: string, disk: Disk): string {
  const folder = path.dirname(at);
  const shared = upFrom(other).flatMap((one) => upFrom(disk.real(one)));
  return shared.includes(disk.real(at)) ? disk.real(at) : path.join(within(shared, folder, disk), path.basename(at));
}

/** Where a module and its spec are seen, and where the module really lies. */
export function placementOf(
  spec: string,
  output: string,
  folder: string,
  cwd: string,
  disk: Disk,
): Omit<Placement, "importExtension"> {
  const [seen, real] = [beside(path.dirname(spec), output, disk), disk.real(output)];
  if (seen !== real && isInstalled(seen, disk) && !isInstalled(real, disk)) {
    const [from, to] = [output, real].map((file) => path.relative(cwd, file));
    throw new UsageError(
      `${from} leads through a link to ${to}, where Node would not find graphc; install it there, or use --out`,
    );
  }
  return { spec: disk.real(spec), source: beside(folder, spec, disk), output: real, seen };
}
