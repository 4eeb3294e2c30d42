// Looks for the run of a graph that calls a model most. The model does the counting, so nothing rests on graphc's meter.
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessageChunk, type BaseMessage } from "@langchain/core/messages";
import { memoryCheckpointer, resumeEach } from "graphc";
import { Dice } from "../support/random-specs/index.js";
import type { Chooser } from "../support/random-specs/model-calls.js";

/** The calls on one thread, and how many of them start a run. */
const MOST = { calls: 12, runs: 3 };
/** The choices that one spec may take: in trying every sequence, once its figure has been reached, and in all. */
const EFFORT = { inOrder: 100, reached: 300, all: 60_000 };
/** A climb starts again after this many changes that gain nothing. */
const PATIENCE = 40;
const CHOSEN = new Error("chosen");

/** A choice is known by its place and by how often that has been passed, from 1. */
type Decide = (place: string, time: number) => boolean;
type Habit = (time: number) => boolean;

/** To fail in all attempts but the last, or in the last lap of a loop, is a habit with a period. */
const HABITS: Habit[] = [
  (time) => time === 1,
  () => true,
  () => false,
  ...[2, 3].flatMap((period): Habit[] => [(time) => time % period !== 0, (time) => time % period === 0]),
];

class CountingModel extends BaseChatModel {
  constructor(
    private readonly run: Run,
    private readonly mark = "",
  ) {
    super({});
  }

  _llmType() {
    return "counting";
  }

  override bindTools(tools: unknown[]) {
    return this.withConfig({ tools } as object);
  }

  async _generate([first]: BaseMessage[], { tools = [] }: any) {
    // A request that is made of a reply has a place of its own.
    const text = await this.run.request(`${first!.text}${this.mark}+`);
    const name = tools[0]?.function?.name ?? tools[0]?.name;
    const isAsked = name !== undefined && (name !== "look" || this.run.coin(`${text} tool`));
    const calls = isAsked ? [{ name, args: {}, id: `call ${this.run.choices.length}` }] : [];
    return { generations: [{ text, message: new AIMessageChunk({ content: text, tool_calls: calls }) }] };
  }
}

class Run implements Chooser {
  readonly model = new CountingModel(this);
  readonly spare = new CountingModel(this, " spare");
  readonly choices: { place: string; time: number; taken: boolean }[] = [];
  hasFailed = false;
  /** For each call, its model calls: all of them under "", and those of each node under its name. */
  readonly counts: Map<string, number>[] = [];
  failure: string | undefined;
  private readonly passed = new Map<string, number>();

  constructor(private readonly decide: Decide) {}

  /** The calls of the dearest call, with those of all to break a tie. */
  get score() {
    const totals = this.counts.map((counts) => counts.get("") ?? 0);
    return Math.max(...totals) + totals.reduce((a, b) => a + b) / 1e6;
  }

  coin(place: string) {
    const time = (this.passed.get(place) ?? 0) + 1;
    const taken = this.decide(place, time);
    this.passed.set(place, time);
    this.choices.push({ place, time, taken });
    return taken;
  }

  check(place: string) {
    if (this.coin(`${place} fails`)) throw CHOSEN;
  }

  list(place: string) {
    return this.coin(`${place} empty`) ? [] : ["a", "b", "c", ...(this.coin(`${place} long`) ? ["d"] : [])];
  }

  async request(place: string) {
    const path = nodeOf(place).split("/");
    const counts = this.counts.at(-1)!;
    for (let depth = 0; depth <= path.length; depth++) {
      const node = path.slice(0, depth).join("/");
      counts.set(node, (counts.get(node) ?? 0) + 1);
    }
    this.check(place);
    return place;
  }

  /** On a thread, a pause is answered, and a run that is over is followed by another. */
  async perform(graph: any, needsThread: boolean, mostRuns: number) {
    const options = { context: this, ...(needsThread && { thread: "thread", checkpointer: memoryCheckpointer() }) };
    let [input, runs]: [unknown, number] = [{}, 0];
    while (this.counts.length < MOST.calls && runs < (needsThread ? mostRuns : 1)) {
      this.counts.push(new Map());
      const result = await graph.invoke(input, options).catch((error: any) => this.failed(error));
      // A request that a failure has left under way belongs to this call.
      await new Promise(setImmediate);
      const open = result?.__interrupt__;
      input = open ? resumeEach(Object.fromEntries(open.map(({ id }: any) => [id, true]))) : {};
      runs += Number(!open);
    }
    return this;
  }

  private failed({ code, message }: any) {
    this.hasFailed = true;
    if (!message.includes("chosen") && (code !== "limit" || message.includes("proved")))
      this.failure ??= `${code}: ${message}`;
  }
}

interface Figures {
  calls: number | null;
  byNode: Record<string, number | null>;
}

export interface Dearest {
  /** The most in one call, under "" and for each node, with the choices of a run that shows it. */
  counts: Map<string, { count: number; choices: string }>;
  failure: string | undefined;
  /** Every sequence of choices was tried. */
  isComplete: boolean;
  runs: number;
}

