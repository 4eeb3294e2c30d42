// Asks git about a repository, and changes nothing in it.
import { execFileSync } from "node:child_process";
import { UsageError } from "../../diagnostics/usage-error.js";

/** Run it at the top of the work tree: in a hook, `GIT_DIR` makes git take any other folder for the top. */
export function git(root: string, ...args: string[]): Buffer {
  try {
    return execFileSync("git", args, { cwd: root, maxBuffer: Infinity, stdio: ["ignore", "pipe", "pipe"] });
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: Buffer };
    throw new UsageError(`git cannot read the repository: ${stderr?.toString().trim() || message}`);
  }
}

export function gitText(root: string, ...args: string[]): string {
  return git(root, ...args).toString();
}

/** The output of a command that takes `-z`. */
export function gitFields(root: string, command: string, ...args: string[]): string[] {
  return gitText(root, command, "-z", ...args)
    .split("\0")
    .slice(0, -1);
}

export function untrackedIn(root: string): string[] {
  return gitFields(root, "ls-files", "--others", "--exclude-standard", "--exclude=node_modules");
}

/** Git does not compare what is marked assume-unchanged or skip-worktree, as all outside a sparse checkout is. */
export function uncomparedIn(root: string): string[] {
  return gitFields(root, "ls-files", "-v", "--stage").flatMap(
    (entry) => /^[hsS] 100[^\t]*\t(.*)$/s.exec(entry)?.[1] ?? [],
  );
}
