// `run.interrupt` and `run.call`, used directly or by way of other functions.
import type { Draft, Plan } from "./plan.js";
import { COIN } from "./probe.js";

/** An expression for one of some `uses` of `run`: the first, unless a registry chooses. It may need an `await`. */
function reach(plan: Plan, uses: [string, string], type: string) {
  const { dice, declarations } = plan;
  const way = dice.of(["directly", "directly", "by a helper", "by a Map", "by a record"]);
  if (way === "directly") return { way, text: uses[0] };
  const name = plan.name("use");
  const signature = `(run: RunOf<typeof S>) => ${type}`;
  const key = dice.of(['"a"', `${COIN} ? "a" : "b"`, 'c.text() ? "a" : "b"']);
  const isNested = dice.chance(40);
  declarations.push((block) => {
    const [a, b] = uses.map(
      (use) => `(run: RunOf<typeof S>) => ${block(["const c = run.context;", `return ${use};`], { hasState: false })}`,
    );
    if (way === "by a helper") {
      const outer = `function ${name}(run: RunOf<typeof S>) { return ${name}Inner(run); }`;
      return isNested ? `const ${name}Inner = ${a};\n${outer}` : `const ${name} = ${a};`;
    }
    const [map, record] = [`new Map<string, ${signature}>`, `const ${name}: Record<string, ${signature}> = {};`];
    if (way === "by a Map") {
      return isNested
        ? `const ${name} = ${map}([["a", ${a}], ["b", ${b}]]);`
        : `const ${name} = ${map}();\n${name}.set("a", ${a}).set("b", ${b});`;
    }
    return isNested
      ? `${record}\nfor (const [key, handler] of [["a", ${a}], ["b", ${b}]] as const) ${name}[key] = handler;`
      : `${record}\n${name}.a = ${a};\n${name}["b"] = ${b};`;
  });
  const callee = way === "by a helper" ? name : way === "by a Map" ? `${name}.get(${key})!` : `${name}[${key}]!`;
  return { way, text: `${callee}(run)` };
}

/** Makes a node pause, on most paths or on all. Gives an expression for the answer. */
export function addPause(plan: Plan, node: Draft) {
  const { dice } = plan;
  plan.pauses = true;
  plan.forms.add("interrupt");
  const ask = () => `run.interrupt<boolean>("${plan.name("question")}")`;
  const { text } = reach(plan, [ask(), dice.chance(70) ? ask() : "true"], "boolean");
  const answer = plan.name("answer");
  const asking = plan.mostly([text, text, text, `${text} && ${ask()}`], [`${COIN} || ${text}`]);
  node.prelude.add(`const ${answer} = ${asking};`);
  return answer;
}

/** Declares a graph that counts `n` up to a ceiling or down to 0. Gives the inputs that a call may pass. */
function declareChild(plan: Plan, name: string) {
  const { dice } = plan;
  const falls = dice.chance(25);
  const test = falls
    ? dice.of(["s.n > 0", "s.n > 0", "s.n"])
    : dice.of(["s.n < 3", "s.n < 3", "!(s.n >= 2)", "s.n < s.most", "s.n < Math.min(s.most, 4)", "s.n !== 2"]);
  const input = dice.of([undefined, undefined, undefined, undefined, [], ["most"], ["n", "most"]]);
  const limit = dice.chance(20) ? `, limit: { max: ${dice.int(2, 4)}, else: END }` : "";
  const pauses = dice.chance(15);
  plan.pauses ||= pauses;
  const statements = [
    "const c = run.context;",
    ...(pauses ? [`${dice.of(["", "if (s.n === 1) "])}run.interrupt("${name}");`] : []),
    `return { n: s.n ${falls ? "-" : "+"} 1 };`,
  ];
  plan.declarations.push(
    (
      block,
    ) => `const ${name} = state({ n: value(${falls ? 2 : 0}), most: value(2), note: value("") }).context<Probe>().graph({
  ${input ? `input: ${JSON.stringify(input)}, ` : ""}start: "${name}Step",
  nodes: { ${name}Step: { run: (s, run) => ${block(statements, { hasState: true })}${limit} } },
  edges: { ${name}Step: (s) => (${test} ? "${name}Step" : END) },
});`,
  );
  const far = falls ? 5 : -3;
  return () => {
    const n = plan.mostly([`${far}`, `${far}`, "1", `(${COIN} ? ${far} : 1)`], [`${far} * c.pick(3)`, "3"]);
    const most = plan.mostly(["5", "1"], ["c.number()"]);
    const entries = Object.entries({ n, most }).filter(([key]) => (input?.includes(key) ?? true) && dice.chance(50));
    if (entries.length > 0) plan.forms.add("call that sets a counter or ceiling");
    return `{ ${entries.map((entry) => entry.join(": ")).join(", ")} }`;
  };
}

/** Makes some nodes call one graph, each with inputs of its own. */
export function addCalls(plan: Plan, nodes: Draft[]) {
  const { dice } = plan;
  const child = plan.name("child");
  const input = declareChild(plan, child);
  const call = () => `run.call(${child}, ${input()})`;
  for (const node of nodes) {
    const { way, text } = reach(plan, [call(), call()], "Promise<{ n: number }>");
    plan.forms.add(`call ${way}`);
    const once = `await ${text};`;
    node.prelude.add(
      dice.of([
        once,
        once,
        `c.log((await ${text}).n);`,
        `if (${COIN}) ${once}`,
        `${once} ${once}`,
        `await Promise.all([${text}, ${text}]);`,
        `for (let lap = 0; lap < 2; lap++) ${once}`,
      ]),
    );
  }
}