/** Tries every sequence of choices. If there are too many, it climbs from random habits. */
export async function dearestRun(graph: any, needsThread: boolean, figures: Figures): Promise<Dearest> {
  const dearest: Dearest = { counts: new Map(), failure: undefined, isComplete: false, runs: 0 };
  let effort = 0;
  const perform = async (decide: Decide, runs = MOST.runs) => {
    const run = await new Run(decide).perform(graph, needsThread, runs);
    const choices = run.choices.flatMap(({ place, time, taken }) => (taken ? `${place} #${time}` : [])).join(", ");
    for (const [node, count] of run.counts.flatMap((counts) => [...counts]))
      if (count > (dearest.counts.get(node)?.count ?? 0)) dearest.counts.set(node, { count, choices });
    dearest.failure ??= run.failure && `${run.failure}, with ${choices}`;
    dearest.runs++;
    effort += run.choices.length + 1;
    return run;
  };

  for (let sequence: boolean[] = []; effort < EFFORT.inOrder;) {
    let at = 0;
    const taken = (await perform(() => sequence[at++] ?? false)).choices.map((one) => one.taken);
    if (!taken.includes(false)) return { ...dearest, isComplete: true };
    sequence = [...taken.slice(0, taken.lastIndexOf(false)), true];
  }

  const dice = new Dice(1);
  const isSpent = () =>
    effort > ((dearest.counts.get("")?.count ?? 0) >= (figures.calls ?? 0) ? EFFORT.reached : EFFORT.all);
  for (let round = 0; !isSpent(); round++)
    await climb((decide) => perform(decide, round % 3 === 2 ? MOST.runs : 1), figures, isSpent, dice);
  return dearest;
}

/**
 * Changes the habit of one place at a time, and then a few single choices at random, and keeps what makes the run no cheaper.
 * It spends nothing on the failures of a node that has reached its own figure.
 */
async function climb(
  perform: (decide: Decide) => Promise<Run>,
  { byNode }: Figures,
  isSpent: () => boolean,
  dice: Dice,
) {
  let habits = new Map<string, Habit>();
  const firstHabits = new Map<string, Habit>();
  const habitOf = (place: string, own = habits): Habit => {
    const taken = !/(fails|empty|long)$/.test(place) && dice.chance(50);
    return own.get(place) ?? firstHabits.get(place) ?? firstHabits.set(place, () => taken).get(place)!;
  };
  const runWith = (own: typeof habits) => perform((place, time) => habitOf(place, own)(time));
  let best = await runWith(habits);
  const attempt = async (changed: typeof habits, orEqual: boolean) => {
    const run = await runWith(changed);
    if (run.score > best.score || (orEqual && run.score === best.score)) [best, habits] = [run, changed];
    return run;
  };
  const isShort = (node: string) => best.counts.every((counts) => (counts.get(node) ?? 0) < byNode[node]!);
  const matters = (place: string) => !place.endsWith("fails") || isShort(nodeOf(place)) || byNode[nodeOf(place)] === 0;

  // The latest places come first, since an attempt is dearest if it fails at its very end.
  const tried = new Set<string>();
  const nextPlace = () => best.choices.findLast(({ place }) => !tried.has(place))?.place;
  for (let next = nextPlace(); next !== undefined && !isSpent(); next = nextPlace()) {
    const place = next;
    tried.add(place);
    for (const habit of HABITS) {
      if (best.choices.every((one) => one.place !== place || habit(one.time) === one.taken)) continue;
      const run = await attempt(new Map(habits).set(place, habit), false);
      const isFatal = habit === HABITS[0] && place.endsWith("fails") && run.hasFailed && !best.hasFailed;
      if (isFatal || !matters(place)) break;
    }
  }

  const flipped = (own: typeof habits, { place, time }: Run["choices"][number]) => {
    const habit = habitOf(place, own);
    return new Map(own).set(place, (other) => habit(other) !== (other === time));
  };
  for (let idle = 0; idle < PATIENCE && !isSpent(); idle++) {
    const { score, choices } = best;
    const short = choices.filter(({ place }) => isShort(nodeOf(place)));
    if (choices.length === 0) return;
    const first = dice.of(short.length > 0 && dice.chance(75) ? short : choices);
    const changed = flipped(habits, first);
    const run = await attempt(changed, true);
    // One change may pay only with another just after it, as a dearer branch does if its last call fails.
    const at = run.choices.findIndex(({ place, time }) => place === first.place && time === first.time);
    const near = run.choices.slice(at + 1).filter(({ place }) => nodeOf(place) === nodeOf(first.place));
    if (best.score === score && near.length > 0) await attempt(flipped(changed, dice.of(near.slice(0, 3))), true);
    if (best.score > score) idle = 0;
  }
}

function nodeOf(place: string) {
  return place.split("|")[0]!;
}
