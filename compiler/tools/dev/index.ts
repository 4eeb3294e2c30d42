// `graphc dev`. The server only passes messages: the compiler and the user's code each have processes of their own.
import { once } from "node:events";
import path from "node:path";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { discover, resolvePaths } from "../../project/discover.js";
import { watchFiles } from "../../project/watch.js";
import type { Checker } from "./checker.js";
import { Child } from "./child.js";
import { Notes } from "./notes.js";
import type { Listing, News } from "./page/protocol.js";
import { Runs } from "./runs.js";
import { listen, type Handlers } from "./server.js";

export async function startDev(
  paths: string[],
  context: string | undefined,
  port: number | undefined,
): Promise<{ url: string; close(): Promise<void> }> {
  const roots = resolvePaths(paths, process.cwd());
  // A path that cannot be read is bad usage. Whatever goes wrong later is shown on the page.
  discover(roots, process.cwd());

  let checker: Child<Checker> | undefined;
  let checked: Promise<void> = Promise.resolve();
  let saves = 0;
  let news: News = { type: "checking" };
  const readers = new Set<(news: News) => void>();
  const announce = (latest: News): void => {
    news = latest;
    for (const reader of readers) reader(news);
  };

  const check = async (): Promise<Listing> => {
    if (!checker || checker.ended) checker = new Child(new URL("checker.js", import.meta.url), "The compiler");
    try {
      const { specs, files } = await checker.call("check", roots);
      watcher.add(files);
      return { specs };
    } catch (error) {
      return { specs: [], problem: (error as Error).message };
    }
  };
  const onSave = (): void => {
    const save = ++saves;
    announce({ type: "checking" });
    checked = checked.then(async () => {
      const listing = save === saves ? await check() : undefined;
      if (listing && save === saves) announce({ type: "checked", ...listing });
    });
    runs.reload();
  };
  /** The compiler, once it has read the last save. */
  const compiler = async (): Promise<Child<Checker>> => {
    const awaited = checked;
    await awaited;
    return awaited === checked ? checker! : compiler();
  };

  const notes = new Notes();
  const runs = new Runs(
    notes,
    async (file) => ({ ...(await (await compiler()).call("program", file)), context }),
    (files) => watcher.add(files),
  );
  const handlers: Handlers = {
    async feed(_given, emit, left) {
      emit(news);
      readers.add(emit);
      await once(left, "abort");
      readers.delete(emit);
    },
    view: async ({ file }) => (await compiler()).call("view", file),
    forms: async ({ file }) => (await compiler()).call("forms", file),
    threads: ({ file }) => notes.threads(file),
    async standing(given) {
      const used = (await notes.get(given.file, given.thread))?.used ?? [];
      return runs.read(given.file, (child) => child.call("standing", { ...given, used }));
    },
    async history(given) {
      const branches = (await notes.get(given.file, given.thread))?.branches ?? {};
      return runs.read(given.file, (child) => child.call("history", { ...given, branches }));
    },
    run: (given, emit, left) => runs.run(given, emit, left),
    stop: ({ file }) => runs.stop(file),
  };

  const onError = (error: unknown): void => console.error(`graphc: some saves will be missed: ${reasonOf(error)}`);
  const watcher = watchFiles([process.cwd(), ...roots], { quietMs: 80, onChange: onSave, onError });
  await watcher.ready;
  if (context !== undefined) watcher.add([path.resolve(context)]);
  const server = await listen(handlers, port).catch(async (error: unknown) => {
    await watcher.close();
    throw error;
  });
  onSave();
  return {
    url: server.url,
    async close() {
      saves++;
      server.close();
      runs.close();
      checker?.end("graphc dev has stopped.");
      await Promise.all([watcher.close(), notes.close()]);
    },
  };
}
