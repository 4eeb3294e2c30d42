// Whether a list or a sum may hold nothing whenever a node runs. To add nothing twice does no harm.
import { ENTER, place, placesOf, RUN } from "../../../check/model/places.js";
import { reachable } from "../../../graph/digraph.js";
import { callsOf, writesIn, type LangGraphNode } from "../../read/model.js";
import { givenFor, startsNewThreads } from "./callers.js";
import { isRead, type Scene } from "./scene.js";

/** Such a channel comes with the input, unless the callers show otherwise. */
const CONVERSATION = /messages|history/i;
const ADDS_MESSAGES = /\b(ToolNode|create(React|Deep)?Agent)\b/;

export function isEmptyAt(scene: Scene, node: string, name: string): boolean {
  const { graph, builder, handedIn } = scene;
  const { initial, hasInitial } = graph.fields.find((one) => one.name === name)!;
  const isMessages = builder.state.channels.some((one) => one.name === name && one.reducer === "messages");
  if (initial?.value || (hasInitial && !initial && !isMessages) || handedIn.has(name)) return false;
  const adders = graph.nodes.filter((one) => adds(one, name));
  if (adders.some(mayRunBefore(scene, node))) return false;

  const given = givenFor(scene, name);
  // A graph that no code runs is for a server, which keeps threads, or for callers out of sight.
  if (given === "unseen") return adders.length === 0 && !CONVERSATION.test(name) && !isRead(scene, name);
  if (given === "filled" || (given === "unclear" && CONVERSATION.test(name) && isRead(scene, name))) return false;
  const hasThreads = callsOf(builder, "compile").some(({ options }) => options.has("checkpointer"));
  return adders.length === 0 || !hasThreads || startsNewThreads(scene);
}

/** Whether a fork starts a node together with one that adds to a channel, as it does workers that each bring their part. */
export function gathersBeside({ graph, flow }: Scene, node: string, name: string): boolean {
  const enter = (one: string): number => place(flow.index(one)!, ENTER);
  const adders = graph.nodes.filter((one) => one.name !== node && adds(one, name)).map((one) => enter(one.name));
  return flow
    .liveMoves()
    .map(placesOf)
    .some((started) => started.includes(enter(node)) && adders.some((adder) => started.includes(adder)));
}

/** No finding rests on what an opaque node may write, apart from the messages of an agent or of tools. */
function adds(node: LangGraphNode, name: string): boolean {
  const writes = writesIn(node).filter(({ field }) => field === name);
  const own = node.written?.filter(({ field }) => field === name) ?? [];
  if (
    name === "messages" &&
    (node.isToolNode || (writes.some(({ guessed }) => guessed) && node.mentions?.(ADDS_MESSAGES)))
  )
    return true;
  return own.length > 0
    ? own.some(({ is }) => is === undefined)
    : writes.some(({ guessed, empty }) => !guessed && !empty);
}

/** Tells the nodes that lead to a node, and those on a branch beside it. */
function mayRunBefore({ flow, isWhole }: Scene, name: string): (other: LangGraphNode) => boolean {
  const at = place(flow.index(name)!, ENTER);
  if (!isWhole || !flow.live.has(at)) return () => true;
  const upstream = reachable([at], flow.previous);
  const isForked = [...upstream].some((from) =>
    flow.moves[from]!.some((move) => placesOf(move).length > 1 || move.to.some(({ count }) => count === "many")),
  );
  const beside = isForked ? reachable([flow.start], (from) => (from === at ? [] : flow.next(from))) : upstream;
  return (other) => [upstream, beside].some((places) => places.has(place(flow.index(other.name)!, RUN)));
}
