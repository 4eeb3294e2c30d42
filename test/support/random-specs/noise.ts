// Code that is hard to follow and has no bearing on the graph. It ends, throws nothing out, and takes no choice.
import type { Dice } from "./dice.js";
import type { Reach } from "./plan.js";

interface Scope {
  dice: Dice;
  /** Makes the names of a piece its own. */
  id: string;
  /** An expression for some string. */
  text: string;
  /** `await `, in an async function. */
  wait: string;
  /** Adds to the top of the module. */
  declare: (text: string) => void;
}

const times = <T>(length: number, make: (at: number) => T) => Array.from({ length }, (_, at) => make(at));

const PIECES: ((scope: Scope) => string)[] = [
  function nestedLoops({ dice, id }) {
    const depth = dice.int(2, 4);
    const heads = times(depth, (at) => `for (let i${at} = 0; i${at} < ${dice.of(["3", "5", "c.size"])}; i${at}++)`);
    const inner = `if (i0 === i1) continue; if (total${id} > 40) break outer${id}; total${id} += i0 * i${depth - 1} + 1;`;
    return `let total${id} = 0; outer${id}: ${heads.join(" ")} { ${inner} } c.log(total${id});`;
  },

  function rules({ dice, id, text, declare }) {
    const rule = (at: number) => ({ tag: `t${at}`, words: times(4, (word) => `w${at}${word}`) });
    declare(`const RULES${id} = ${JSON.stringify(times(dice.int(3, 14), rule))};`);
    return `let best${id} = "none", most${id} = 0;
      for (const rule of RULES${id}) {
        let hits = 0;
        for (const word of rule.words) if (${text}.includes(word)) hits++;
        if (hits > most${id}) { best${id} = rule.tag; most${id} = hits; }
      }
      c.log(best${id});`;
  },

  function fallbacks({ dice, id, wait, declare }) {
    declare(`const MODELS${id} = ${JSON.stringify(["large", "medium", "small", "local"].slice(-dice.int(2, 4)))};`);
    return `let reply${id}: string | undefined, delay${id} = 100, problem${id}: unknown;
      for (const model of MODELS${id}) {
        for (let attempt = 0; attempt < 3 && !reply${id}; attempt++) {
          try {
            reply${id} = ${wait}c.ask(model);
            if (!reply${id}.startsWith("{")) reply${id} = undefined;
          } catch (error) {
            problem${id} = error;
            if (String(error).includes("401")) break;
            delay${id} = Math.min(delay${id} * 2, 5000);
          }
        }
        if (reply${id}) break;
      }
      c.log([problem${id}, delay${id}]);`;
  },

  function splitter({ id, text }) {
    return `const chunks${id}: string[] = []; let open${id} = "";
      for (const paragraph of (${text} + "One two. Three four five.|Six").split("|")) {
        for (const sentence of paragraph.split(". ")) {
          let rest = sentence;
          while (rest.length > 8) {
            const cut = rest.lastIndexOf(" ", 8);
            chunks${id}.push(rest.slice(0, cut > 0 ? cut : 8));
            rest = rest.slice(cut > 0 ? cut + 1 : 8);
          }
          if (open${id}.length + rest.length > 8) { chunks${id}.push(open${id}); open${id} = rest; } else open${id} += rest;
        }
      }
      c.log(chunks${id});`;
  },

  function rotation({ dice, id }) {
    const names = times(dice.int(3, 12), (at) => `v${at}${id}`);
    const moves = names.map((name, at) => `${name} = ${names[at + 1] ?? "first"};`);
    return `let ${names.map((name, at) => `${name} = ${at}`).join(", ")};
      for (let turn = 0; turn < c.size; turn++) { const first = ${names[0]}; ${moves.join(" ")} }
      c.log(${names[0]});`;
  },

  function hoisted({ dice, id, text }) {
    return dice.of([
      `if (${text}) { var seen${id} = 1; c.log(seen${id}); }`,
      `for (var at${id} = 0; at${id} < 2; at${id}++) { var part${id} = ${text}.trim(); c.log(part${id}); } c.log(at${id});`,
      `switch (c.size % 4) { case 1: var word${id} = "one"; break; default: word${id} = "many"; } c.log(word${id});`,
    ]);
  },

  function registry({ dice, id, text, declare }) {
    const type = "(text: string) => string";
    const [trim, upper] = ["(text) => text.trim()", "(text) => text.toUpperCase()"];
    if (dice.chance(50)) {
      declare(`const TOOLS${id} = new Map<string, ${type}>([["", ${trim}]]);\nTOOLS${id}.set("x", ${upper});`);
      return `c.log(TOOLS${id}.get(${text})?.("a")); for (const [key, tool] of TOOLS${id}) c.log(tool(key));`;
    }
    declare(`const TOOLS${id}: Record<string, ${type}> = {};\nfor (const key of ["", "x"]) TOOLS${id}[key] = ${trim};`);
    return `c.log(TOOLS${id}[${text}]?.("a")); Object.values(TOOLS${id}).forEach((tool) => c.log(tool("b")));`;
  },

  function tally({ id, text }) {
    return `const counts${id} = new Map<string, { n: number }>();
      for (const letter of ${text} + "aba") {
        if (!counts${id}.has(letter)) counts${id}.set(letter, { n: 0 });
        counts${id}.get(letter)!.n++;
      }
      c.log([...counts${id}.values()].reduce((a, b) => (b.n > a.n ? b : a)));`;
  },

  function recursion({ id, declare }) {
    declare(`function ways${id}(n: number): number { return n < 2 ? 1 : ways${id}(n - 1) + ways${id}(n - 2); }`);
    return `c.log(ways${id}(c.size));`;
  },
];

