// Each kind of plant, with the code that audit should give it.
import type { Planter } from "./places.js";
import * as edges from "./plants/edges.js";
import * as loops from "./plants/loops.js";
import * as nodes from "./plants/nodes.js";
import * as sends from "./plants/sends.js";

/** Few graphs have a place for a kind that `isRare`, so it goes before the others, which come in a shuffled order. */
export const KINDS: Record<string, { plants: Planter; code?: string; isRare?: boolean }> = {
  "goto-and-edge": { plants: nodes.gotoAndEdge },
  "starved-join": { plants: edges.starvedJoin, isRare: true },
  "subgraph-echo": { plants: nodes.subgraphEcho },
  "state-echo": { plants: nodes.stateEcho },
  "unbounded-loop": { plants: loops.unboundedLoop, isRare: true },
  "no-exit": { plants: loops.noExit },
  "read-before-write": { plants: nodes.readBeforeWrite },
  "write-conflict": { plants: edges.writeConflict },
  "runs-twice": { plants: edges.runsTwice },
  "unknown-field": { plants: nodes.unknownField },
  "unknown-node": { plants: edges.unknownNode },
  "route-mismatch": { plants: edges.routeMismatch },
  "unreachable-node": { plants: edges.unreachableNode },
  "state-mutation": { plants: nodes.stateMutation },
  "no-op-write": { plants: nodes.noOpWrite },
  "caught-interrupt": { plants: nodes.caughtInterrupt },
  "last-wins-sends": { plants: sends.lastWinsSends, code: "write-conflict" },
  "payload-key": { plants: sends.payloadKey, code: "send-payload" },
  "clears-on-one-path": { plants: nodes.clearsOnOnePath, code: "no-op-write" },
  "label-through-a-field": { plants: edges.labelThroughField, code: "route-mismatch" },
  "never-selected": { plants: edges.neverSelected, code: "unreachable-node" },
  "uneven-sends": { plants: sends.unevenSends, code: "runs-twice" },
};
