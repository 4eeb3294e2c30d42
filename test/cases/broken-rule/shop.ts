import { append, state, value } from "graphc";

export interface Services {
  quote: () => Promise<number>;
  charge: (amount: number) => Promise<void>;
  isSettled: () => Promise<boolean>;
  recipients: () => string[];
}

export const Shop = state({
  amount: value(0),
  approved: value(false),
  notes: append<string>(),
}).context<Services>();

export const approve = Shop.node((s, run) => ({ approved: run.interrupt<boolean>(`Pay ${s.amount}?`) }));
export const pay = Shop.node((s, { context }) => context.charge(s.amount));
export const reprice = Shop.node(async (_s, { context }) => ({ amount: await context.quote() }));
export const note = (text: string) => Shop.node(() => ({ notes: [text] }));
