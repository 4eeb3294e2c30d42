// Builds the suite's graphs for one library, and gives each test a thread with a server that follows its script.
import { beforeEach } from "vitest";
import { buildIn, importFrom, specFiles } from "../../support/project.js";
import { providerServer, type Received, type Reply, type Script } from "../../support/provider-server.js";
import { APIS, type Api, type Driver, type Stored } from "./driver.js";
import { HOOKS, specsFor } from "./specs.js";

export interface Way {
  api: Api;
  how: "invoke" | "stream";
}

/** For what depends on a provider's format. The rest runs against Anthropic's, which refuses the most. */
export const WAYS: Way[] = APIS.flatMap((api) => [
  { api, how: "invoke" },
  { api, how: "stream" },
]);

export type Bench = Awaited<ReturnType<typeof benchFor>>;
type Name = keyof ReturnType<typeof specsFor>;
type Setting = Partial<Way> & { graph: Name; options?: object; context?: object };

export function calling(...calls: [name: string, args: object][]): Reply {
  return { calls: calls.map(([name, args]) => [name, JSON.stringify(args)]) };
}

/** `!` marks a failed result. */
function line({ role, text, calls = [], isError }: Stored): string {
  const asked = calls.map(({ name, args }) => `${name}(${typeof args === "string" ? args : JSON.stringify(args)})`);
  return `${role}${isError ? "!" : ""}: ${[text, ...asked].filter(Boolean).join(" ")}`;
}

export function linesOf({ messages }: Received): string[] {
  return messages.map(line);
}

export async function benchFor(driver: Driver) {
  const folder = driver.project({
    ...specFiles(specsFor(driver)),
    "hooks.ts": HOOKS,
    "graphc.ts": 'export * from "graphc"; export * from "graphc/sqlite";',
  });
  const { graphs, report } = await buildIn<Name>(folder);
  // The project may have a copy of its own.
  const graphc: typeof import("graphc") & typeof import("graphc/sqlite") = await importFrom(folder, "graphc.js");
  const { hooks } = await importFrom(folder, "hooks.js");
  const ran: string[] = [];
  beforeEach(() => {
    ran.length = 0;
    hooks.ran = (what: string) => ran.push(what);
    hooks.needs = ({ cents = 0 }, { ceiling }: { ceiling: number }) => cents > ceiling;
    hooks.count = (text: string) => text.length / 4;
  });
  const lines = (messages: unknown[]) => messages.flatMap((message) => driver.read(message)).map(line);

  async function chat(setting: Name | Setting, ...script: Script) {
    const given: Setting = typeof setting === "string" ? { graph: setting } : setting;
    const { url, requests } = await providerServer(...script);
    const graph = graphs[given.graph].with({
      context: { model: driver.models[given.api ?? "anthropic"](url), ...given.context },
      thread: "t",
      checkpointer: graphc.memoryCheckpointer(),
      ...driver.options,
      ...given.options,
    });
    const events: any[] = [];
    /** One call. A text is a user's message. */
    const send = async (what: unknown, options?: object) => {
      const input = typeof what === "string" ? { messages: what } : what;
      if (given.how !== "stream") return graph.invoke(input, options);
      for await (const event of graph.stream(input, options)) events.push(event);
      return events.at(-1).output;
    };
    return {
      graph,
      url,
      requests,
      events,
      send,
      answer: (answer: unknown) => send(graphc.resume(answer)),
      /** The thread's history, and what the server was last sent. */
      stored: async () => lines((await graph.getState()).values.messages),
      sent: () => linesOf(requests.at(-1)!),
    };
  }
  return { driver, folder, graphc, graphs, report, hooks, ran, lines, chat };
}
