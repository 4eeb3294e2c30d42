// The command line with `worker` alone.
import { Command } from "commander";
import { declareWorker } from "../../dist/compiler/cli/temporal.js";

const program = new Command("graphc");
declareWorker(program);
await program.parseAsync();
