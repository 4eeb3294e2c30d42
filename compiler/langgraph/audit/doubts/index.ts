// A check says what can happen. Where the author may well want that, or may rule it out unseen, its finding becomes a note.
import type { Diagnostic } from "../../../diagnostics/diagnostic.js";
import type { Finding } from "../../../diagnostics/messages.js";
import type { LangGraphFinding } from "../../check/messages.js";
import {
  doubtOfConflict,
  doubtOfGoto,
  doubtOfLostResults,
  doubtOfRunningTwice,
  doubtOfStarvedJoin,
} from "./branches.js";
import { doubtOfChange } from "./changes.js";
import { doubtOfEcho, doubtOfSubgraphEcho } from "./echoes.js";
import { doubtOfEnd, doubtOfLabel, doubtOfUnreachable } from "./names.js";
import type { Doubt, Scene } from "./scene.js";
import { doubtOfStepDone } from "./steps.js";
import { doubtOfTest } from "./tests.js";
import { doubtOfCatch, doubtOfEmptyWrite, doubtOfKey, doubtOfPayload, doubtOfUnset } from "./updates.js";

export type { Scene } from "./scene.js";

export function doubtOfGeneral(scene: Scene, found: Finding): Doubt {
  switch (found.code) {
    case "state-mutation":
      return doubtOfChange(scene, found.params, found);
    case "state-echo":
      return doubtOfEcho(scene, found.params, found);
    case "unknown-field":
      return doubtOfKey(scene, found.params, found);
    case "caught-interrupt":
      return doubtOfCatch(scene, found.params, found);
    case "write-conflict":
      return doubtOfConflict(scene, found.params);
    case "runs-twice":
      return doubtOfRunningTwice(scene, found.params);
    case "unknown-node":
      return doubtOfLabel(scene, found.params.name, found.params.nodes, found);
    case "route-mismatch":
      return (
        doubtOfLabel(scene, found.params.label, found.params.labels, found, found.params.node) ??
        doubtOfStepDone(scene, found.params, found)
      );
    case "unreachable-node":
      return doubtOfUnreachable(scene, found.params);
    default:
      return undefined;
  }
}

export function doubtOfOwn(scene: Scene, found: LangGraphFinding): Doubt {
  switch (found.code) {
    case "goto-and-edge":
      return doubtOfGoto(scene, found.params);
    case "subgraph-echo":
      return doubtOfSubgraphEcho(scene, found.params);
    case "state-echo":
      return doubtOfEcho(scene, found.params, found);
    case "starved-join":
      return doubtOfStarvedJoin(scene, found.params);
    case "write-conflict":
      return doubtOfLostResults(scene, found.params);
    case "send-payload":
      return doubtOfPayload(found.params);
    case "unknown-node":
      return doubtOfEnd(scene, found.params.label);
    case "read-before-write":
      return doubtOfUnset(scene, found.params);
    case "no-op-write":
      return doubtOfEmptyWrite(scene, found.params, found);
    case "unreachable-node":
      return doubtOfUnreachable(scene, { node: found.params.node, namedBy: found.params.from });
    default:
      return undefined;
  }
}

/** `ofCode` is the doubt that goes with the finding's code. */
export function doubted(scene: Scene, diagnostic: Diagnostic, ofCode: Doubt): Diagnostic {
  const doubt = ofCode ?? (diagnostic.severity === "info" ? undefined : doubtOfTest(scene, diagnostic));
  if (doubt === undefined) return diagnostic;
  return { ...diagnostic, severity: "info", notes: [...(diagnostic.notes ?? []), `this may be no fault: ${doubt}`] };
}
