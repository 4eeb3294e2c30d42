// A thread beside the user's code. If `graphc dev` is killed while that code never yields, nothing else could end it.
import { workerData as parent } from "node:worker_threads";
import { setTimeout } from "node:timers/promises";
import { endTree, STOP_GRACE_MS } from "./processes.js";

while (process.ppid === parent) await setTimeout(500);
await setTimeout(STOP_GRACE_MS);
endTree(process.pid);
