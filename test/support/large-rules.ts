// Specs with rules that are large in one way each. They need the DSL imported.
const upTo = (count: number) => Array.from({ length: count }, (_, at) => at);
const each = (count: number, text: (at: number) => string) => upTo(count).map(text).join(", ");

const SHOP = `const S = state({ amount: value(0), approved: value(false), log: sum() }).context<{ pick: () => boolean }>();
const approve = S.node((_s, { context }) => ({ approved: context.pick() }));
const work = S.node(() => ({ log: 1 }));`;

/** Its names are typed as strings, since TypeScript is slow to infer so many. */
function chain(count: number, rules: string) {
  const edges = each(count, (at) => `n${at}: "${at + 1 < count ? `n${at + 1}` : "pay"}"`);
  return `${SHOP}
const reprice = S.node(() => ({ amount: 1 }));
const nodes: Record<string, typeof work> = { approve, ${each(count, (at) => `n${at}: ${at === count / 2 ? "reprice" : "work"}`)}, pay: work };
export default S.graph({
  start: "approve",
  nodes,
  edges: { approve: (s) => (s.approved ? "n0" : END), ${edges}, pay: END },
  rules: { ${rules} },
});`;
}

function fanOut(rules: string) {
  return `${SHOP}
export default S.graph({
  start: "approve",
  nodes: { approve, ${each(30, (at) => `n${at}: work`)}, merge: { run: work, join: true }, pay: work },
  edges: {
    approve: (_s, { context }) => ["merge", ${each(30, (at) => `...(context.pick() ? (["n${at}"] as const) : [])`)}],
    ${each(30, (at) => `n${at}: "merge"`)},
    merge: (s) => (s.approved ? "pay" : END),
    pay: END,
  },
  rules: { ${rules} },
});`;
}

/** Each flag is tested on the way, and the first again at the end. */
function flags(rules: string) {
  const next = (at: number) => `(s) => (s.f${at} ? "yes${at}" : "n${at + 1}")`;
  return `const S = state({ ${each(25, (at) => `f${at}: value(false)`)} });
export default S.graph({
  start: "n0",
  nodes: { ${each(25, (at) => `n${at}: () => {}, yes${at}: () => {}`)}, n25: () => {}, pay: () => {} },
  edges: { ${each(25, (at) => `n${at}: ${next(at)}, yes${at}: "n${at + 1}"`)}, n25: (s) => (s.f0 ? "pay" : END), pay: END },
  rules: { ${rules} },
});`;
}

function limits(rules: string) {
  return `${SHOP}
export default S.graph({
  start: "draft",
  nodes: {
    draft: { run: work, limit: { max: 1000, else: "escalate" } },
    approve: { run: approve, limit: { max: 1000, else: "pay" } },
    poll: { run: work, limit: { max: 1000, per: "draft", else: "approve" } },
    escalate: work,
    pay: work,
  },
  edges: {
    draft: (s) => (s.amount > 100 ? "poll" : "approve"),
    poll: (_s, { context }) => (context.pick() ? "poll" : "approve"),
    approve: (s) => (s.approved ? "pay" : "draft"),
    escalate: END,
    pay: END,
  },
  rules: { ${rules} },
});`;
}

function nested(rules: string) {
  const around = (name: string, inner: string, keys = "") => `S.graph({
  start: "before",
  nodes: { before: work, ${name}: { graph: ${inner}, limit: { max: 3, else: END } }, after: work },
  edges: { before: "${name}", ${name}: (_s, { context }) => (context.pick() ? "${name}" : "after"), after: END },
  ${keys}
})`;
  return `${SHOP}
const d = S.graph({
  start: "approve",
  nodes: { approve, pay: work },
  edges: { approve: (s) => (s.approved && s.amount > 0 ? "pay" : END), pay: END },
});
const c = ${around("d", "d")};
const b = ${around("c", "c")};
const a = ${around("b", "b")};
export default ${around("a", "a", `rules: { ${rules} },`)};`;
}

const ALL_FLAGS = upTo(25).map((at) => `s.f${at}`);
const INNERMOST = '"a/b/c/d/pay"';

export const LARGE = {
  chain: chain(
    1998,
    'n1997: { after: "approve", fresh: true, when: (s) => s.approved }, pay: { after: "approve", unchanged: ["amount"] }',
  ),
  "many-rules": chain(
    200,
    each(200, (at) => `n${at}: { after: "approve", unchanged: ["amount"], when: (s) => s.approved }`),
  ),
  "fan-out-holds": fanOut('pay: { after: "merge", fresh: true, when: (s) => s.approved }, n7: { followedBy: "merge" }'),
  "fan-out-breaks": fanOut('pay: { after: "n7" }'),
  "flags-hold": flags('pay: [{ after: "yes0" }, { after: "yes12", unless: (s) => !s.f12 }]'),
  "flags-break": flags('pay: { after: "yes12" }'),
  "flags-all-asked": flags(`pay: { when: (s) => ${ALL_FLAGS.join(" && ")} }`),
  "limits-hold": limits('pay: { after: "approve", notAfter: "escalate", when: (s) => s.approved }'),
  "limits-break": limits('escalate: { after: "poll" }'),
  "nested-holds": nested(
    `${INNERMOST}: { after: "a/b/c/d/approve", fresh: true, unchanged: ["amount"], when: (s) => s.approved }`,
  ),
  "nested-breaks": nested(`${INNERMOST}: { after: "a/b/before", fresh: true }`),
};
