// Ends a process with all that it has started, even what has left its process group.
import { spawnSync } from "node:child_process";
import fs from "node:fs";

export const HAS_GROUPS = process.platform !== "win32";

/** How long the user's code has to heed its signal, before it is killed. */
export const STOP_GRACE_MS = 2500;

/** Each process and its parent. A small Linux system may have no `ps`. */
function parents(): [pid: number, parent: number][] {
  if (process.platform !== "linux") {
    const { stdout } = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], { encoding: "utf8" });
    return [...(stdout ?? "").matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)]);
  }
  const pids = fs.existsSync("/proc") ? fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name)) : [];
  return pids.flatMap((pid): [number, number][] => {
    try {
      // The program's name is in brackets, and may hold anything.
      const stat = fs.readFileSync(`/proc/${pid}/stat`, "utf8");
      return [[Number(pid), Number(stat.slice(stat.lastIndexOf(")")).split(" ")[2])]];
    } catch {
      return [];
    }
  });
}

function kill(target: number): void {
  try {
    process.kill(target, "SIGKILL");
  } catch {
    // It has gone already, or leads no group.
  }
}

export function endDescendants(root: number): void {
  if (!HAS_GROUPS) return;
  const all = parents();
  const found = new Set([root]);
  for (const ancestor of found) for (const [pid, parent] of all) if (parent === ancestor) found.add(pid);
  found.delete(root);
  for (const pid of found) [-pid, pid].forEach(kill);
}

/** `root` is alive, and leads its group. */
export function endTree(root: number): void {
  if (!HAS_GROUPS) return void spawnSync("taskkill", ["/pid", String(root), "/t", "/f"]);
  endDescendants(root);
  endGroup(root);
}

export function endGroup(leader: number): void {
  if (HAS_GROUPS) kill(-leader);
}
