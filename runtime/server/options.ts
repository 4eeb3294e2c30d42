import { isServable } from "../accepts/index.js";
import { invalidInput, show } from "../dsl/errors.js";
import type { Store } from "../dsl/store.js";
import type { Allow, Auth } from "../hosts/http/service.js";
import { partsOf, type AnyGraph } from "../hosts/runner/graphs.js";
import type { User } from "../hosts/runner/request.js";
import { limitsOf, RUN_LIMITS, withDefaults, type RunLimits, type RunnerOptions } from "../hosts/runner/settings.js";
import { refuseOthers, type SavingOptions } from "../saving/storage.js";
import type { Checkpointer } from "../threads/checkpointer.js";
import type { LogLine } from "./log.js";

/** As `createClient` takes them. They name none of Temporal's types, since a project may not have its packages. */
interface TemporalOptions {
  /** Temporal's own options, such as `address`, `tls` and `apiKey`. */
  connection?: object | undefined;
  namespace?: string | undefined;
  taskQueue?: string | undefined;
  client?: object | undefined;
}

export interface ServerOptions<Caller extends User = User> extends RunLimits, SavingOptions {
  /** Each is served under its name, or under its key. What `with` has set on one holds for its runs. */
  graphs: readonly AnyGraph[] | Readonly<Record<string, AnyGraph>>;
  /** A SQLite file or a PostgreSQL URL, for threads and the store. `.graphc/threads.db` by default. */
  database?: string | undefined;
  /** The schema of a PostgreSQL database. */
  schema?: string | undefined;
  /** How soon a dead server's runs are taken over. 15,000 by default. */
  leaseMs?: number | undefined;
  /** The most memory for the newest checkpoints of the threads that were used last. 64 MB by default. */
  cacheBytes?: number | undefined;
  /** In the place of `database` and its options. The server does not close it. */
  checkpointer?: Checkpointer | undefined;
  store?: Store | undefined;
  context?: RunnerOptions<Caller>["context"];
  /** Gives the user of a request, or nothing for a 401. Without it, the server answers only as localhost. */
  auth?: Auth<Caller> | undefined;
  /** Without it, a user reaches only their own threads. */
  allow?: Allow<Caller> | undefined;
  /** The origins whose pages may call the server. */
  cors?: string | readonly string[] | undefined;
  /** The path that the routes lie under, such as `/api`. */
  basePath?: string | undefined;
  /** The address of Temporal, or the options of its client. Runs then go to its workers. */
  temporal?: string | TemporalOptions | undefined;
  /** Gets each line of the log. By default it is printed as JSON. */
  log?: ((line: LogLine) => void) | undefined;
  /** 8 MB by default. */
  maxBodyBytes?: number | undefined;
  /** The most replies that are open at once. 10,000 by default. */
  maxStreams?: number | undefined;
  /** 100 by default. */
  maxStreamsPerUser?: number | undefined;
}

const DEFAULTS = { maxBodyBytes: 8 * 1024 * 1024, maxStreams: 10_000, maxStreamsPerUser: 100 };
const OF_DATABASE = ["database", "schema", "leaseMs", "cacheBytes", "key", "classes"] as const;
const OTHERS = ["graphs", "checkpointer", "store", "context", "auth", "allow", "cors", "basePath", "temporal", "log"];

export function checkServerOptions(options: ServerOptions): typeof DEFAULTS & { named: [string, AnyGraph][] } {
  refuseOthers(options, [...OTHERS, ...OF_DATABASE, ...Object.keys(DEFAULTS), ...RUN_LIMITS]);
  const { graphs, auth, allow, checkpointer, basePath = "/" } = options;
  for (const name of ["auth", "allow", "log"] as const) {
    if (options[name] !== undefined && typeof options[name] !== "function")
      throw invalidInput(`${name} must be a function, and is ${show(options[name])}`);
  }
  if (allow && !auth) throw invalidInput("allow needs auth, which gives it a user");
  const unused = OF_DATABASE.find((name) => checkpointer && options[name] !== undefined);
  if (unused) throw invalidInput(`${unused} has no effect beside checkpointer; give it to that`);
  if (!/^\/[\w./~-]*$/.test(basePath))
    throw invalidInput(`basePath must be a path such as "/api", and is ${show(basePath)}`);
  if (options.temporal !== undefined && options.context !== undefined)
    throw invalidInput("On Temporal the workers make the context; give it to them");
  limitsOf(options);

  const named = Object.entries<AnyGraph>((graphs ?? {}) as Record<string, AnyGraph>).map(
    ([key, graph]): [string, AnyGraph] => {
      const machine = partsOf(graph)[0]();
      if (!isServable(machine))
        throw invalidInput(
          `The module of ${show(machine.name)} does not say what a client may send; run graphc build again`,
        );
      return [Array.isArray(graphs) ? machine.name : key, graph];
    },
  );
  if (named.length === 0) throw invalidInput("graphs must have the default export of at least one generated module");
  return { ...withDefaults(DEFAULTS, options), named };
}
