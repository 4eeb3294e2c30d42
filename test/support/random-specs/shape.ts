// Makes up a graph: a spine of nodes with forks, then loops with their guards, then extras that may spoil them.
import { addCalls, addPause } from "./abilities.js";
import type { Dice } from "./dice.js";
import { ceilingInField, clampedCeiling, counter, exactCount, nestedCounter, runCount, type Guard } from "./guards.js";
import { addFillingHub, addGuardedRead, addPhaseHub, flag, phase } from "./hubs.js";
import { addFanOut, growingList, shrinkingList, walkedList } from "./lists.js";
import { Plan, type Draft } from "./plan.js";
import { COIN } from "./probe.js";

/** By weight: those that stand for several forms come more often. */
const GUARDS = [
  [phase, flag, growingList, clampedCeiling, ceilingInField],
  [nestedCounter, shrinkingList, walkedList, runCount],
  [exactCount],
].flatMap((guards, at) => Array.from({ length: at + 1 }, () => guards).flat());

export function planOf(dice: Dice) {
  const plan = new Plan(dice);
  const { spine, calm, forks, dense } = plan;
  for (let at = 0, length = dice.int(calm ? 1 : 2, calm ? 4 : 7); at < length; at++) {
    const kind = at > 0 && forks && dice.chance(14) ? "each" : dice.chance(7) ? "graph" : "run";
    spine.push(plan.node(`n${at}`, "END", kind));
  }
  spine.forEach((node, at) => (node.route = forward(plan, at)));
  if (forks && dice.chance(dense ? 60 : 25)) plan.start = fork(plan, -1);
  if (dice.chance(14)) addFanOut(plan, dice.of(spine));
  if (dice.chance(12)) addGuardedRead(plan, dice.of(spine));

  const counters: Guard[] = [];
  for (let loops = calm ? 1 : dice.of([0, 1, 1, 1, 2, 2, 2, 3]); loops > 0; loops--) addLoop(plan, counters);
  if (dice.chance(18)) addCalls(plan, [...new Set([dice.of(plan.nodes), dice.of(plan.nodes)])].slice(-dice.int(1, 2)));
  if (dice.chance(8)) addPause(plan, dice.of(plan.nodes));
  if (dice.chance(20)) plan.offer("text", ["x"]);
  if (dice.chance(10)) plan.offer("done", [undefined, true]);
  for (const node of plan.nodes) {
    if (plan.strays.length > 0 && dice.chance(10)) dice.of(plan.strays)(node);
    if (!calm && (spine.includes(node) || dice.chance(40))) addExtras(plan, node, counters[0]);
  }
  return plan;
}

function fork(plan: Plan, at: number) {
  const first = plan.spine[at + 1]?.kind === "each" ? `send("n${at + 1}", 0)` : plan.to(at + 1);
  const targets = new Set([first, plan.plain(at + 2), ...(plan.dice.chance(20) ? [plan.plain(at + 1)] : [])]);
  return `[${[...targets].join(", ")}]`;
}

function forward(plan: Plan, at: number) {
  const { dice, spine } = plan;
  if (at === spine.length - 1) return "END";
  if (plan.forks && dice.chance(plan.dense ? 55 : 35))
    return dice.chance(25) ? `${COIN} ? ${fork(plan, at)} : ${plan.to(at + 1)}` : fork(plan, at);
  if (!dice.chance(30)) return plan.to(at + 1);
  const test = !plan.calm && dice.chance(20) ? "s.done" : COIN;
  return `${test} ? ${plan.to(at + 1)} : ${plan.to(dice.int(at + 2, spine.length))}`;
}

