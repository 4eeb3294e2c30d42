// Measures how many planted faults `graphc audit` finds:
//   npx tsx bench/recall/main.ts [--only PATTERN] [--log FILE] [--misses FILE] [--seconds N] REPOSITORY...
// `--only` is matched against "graph kind", `--log` gets each trial as a line of JSON, and `--misses` repeats those of a log.
// `--seconds` is the CPU time after which a graph gets no more plants. It audits with `dist/`, so build first.
import fs from "node:fs";
import { parseArgs } from "node:util";
import { KINDS } from "./kinds.js";
import { trialsIn, type Trial } from "./trials.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: "string" },
    log: { type: "string" },
    misses: { type: "string" },
    seconds: { type: "string" },
  },
});
if (positionals.length === 0) throw new Error("name the folder of each repository to plant faults in");

const only = new RegExp(values.only ?? "");
const earlier = values.misses === undefined ? undefined : fs.readFileSync(values.misses, "utf8").trim().split("\n");
const misses = earlier?.map((line) => JSON.parse(line) as Trial).filter(({ found }) => !found);
const wanted = (graph: string, kind: string): boolean =>
  only.test(`${graph} ${kind}`) && (misses?.some((miss) => miss.graph === graph && miss.kind === kind) ?? true);

const seconds = Number(values.seconds ?? Infinity);

const trials: Trial[] = [];
const onTooSlow = (graph: string): void => console.log(`left out, as its audit is too slow: ${graph}`);
if (values.log) fs.writeFileSync(values.log, "");
for (const repository of positionals) {
  try {
    for await (const trial of trialsIn(repository, { wanted, seconds, onTooSlow })) {
      trials.push(trial);
      if (values.log) fs.appendFileSync(values.log, `${JSON.stringify(trial)}\n`);
    }
  } catch (error) {
    console.error(`${repository} was not finished:`, error);
    process.exitCode = 1;
  }
}

function row(own: readonly Trial[]): object {
  const found = own.filter((trial) => trial.found).length;
  const share = own.length > 0 ? `${Math.round((100 * found) / own.length)}%` : "";
  return { planted: own.length, "with additions": own.filter(({ adds }) => adds).length, found, share };
}
const rows = Object.keys(KINDS).map((kind) => [kind, row(trials.filter((trial) => trial.kind === kind))]);
console.table(Object.fromEntries([...rows, ["all", row(trials)]]));
console.log(`${new Set(trials.map(({ graph }) => graph)).size} graphs`);
