import { randomUUID } from "node:crypto";
import type { Checkpointer } from "graphc";
import { beforeAll } from "vitest";
import { onBackends, type Database } from "../support/backends.js";

/** A graph on a new thread. Each call takes a hook for its nodes, and `ran` lists the nodes that have called it. */
function threadOn(checkpointer: Checkpointer, graph: any, id: string = randomUUID()) {
  const ran: string[] = [];
  const bound = graph.with({ thread: id, checkpointer });
  const optionsOf = (hook?: Hook, options?: object) => ({
    context: { on: (run: any, given: any) => (ran.push(run.node), hook?.(run, given)) },
    ...options,
  });
  return {
    id,
    ran,
    graph: bound,
    invoke: (input: unknown, hook?: Hook, options?: object) => bound.invoke(input, optionsOf(hook, options)),
    stream: (input: unknown, hook?: Hook, options?: object) => bound.stream(input, optionsOf(hook, options)),
    /** The same thread, under another graph. */
    as: (other: any) => threadOn(checkpointer, other, id),
  };
}

type Hook = (run: any, given: any) => unknown;
type Open = (graph: any, id?: string) => ReturnType<typeof threadOn>;

/** Declares tests for each back end, which share one database. */
export function onThreads(declare: (open: Open, database: () => Database) => void) {
  onBackends((create) => {
    let database: Database;
    let checkpointer: Checkpointer;
    beforeAll(async () => {
      database = await create();
      checkpointer = await database.checkpointer();
    });
    declare(
      (graph, id) => threadOn(checkpointer, graph, id),
      () => database,
    );
  });
}

/** A hook that acts in one node only. */
export const at =
  (node: string, hook: Hook): Hook =>
  (run, given) =>
    run.node === node ? hook(run, given) : undefined;

export const boom = () => {
  throw new Error("boom");
};

export const asked = (result: any) => result.__interrupt__.map(({ value }: any) => value);
export const idsOf = (result: any): string[] => result.__interrupt__.map(({ id }: any) => id);
