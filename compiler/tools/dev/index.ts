// `graphc dev`. This process only passes messages: the compiler and the user's code each have processes of their own.
import { once } from "node:events";
import path from "node:path";
import { reasonOf } from "../../diagnostics/file-errors.js";
import { discover, resolvePaths } from "../../project/discover.js";
import { watchFiles } from "../../project/watch.js";
import type { Checker } from "./checker.js";
import { Child } from "./child.js";
import type { Listing, News } from "./page/protocol.js";
import { Runs } from "./runs.js";
import { Saved } from "./saved.js";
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
  const tell = (latest: News): void => readers.forEach((reader) => reader(latest));
  const announce = (latest: News): void => tell((news = latest));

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

  const saved = new Saved();
  const runs = new Runs(saved, {
    programOf: async (file) => ({ ...(await (await compiler()).call("program", file)), context }),
    onLoad: (files) => watcher.add(files),
    onRun: (file) => tell({ type: "ran", file }),
  });
  const handlers: Handlers = {
    async feed(_given, emit, left) {
      emit(news);
      readers.add(emit);
      await once(left, "abort");
      readers.delete(emit);
    },
    view: async ({ file }) => (await compiler()).call("view", file),
    form: async ({ file }) => (await compiler()).call("form", file),
    threads: ({ file }) => saved.threads(file, runs.runningThread(file)),
    async standing(given) {
      const note = await saved.note(given.file, given.thread);
      return saved.exists ? runs.read(given.file, (child) => child.call("standing", { ...given, note })) : null;
    },
    async history(given) {
      const note = await saved.note(given.file, given.thread);
      return saved.exists ? runs.read(given.file, (child) => child.call("history", { ...given, note })) : [];
    },
    run: (given, emit) => runs.run(given, emit),
    follow: (given, emit, left) => (saved.exists ? runs.follow(given, emit, left) : undefined),
    stop: (given) => runs.stop(given),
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
      await Promise.all([watcher.close(), runs.close()]);
      server.close();
      checker?.end("graphc dev has stopped.");
      await saved.close();
    },
  };
}
