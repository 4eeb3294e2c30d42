// The thread of `ahead.ts`.
import { workerData } from "node:worker_threads";
import { STATES, type FoundAhead, type Job } from "./ahead.js";
import { liveFiles } from "./files.js";
import { ProgramMaker } from "./maker.js";
import { server } from "./server.js";

const { roots, options, files, texts, port, state } = workerData as Job;

Atomics.store(state, 0, STATES.working);
try {
  const maker = new ProgramMaker(liveFiles());
  const program = maker.make(roots, options);
  const isAlike = ([file, text]: [string, string | undefined]): boolean => texts.get(file) === text;
  if (maker.texts.size === texts.size && [...maker.texts].every(isAlike)) {
    const errors = program.typeErrors(files.map((file) => program.getSourceFile(file)!));
    const found: FoundAhead = new Map(files.map((name, at) => [name, errors[at]!.map(({ file: _, ...rest }) => rest)]));
    port.postMessage(found);
  }
} finally {
  Atomics.store(state, 0, STATES.done);
  Atomics.notify(state, 0);
  server().close();
  // The process would stay a zombie if this thread ended first.
  setTimeout(() => {}, 1000);
}
