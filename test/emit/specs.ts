// Specs that between them use every feature, every sort of type and every awkward name.
import { specFiles } from "../support/project.js";

export const NAMES = [
  "검토",
  "two words",
  "class",
  "default",
  'say "hi"',
  "it's",
  "`${x}`",
  "*/",
  "a\nb",
  "a\u2028b",
  "back\\slash",
  "1",
  "1st",
  "-1",
  "",
  "__proto__",
  "constructor",
  "toString",
  "valueOf",
  "hasOwnProperty",
  "then",
  "inputSchema",
  "migrate",
  "length",
  "spec",
  "nodes",
  "kind",
  "run",
  "graph",
  "root",
  "name",
  "prototype",
];

const text = JSON.stringify;
const entries = (write: (name: string, next: string) => string) =>
  NAMES.map((name, index) => `[${text(name)}]: ${write(text(name), text(NAMES[index + 1]) ?? "END")}`).join(",\n");
const oneNode = 'start: "a", nodes: { a: () => {} }, edges: { a: END }';

export const FILE_NAMES = ["검토 루프", 'it\'s `a` "b"', "a*/b", "default", "1", "a.b", "__proto__"];

export const FILES = {
  "specs/support/types.ts": `
    export interface State { s: number }
    export interface Node { n: Node[] }
    export type Input = { i: string };
    export class Map { m = 1 }
    export type Graph = "g" | "h";
    export type Overwrite = { o: 1 };
    export interface Pick { p: 1 }
    export interface Box<T> { item: T }
    export type Pair<A, B = A> = [A, B];
    export enum Colour { Red = "red", Blue = "blue" }
    export enum Single { Only }
    export class Account { private secret = 1; tell() { return this.secret; } }
    export default interface Main { main: true }
    export namespace Space { export interface Inner { inner: 1 } export enum Level { Low, High } }
    interface Renamed { r: 1 }
    export type { Renamed as Other };
    interface Quoted { q: 1 }
    export type { Quoted as "odd name" };
    export type 기록 = { 값: number };
    export type Json = string | number | Json[] | { [key: string]: Json };
    export declare function pick(): "z" | "y" | "x";`,
  "specs/support/more.ts": "export interface Box { other: true }",
  ...specFiles({
    ...Object.fromEntries(
      FILE_NAMES.map((name) => [`files/${name}`, `export default state({}).graph({ ${oneNode} });`]),
    ),
    "no-edges": 'export default state({}).graph({ start: "a", nodes: { a: () => goto(END) } });',
    "no-nodes": "export default state({ n: sum() }).graph({ start: END, nodes: {} });",
    "no-output": `export default state({ n: sum() }).graph({ input: [], output: [], start: "a",
      nodes: { a: (_s, run) => ({ n: run.interrupt<number>("How many?") }) }, edges: { a: END } });`,
    fields: `export default state({
        v: value<string>(), maybe: value<string | undefined>(), preset: value(1), n: sum(), list: append<string>(),
        some: merge<{ a: number; b?: string }>(), all: merge({ a: 1 }), longest: reducer((a: number, b: string) => Math.max(a, b.length), 0),
      }).context<{ user: string }>().graph({
        input: ["v", "n"], start: "a",
        nodes: { a: (s, run) => ({ list: [s.v, run.context.user] }), b: { limit: 2, run: () => ({ n: overwrite(0), longest: "x" }) } },
        edges: { a: "b", b: END },
      });`,
    tables: `export default state({ n: sum() }).graph({
        start: { route: (s) => s.n > 0, to: { true: "a", false: "b" } },
        nodes: { a: () => {}, b: () => {}, c: () => {}, d: { join: true, run: () => {} }, e: { limit: 3, each: (n: number) => ({ n }) } },
        edges: {
          a: { route: async (s) => (s.n > 1 ? 1 : 2), to: { 1: "b", 2: ["b", "c"] } },
          b: { route: (s) => (s.n > 2 ? ["on"] : [send("e", 1)]), to: { on: "d" } },
          c: "d", e: "d", d: END,
        },
      });`,
    failures: `export default state({ n: sum() }).graph({
        start: "a",
        nodes: {
          a: { run: async (s) => (s.n > 1 ? goto("b", { n: 1 }) : undefined), retry: { attempts: 2, delay: 1, when: () => true }, timeout: 50, onError: "c", limit: { max: 2, else: END } },
          b: { run: () => goto(["c"]), onError: (_s, run) => (run.error ? "c" : END), limit: { max: 1, per: "a" } },
          c: { run: () => {}, limit: Infinity, onError: { route: () => "stop", to: { stop: END } } },
        },
        edges: { a: "a", c: END },
      });`,
    "only-each": `export default state({ list: append<number>() }).graph({
        start: () => [1, 2].map((n) => send("work", { n })),
        nodes: { work: { limit: 5, retry: { attempts: 2 }, each: ({ n }: { n: number }) => ({ list: [n] }) } }, edges: { work: END },
      });`,
    pauses: `export default state({ ok: value<boolean>() }).graph({
        start: "ask", nodes: { ask: (_s, run) => ({ ok: run.interrupt<boolean>({ text: "Sure?" }) }) }, edges: { ask: END },
      });`,
    "loose-question": `import { z } from "zod";
      export default state({ args: value<Record<string, any>>(), size: value<number>() }).graph({
        input: ["args", "size"], inputSchema: z.object({ args: z.record(z.string(), z.any()), size: z.number().default(1) }),
        start: "ask", nodes: { ask: (s, run) => void run.interrupt({ text: "Sure?", calls: [{ args: s.args }] }) }, edges: { ask: END },
      });`,
    schema: `import { z } from "zod";
      const Input = z.object({ topic: z.string(), tags: z.array(z.enum(["a", "b"])).optional() });
      export default state({ topic: value<string>(), parsed: value<z.infer<typeof Input> | undefined>(), error: value<z.ZodError | null>(null) })
        .graph({ input: ["topic"], inputSchema: Input, ${oneNode} });`,
    child: `class Secret { private s = 1; get() { return this.s; } }
      export default state({ log: append<string>(), own: value(new Secret()), bag: merge<{ a: any }>(), many: append<any>(), last: reducer((_a: any, b: any) => b, 0) }).graph({
        start: "inner", nodes: { inner: { limit: 2, run: () => ({ log: ["inner"] }) } }, edges: { inner: END },
      });`,
    twin: `export default state({ ok: value<boolean>() }).graph({
        start: "ask", nodes: { ask: () => ({ ok: true }) }, edges: { ask: END },
      });`,
    subgraphs: `import child from "./child.js";
      import pauses from "./pauses.js";
      import twin from "./twin.js";
      import empty from "./no-nodes.js";
      const agent = (word: string) => state({ log: append<string>() }).graph({
        start: "deep", nodes: { deep: { graph: child }, say: () => ({ log: [word] }) }, edges: { deep: "say", say: END },
      });
      export default state({ log: append<string>() }).graph({
        start: "sub",
        nodes: {
          sub: { graph: child, retry: { attempts: 2 } }, made: { graph: agent("made") }, empty: { graph: empty },
          calls: async (_s, run) => ({ log: [String((await run.call(twin, {})).ok), String((await run.call(pauses, {})).ok)] }),
        },
        edges: { sub: "made", made: "empty", empty: "calls", calls: END },
      });`,
    types: `import type { BaseMessage } from "@langchain/core/messages";
      import type * as T from "./support/types.js";
      import type Main from "./support/types.js";
      import type { "odd name" as Odd } from "./support/types.js";
      import type { Box } from "./support/more.js";
      export interface Own { own: 1 }
      interface Hidden { h: string; optional?: number; loose?: number | undefined; flag?: boolean; readonly "a-b": null; nothing?: null }
      interface Tree { children: Tree[] }
      class Private { private p = 1; get() { return this.p; } }
      declare const brand: unique symbol;
      type Maybe = string | undefined;
      export const Types = state({
        state: append<T.State>(), node: append<T.Node>(), input: append<T.Input>(), map: append<T.Map>(), graph: append<T.Graph>(),
        over: append<T.Overwrite>(), pick: append<T.Pick>(), realMap: append<Map<string, Set<Date>>>(), box: append<T.Box<Hidden>>(), otherBox: append<Box>(),
        pair: append<T.Pair<number>>(), colour: append<T.Colour>(), red: append<T.Colour.Red>(), colourOrNot: value<T.Colour | undefined>(), single: append<T.Single>(),
        account: append<T.Account>(), maker: append<typeof T.Account>(), main: append<Main>(), inner: append<T.Space.Inner>(), level: append<T.Space.Level>(),
        other: append<T.Other>(), odd: append<Odd>(), korean: append<T.기록>(), json: append<T.Json>(), own: append<Own>(), hidden: append<Hidden>(), tree: append<Tree>(),
        private: append<Private>(), anything: value<any>(), anyInside: append<{ a: any }>(), unknown: value<unknown>(), messages: append<BaseMessage>(),
        fn: append<(a: number) => void>(), branded: append<string & { [brand]: true }>(), template: append<\`id-\${number}\`>(), big: append<1n | -2>(),
        tuple: append<readonly [a: string, b?: number]>(), bytes: append<Uint8Array>(), buffer: append<Buffer>(), promise: append<Promise<string>>(), empty: append<{}>(),
        omit: append<Omit<Hidden, "h">>(), mapped: append<{ readonly [K in "z" | "y" | "x"]?: K }>(), frozen: append<{ readonly [key: string]: number }>(),
        aliased: append<{ a?: Maybe; b?: undefined; c?: unknown }>(), numbered: append<{ 1: string }>(), wrapper: append<{ new: 1; __proto__: 2 }>(),
        constant: value({ a: [1, 2], b: "c" } as const), partial: merge<Hidden>(), url: append<URL>(), symbol: append<symbol>(), never: append<never>(),
      });
      export default Types.graph({ ${oneNode} });`,
    "a-orders": `export type Warm = ["x", "y", "z"];
      export default state({ v: value<"x" | "y" | "z">("x") }).graph({ ${oneNode} });`,
    orders: `import type { pick } from "./support/types.js";
      export default state({ next: value<ReturnType<typeof pick>>("z"), keys: append<{ [K in "z" | "y" | "x"]: 1 }>() }).context<{ pick: typeof pick }>().graph({
        start: (_s, run) => run.context.pick(), nodes: { z: () => {}, y: () => {}, x: () => {} }, edges: { z: END, y: END, x: END },
      });`,
    "named-nodes": `export default state({ log: append<string>() }).graph({ start: ${text(NAMES[0])},
        nodes: { ${entries((name) => `{ limit: 1, run: () => ({ log: [${name}] }) }`)} }, edges: { ${entries((_, next) => next)} } });`,
    "named-subgraphs": `import child from "./child.js";
      export default state({ log: append<string>() }).graph({ start: ${text(NAMES[0])},
        nodes: { ${entries(() => "{ graph: child }")} }, edges: { ${entries((_, next) => next)} } });`,
    "named-labels": `export default state({ label: value<${NAMES.map((name) => text(name)).join(" | ")}>() }).graph({ input: ["label"],
        start: { route: (s) => s.label, to: { ${entries(() => '"a" as const')} } }, nodes: { a: () => {} }, edges: { a: END } });`,
    "named-values": `export default state({ ${entries(() => "value<string>()")} }).graph({ start: "a",
        nodes: { a: () => ({ ${entries((name) => name)} }) }, edges: { a: END } });`,
    "named-sums": `export default state({ ${entries(() => "sum(1)")} }).graph({ start: "a",
        nodes: { a: () => ({ ${entries(() => "2")} }) }, edges: { a: END } });`,
    "named-unset": `export default state({ ${entries(() => "value<string | undefined>()")}, seen: append<string>() }).graph({ output: ["seen"], start: "a",
        nodes: { a: (s) => ({ seen: [${NAMES.map((name) => `typeof s[${text(name)}]`).join()}] }) }, edges: { a: END } });`,
  }),
};
