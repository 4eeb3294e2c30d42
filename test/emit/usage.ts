// Programs that must type-check. Each `@ts-expect-error` marks what must not.
const SAME = `
  type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
  const same = <A, B>(_proof: Same<A, B>) => {};`;

export const USAGE = {
  "usage/dsl.ts": `${SAME}
    import { append, END, goto, merge, overwrite, send, state, sum, value, type RunOf, type StateOf, type UpdateOf } from "graphc";
    const S = state({ next: value<"A" | "B">("A"), n: sum(), log: append<{ role: "user" | "bot" }>(), bag: merge<{ k: 1 | 2 }>() })
      .context<{ user: string }>();
    same<StateOf<typeof S>["next"], "A" | "B">(true);
    same<RunOf<typeof S>["context"], { user: string }>(true);
    export const update: UpdateOf<typeof S> = { n: overwrite(1) };
    const apart = S.node((s) => (s.n > 0 ? goto("B", { n: 1 }) : { next: "A" }));
    const router = S.router((s) => (s.n > 0 ? "A" : END));
    S.graph({
      start: (s) => s.next,
      nodes: {
        A: (s, run) => {
          same<typeof s.n, number>(true);
          same<typeof run.context.user, string>(true);
          return { next: "A", log: [{ role: "bot" }], bag: { k: 1 } };
        },
        B: { limit: { max: 1, else: "A" }, run: async () => ({ next: "B" }), onError: (s) => s.next },
        C: () => goto("A", { next: "B" }),
        D: async (s) => (s.n > 0 ? goto(END, { log: [{ role: "user" }] }) : { next: overwrite("A") }),
        E: { each: (n: number, run) => ({ n: n + run.context.user.length }) },
        apart,
      },
      edges: { A: router, B: async (s) => [s.next, send("E", 1)], D: { route: (s) => s.n > 0, to: { true: "A", false: END } } },
    });
    // @ts-expect-error
    S.graph({ start: "nowhere", nodes: { A: () => {} } });
    // @ts-expect-error
    S.graph({ start: "A", nodes: { A: () => ({ next: "C" }) } });
    // @ts-expect-error
    S.graph({ start: "A", nodes: { A: () => goto("nowhere") } });
    // @ts-expect-error
    S.graph({ start: "A", nodes: { A: () => goto(END, { n: "1" }) } });
    // @ts-expect-error
    S.graph({ start: "A", nodes: { A: () => {} }, edges: { A: () => "nowhere" } });
    // @ts-expect-error
    S.graph({ start: "A", nodes: { A: () => {} }, edges: { B: END } });
    // @ts-expect-error
    S.graph({ start: "A", nodes: { A: () => {} }, input: ["nothing"] });`,

  "usage/calls.ts": `${SAME}
    import fields, { bounds } from "../generated/fields.js";
    import empty from "../generated/no-edges.js";
    import loose from "../generated/loose-question.js";
    import noOutput from "../generated/no-output.js";
    import pauses from "../generated/pauses.js";
    import subgraphs from "../generated/subgraphs.js";
    import sums from "../generated/named-sums.js";
    import values from "../generated/named-values.js";
    const context = { user: "me" };
    const result = await fields.invoke({ v: "" }, { context, limits: { b: 1 } });
    same<typeof result.list, string[]>(true);
    same<typeof bounds.steps, 2>(true);
    await fields.with({ context }).invoke({ v: "", n: 1 });
    await empty.invoke({});
    await sums.invoke({});
    await values.invoke({ toString: "" });
    await subgraphs.invoke({}, { limits: { "made/deep/inner": 1 } });
    // @ts-expect-error
    await fields.invoke({}, { context });
    // @ts-expect-error
    await fields.invoke({ v: "", list: [] }, { context });
    // @ts-expect-error
    await fields.invoke({ v: "" });
    // @ts-expect-error
    await fields.with({ limits: { b: 1 } }).invoke({ v: "" }, {});
    // @ts-expect-error
    await fields.invoke({ v: "" }, { context, limits: { a: 1 } });
    // @ts-expect-error
    await empty.invoke({ n: 1 });
    // @ts-expect-error
    result.__interrupt__;
    // @ts-expect-error
    (await empty.invoke({})).misspelt;

    const [question] = (await loose.invoke({ args: {} })).__interrupt__!;
    question!.value satisfies { text: string; calls: { args: Record<string, unknown> }[] };
    // @ts-expect-error
    await loose.invoke({ size: 1 });

    const asked = await pauses.invoke({});
    // @ts-expect-error
    asked.ok satisfies boolean;
    if (asked.__interrupt__) asked.__interrupt__[0]!.value.text satisfies string;
    else asked.ok satisfies boolean;
    (await noOutput.invoke({})).__interrupt__?.[0]?.node satisfies "a" | undefined;

    for await (const event of fields.stream({ v: "" }, { context })) {
      if (event.type === "update" && event.node === "a") {
        same<keyof typeof event.update, "list">(true);
      } else if (event.type === "state") same<typeof event.state.n, number>(true);
      else if (event.type === "done") same<typeof event.output, typeof result>(true);
      // @ts-expect-error
      else if (event.type === "interrupt") break;
    }
    for await (const event of subgraphs.stream({})) {
      if (event.type === "update" && event.node === "say") same<typeof event.path, ["made"]>(true);
    }`,

  "usage/types.ts": `
    import type { StateOf } from "graphc";
    import type { State } from "../generated/types.js";
    import type { Types } from "../specs/types.js";
    type Declared = StateOf<typeof Types>;
    type Differing = { [K in keyof Declared]: [State[K], Declared[K]] extends [Declared[K], State[K]] ? never : K }[keyof Declared];
    export const none = (field: Differing): never => field;`,
};
