// Declarations that stand in for the packages, so that a project reads the same whether or not they are installed.
// They carry the state's types and little else: library.ts and schemas.ts give the names their meaning.

const untyped = (names: string): string =>
  names
    .split(" ")
    .map((name) => `export declare const ${name}: any; export type ${name}<A = any, B = any, C = any> = any;`)
    .join("\n");

const LANGGRAPH = `
export declare const START: "__start__";
export declare const END: "__end__";
interface Channel<V> { ValueType: V }
type Held<C> = C extends Channel<infer V> ? V : C extends () => Channel<infer V> ? V : any;
export type StateType<S> = 0 extends 1 & S ? any : { [K in keyof S]: Held<S[K]> };
export interface AnnotationRoot<S> { spec: S; State: StateType<S>; Update: any; Node: any }
export declare const Annotation: {
  <V = any, U = any>(options?: any): Channel<V>;
  Root<S>(spec: S): AnnotationRoot<S>;
};
export declare const MessagesAnnotation: AnnotationRoot<{ messages: Channel<any[]> }>;
${untyped("StateGraph MessageGraph Command Send Overwrite interrupt ToolNode toolsCondition RunnableLambda")}
${untyped("messagesStateReducer addMessages MessagesZodState MessagesZodMeta withLangGraph")}
${untyped("StateSchema ReducedValue MessagesValue UntrackedValue")}
`;

const ZOD = `${untyped("z")}\nexport default z;`;

const HOST = `
declare var console: Record<"log" | "info" | "warn" | "error" | "debug" | "dir" | "table", (...all: any[]) => void>;
declare var process: { env: Record<string, string | undefined>; exit(code?: number): never; [key: string]: any };
declare function structuredClone<T>(value: T): T;
`;

export const STUBS = {
  langgraph: { file: "/graphc-stubs/langgraph.d.ts", text: LANGGRAPH },
  zod: { file: "/graphc-stubs/zod.d.ts", text: ZOD },
  host: { file: "/graphc-stubs/host.d.ts", text: HOST },
};

export type Stub = keyof typeof STUBS;

/** The stub for an import, also as Deno and CDNs spell it. */
export function stubFor(specifier: string): Stub | undefined {
  const name = specifier.replace(/^npm:|^https:\/\/[^/]+\//, "").replace(/(?<=.)@[^/]*/, "");
  if (/^@langchain\/(langgraph(\/.*)?|core\/runnables)$/.test(name)) return "langgraph";
  return /^zod(\/.*)?$/.test(name) ? "zod" : undefined;
}

export function stubAt(fileName: string): Stub | undefined {
  return (Object.keys(STUBS) as Stub[]).find((stub) => fileName.endsWith(STUBS[stub].file));
}
