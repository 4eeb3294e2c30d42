// `npm run bench`, or `npm run bench -- NAME…` for some of it. It fails if a figure misses its target.
import os from "node:os";
import { analysis } from "./analysis.js";
import { fanOuts } from "./fan-out.js";
import { judge, type Target } from "./measure.js";
import { sequential } from "./sequential.js";
import { storage } from "./storage.js";

const SUITES: Record<string, () => Promise<Target[]>> = { sequential, "fan-out": fanOuts, analysis, storage };

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(SUITES, name));
if (unknown !== undefined)
  throw new Error(`There is no benchmark named ${unknown}; there are ${Object.keys(SUITES).join(", ")}`);

console.log(`Node ${process.version}, ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`);
for (const [name, suite] of Object.entries(SUITES)) {
  if ((asked.length === 0 || asked.includes(name)) && !judge(await suite())) process.exitCode = 1;
}