function addLoop(plan: Plan, counters: Guard[]) {
  const { dice, spine } = plan;
  const tail = dice.int(0, spine.length - 1);
  const head = dice.int(Math.max(0, tail - 3), tail);
  const [last, inside] = [spine[tail]!, spine[dice.of([head, tail, dice.int(head, tail)])]!];
  const outside = spine[dice.of([Math.max(0, head - 1), dice.int(0, spine.length - 1)])]!;
  const back =
    plan.forks && dice.chance(15) && spine[head]!.kind !== "each"
      ? `[${plan.to(head)}, ${plan.plain(tail + 1)}]`
      : plan.to(head);
  const branch = (test: string, to = back) => void (last.route = `${test} ? ${to} : (${last.route})`);

  if (!plan.calm && dice.chance(22)) {
    plan.forms.add("limit");
    const otherwise = dice.chance(65) ? `, else: ${plan.plain(dice.chance(85) ? tail + 1 : 0)}` : "";
    const per = outside !== inside && dice.chance(35) ? `, per: "${outside.name}"` : "";
    inside.options.set("limit", `{ max: ${dice.int(1, 3)}${otherwise}${per} }`);
    return branch(COIN);
  }
  if (dice.chance(8)) {
    plan.forms.add("pause");
    const answer = addPause(plan, inside);
    if (dice.chance(40)) return branch(COIN);
    plan.write(inside, "done", answer);
    return branch("!s.done");
  }
  if (dice.chance(13)) return dice.of([addPhaseHub, addFillingHub])(plan, { last, back });

  const isShared = counters.length > 0 && dice.chance(20);
  const guard = isShared ? dice.of(counters) : (dice.chance(plan.calm ? 5 : 25) ? counter : dice.of(GUARDS))(plan);
  if (!isShared && guard.form === "counter") counters.push(guard);
  plan.forms.add(guard.form);
  plan.strays.push(guard.stray);
  if (dice.chance(guard.resetsFirst)) guard.reset(plan.init);
  if (outside !== inside && dice.chance(plan.calm ? 10 : 35)) guard.reset(outside);
  const test = dice.chance(35) ? `${guard.test} && ${COIN}` : guard.test;
  // A flag that is set on the way to its test lets no run go round, so it is mostly set on the way back.
  if (dice.chance(guard.form === "flag" ? 70 : 15)) {
    const detour = plan.node(plan.name("w"), back);
    guard.advance(detour);
    return branch(test, `"${detour.name}"`);
  }
  guard.advance(inside);
  if (last.kind !== "run" || dice.chance(60)) return branch(test);
  if (dice.chance(70)) return void last.statements.push((update) => `if (${test}) return goto(${back}, ${update});`);
  plan.write(last, "done", `!(${test})`);
  branch("!s.done");
}

function addExtras(plan: Plan, node: Draft, firstCounter: Guard | undefined) {
  const { dice, spine } = plan;
  const { kind, options, statements } = node;
  const at = spine.includes(node) ? spine.indexOf(node) : dice.int(0, spine.length - 1);
  if (dice.chance(20)) plan.write(node, "note", dice.chance(15) ? 'overwrite("x")' : '"x"', 70);
  if (dice.chance(at === 0 ? 45 : 30)) plan.write(node, "text", '"x"', 80);
  if (dice.chance(6) && !node.writes.has("done")) plan.write(node, "done", dice.of(["true", "false", COIN]));
  if (at > 0 && kind !== "each" && dice.chance(14)) {
    const guard = dice.of(["", "", "if (s.done) ", firstCounter ? `if (!(${firstCounter.test})) ` : ""]);
    statements.unshift(() => `${guard}c.see(s.text);`);
  }
  if (dice.chance(4)) node.route = `(c.see(s.text), ${node.route})`;
  if (kind !== "graph" && dice.chance(8)) {
    const target = plan.to(dice.int(at + 1, spine.length));
    statements.push((update) => `if (${COIN}) return goto(${target}, ${update});`);
  }
  if (dice.chance(10)) {
    const throwing = `if (${COIN}) throw c.fail();`;
    // Before or after a pause or a call.
    if (dice.chance(50)) node.prelude = new Set([throwing, ...node.prelude]);
    else statements.unshift(() => throwing);
    options.set("onError", plan.plain(dice.chance(80) ? at + 1 : 0));
  }
  if (at > 0 && plan.forks && dice.chance(plan.dense ? 65 : 35)) options.set("join", "true");
  if (!options.has("limit") && dice.chance(kind === "each" ? 75 : plan.dense ? 35 : 7))
    options.set("limit", `{ max: ${dice.int(1, 5)}${dice.chance(60) ? `, else: ${plan.plain(at + 1)}` : ""} }`);
}
