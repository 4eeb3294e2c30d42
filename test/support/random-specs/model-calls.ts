// Random code that calls a model. Each request's text is its place, "node|number", so a model can tell who has asked.
import type { Dice } from "./dice.js";

/** What the specs have as their context, beside two models. Each choice has a place of its own too. */
export interface Chooser {
  coin(place: string): boolean;
  /** It throws or not, as a parser does. */
  check(place: string): void;
  list(place: string): string[];
  /** A request through a client that is not LangChain's. */
  request(place: string): Promise<string>;
}

export const HELPERS = `
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
export interface Context {
  model: BaseChatModel;
  spare: BaseChatModel;
  coin(place: string): boolean;
  check(place: string): void;
  list(place: string): string[];
  request(place: string): Promise<string>;
}
export const ask = async ({ model }: Context, text: string) => (await model.invoke(text)).text;
export async function retrying<T>(most: number, work: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try { return await work(); } catch (error) { if (attempt >= most) throw error; }
  }
}
export class Writer {
  constructor(private readonly model: BaseChatModel) {}
  async write(text: string) { return this.model.invoke((await this.model.invoke(text)).text); }
}
export const TOPICS = ["a", "b"];
`;

/** Writes the code of one spec's functions. In each, `c` is the context and `m` its model. */
export class CallWriter {
  readonly forms = new Set<string>();
  private names = 0;

  constructor(protected readonly dice: Dice) {}

  name = (prefix: string) => `${prefix}${this.names++}`;
  place = (node: string) => `"${this.name(`${node}|`)}"`;
  coin = (node: string) => `c.coin(${this.place(node)})`;

  /** Makes one of some forms, and notes which. */
  oneOf<T>(forms: Record<string, () => T>): T {
    const [form, make] = this.dice.of(Object.entries(forms));
    this.forms.add(form);
    return make();
  }

  /** An expression for a promise. */
  call(node: string): string {
    const text = this.place(node);
    const parser = "new StringOutputParser()";
    return this.oneOf({
      invoke: () => `m.invoke(${text})`,
      stream: () => `(async () => { for await (const _ of await m.stream(${text})); })()`,
      helper: () => `ask(c, ${text})`,
      class: () => `new Writer(m).write(${text})`,
      bound: () => `m.${this.dice.of(["bindTools!([])", "withConfig({})"])}.invoke(${text})`,
      piped: () =>
        `m.pipe(${parser})${this.dice.of(["", ".pipe(m)", ".pipe((text) => ask(c, text))"])}.invoke(${text})`,
      structured: () => `m.withStructuredOutput(z.object({})).invoke(${text})`,
      fallbacks: () => `m.withFallbacks([c.spare]).invoke(${text})`,
      batch: () => `m.batch(${this.dice.of([`[${text}, ${text}]`, `TOPICS.map(() => ${text})`])})`,
      spend: () => `run.spend("other", () => c.request(${text}), () => ({ inputTokens: 1, outputTokens: 1 }))`,
    });
  }

  statements(node: string, depth: number): string {
    const { dice } = this;
    if (depth === 0 || dice.chance(40)) return `await ${this.call(node)};`;
    const inner = () => this.statements(node, depth - 1);
    const [n, laps] = [this.name("n"), dice.int(2, 3)];
    return this.oneOf({
      "in turn": () => `${inner()} ${inner()}`,
      branch: () => `if (${this.coin(node)}) { ${inner()} }${dice.chance(70) ? ` else { ${inner()} }` : ""}`,
      "try and catch": () => `try { ${inner()} } catch { ${inner()} }`,
      finally: () => `try { ${inner()} } finally { ${inner()} }`,
      "for loop": () => `for (let ${n} = 0; ${n} < ${laps}; ${n}++) { ${inner()} }`,
      "while loop": () => `let ${n} = 0; while (${n}++ < ${laps}) { ${inner()} if (${this.coin(node)}) break; }`,
      "loop over a list": () => `for (const _ of ${dice.of(["TOPICS", this.slice(node)])}) { ${inner()} }`,
      together: () => `await Promise.all([${this.call(node)}, ${this.call(node)}]);`,
      "retrying helper": () => `await retrying(${laps}, async () => { ${inner()} });`,
    });
  }

  slice(node: string) {
    return `c.list(${this.place(node)}).slice(0, ${this.dice.int(1, 3)})`;
  }
}
