// What the routes of one server share.
import type { Store } from "../../dsl/store.js";
import type { Checkpointer } from "../../threads/checkpointer.js";
import type { Metadata } from "../../threads/summary.js";
import type { HostedGraph } from "../runner/graphs.js";
import type { User } from "../runner/request.js";
import type { Runs } from "../runner/runs.js";
import type { Streams } from "./streams.js";

export type Action = "read" | "run" | "answer" | "edit" | "delete";

/** What `allow` is asked about. For the store, `id` is `""`, and there is a `namespace`. */
export interface Subject {
  id: string;
  owner: string | undefined;
  /** A client may have written it. */
  metadata: Metadata;
  graph: string | undefined;
  namespace?: readonly string[];
}

export type Auth<Caller extends User = User> = (
  request: Request,
) => Caller | null | undefined | PromiseLike<Caller | null | undefined>;

export type Allow<Caller extends User = User> = (
  user: Caller,
  action: Action,
  thread: Subject,
) => boolean | PromiseLike<boolean>;

export interface ServedGraph extends HostedGraph {
  /** As clients name it. */
  name: string;
}

export interface Service {
  runs: Runs;
  graphs: readonly ServedGraph[];
  checkpointer: Checkpointer;
  store: Store | undefined;
  streams: Streams;
  allow: Allow | undefined;
  /** Clients read and write every field, and see all events and errors. It is for `graphc dev`. */
  isTrusting: boolean;
  isStopping: boolean;
  /** Puts an error in the log. */
  onError(error: unknown): void;
}
