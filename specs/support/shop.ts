// What the support desk needs of a shop, and a shop in memory to try it on.

export interface Order {
  item: string;
  cents: number;
  status: "packed" | "shipped" | "delivered";
  refundedCents: number;
}

export interface Refund {
  order: string;
  cents: number;
  reason: string;
}

/** A second request with the same `idempotencyKey` must do nothing more. */
export interface Shop {
  /** Nothing for another customer's order. */
  order(customer: string, id: string): Promise<Order | undefined>;
  /** An order has one refund. The graph cannot see to that, since two threads, or two branches of one, may each ask for it. */
  refund(customer: string, id: string, cents: number, idempotencyKey: string): Promise<void>;
  openTicket(customer: string, thread: string | undefined, idempotencyKey: string): Promise<string>;
}

export function dollars(cents: number): string {
  return `$${(cents / 100).toFixed(2)}`;
}

/** It has two orders of one customer, and forgets all when the process ends. */
export function sampleShop(owner: string): Shop {
  const orders = new Map<string, Order>([
    ["A100", { item: "tea cups", cents: 2400, status: "delivered", refundedCents: 0 }],
    ["B200", { item: "espresso machine", cents: 38_000, status: "delivered", refundedCents: 0 }],
  ]);
  const paid = new Set<string>();
  const tickets = new Map<string, string>();
  const orderOf = (customer: string, id: string): Order | undefined =>
    customer === owner ? orders.get(id) : undefined;
  return {
    order: async (customer, id) => structuredClone(orderOf(customer, id)),
    async refund(customer, id, cents, idempotencyKey) {
      if (paid.has(idempotencyKey)) return;
      const order = orderOf(customer, id);
      if (!order || order.refundedCents > 0 || cents > order.cents)
        throw new Error(`The order ${id} cannot be refunded ${dollars(cents)}`);
      order.refundedCents += cents;
      paid.add(idempotencyKey);
    },
    async openTicket(_customer, _thread, idempotencyKey) {
      if (!tickets.has(idempotencyKey)) tickets.set(idempotencyKey, `T${tickets.size + 1}`);
      return tickets.get(idempotencyKey)!;
    },
  };
}
