// The process of a contender: it imports one module, and calls its exports as its parent asks.
import { pathToFileURL } from "node:url";

const module = (await import(pathToFileURL(process.argv[2]!).href)) as Record<string, (...args: unknown[]) => unknown>;

process.on("message", async ({ name, args }: { name: string; args: unknown[] }) =>
  process.send!({ result: await module[name]!(...args) }),
);
process.on("disconnect", () => process.exit());
process.send!({});
