// expect: ok
// bounds: steps=7 check=4 fix=3
// `fixes` rises to a constant of the config, and the filled record's rules only read.
import { END, state, sum, value } from "graphc";

type Invoice = { vendor: string; items: { cents: number }[] };
const config = { repair: { maxFixes: 3 }, currency: "EUR" };
const rules: Record<string, (i: Invoice) => boolean> = {};
rules.hasVendor = (i) => i.vendor !== "";
rules["positive"] = (i) => i.items.every((item) => item.cents > 0);

const S = state({ invoice: value<Invoice>(), failed: value<string[]>([]), fixes: sum() }).context<{
  repair: (json: string, failed: string) => Promise<Invoice>;
}>();

export default S.graph({
  input: ["invoice"],
  start: "check",
  nodes: {
    check: (s) => ({
      failed: Object.entries(rules)
        .filter(([, ok]) => !ok(s.invoice))
        .map(([name]) => name),
    }),
    fix: async (s, r) => ({
      invoice: await r.context.repair(JSON.stringify(s.invoice), s.failed.join()),
      fixes: 1,
    }),
  },
  edges: {
    check: (s) => (s.failed.length > 0 && s.fixes < config.repair.maxFixes ? "fix" : END),
    fix: "check",
  },
});