export class Noise {
  readonly declarations: string[] = [];
  private readonly chosen: Set<number>;
  private functions = 0;
  private count = 0;

  /** For a spec whose functions have the given lengths. Noise is slow to check, so only a few get any, mostly long ones. */
  constructor(
    private readonly dice: Dice,
    lengths: number[],
  ) {
    const lots = lengths.flatMap((length, at) => times(Math.ceil(length / 25), () => at));
    this.chosen = new Set(times(dice.of([1, 2, 2, 3]), () => dice.of(lots)));
  }

  /** Puts noise before, between and around the statements of a function, of which the last returns. */
  mix(statements: string[], { hasState }: Reach): string[] {
    const { dice } = this;
    if (!this.chosen.has(this.functions++)) return statements;
    const text = hasState && dice.chance(70) ? "s.note" : "String(c.size)";
    const wait = statements.some((statement) => statement.includes("await ")) ? "await " : "";
    // Noise needs `c`.
    const first = statements[0]!.startsWith("const c =") ? 1 : 0;
    const mixed = [...statements];
    for (let pieces = dice.of([1, 1, 2]); pieces > 0; pieces--)
      mixed.splice(dice.int(first, mixed.length - 1), 0, this.piece(text, wait));
    if (dice.chance(40)) {
      const inner = mixed.splice(dice.int(first, mixed.length - 1)).join(" ");
      mixed.push(this.around(inner, text, wait));
    }
    return mixed;
  }

  private piece(text: string, wait: string) {
    const { dice, declarations } = this;
    const id = `_${this.count++}`;
    const write = (scope: Pick<Scope, "text" | "wait">) =>
      dice.of(PIECES)({ dice, id, declare: (one) => declarations.push(one), ...scope });
    if (dice.chance(75)) return write({ text, wait });
    const body = write({ text: "text", wait });
    declarations.push(`${wait && "async "}function helper${id}(c: Probe, text: string) { ${body} }`);
    return `${wait}helper${id}(c, ${text});`;
  }

  /** Each of these runs `inner` exactly once. */
  private around(inner: string, text: string, wait: string) {
    const id = `_${this.count++}`;
    return this.dice.of([
      () => `try { ${inner} } finally { ${this.piece(text, "")} }`,
      () => `{ var depth${id} = c.size; c.log(depth${id}); ${inner} }`,
      () => `if (c.size > 2) { ${this.piece(text, wait)} ${inner} } else { ${inner} }`,
      () => `switch (c.size % 4) { case 3: { ${this.piece(text, wait)} } default: { ${inner} } }`,
    ])();
  }
}
