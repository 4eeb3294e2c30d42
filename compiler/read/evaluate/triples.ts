/**
 * A map from three whole numbers to one above -1, for decision diagrams. With a `Map` on keys of text, making and collecting
 * those took most of the time of a hard function.
 */
export class Triples {
  size = 0;
  /** Four numbers for each slot: the key, and the value plus 1. */
  private slots = new Int32Array(4 * 256);

  get(a: number, b: number, c: number): number | undefined {
    const stored = this.slots[this.find(a, b, c) + 3]!;
    return stored === 0 ? undefined : stored - 1;
  }

  /** Of a key that is not there yet. */
  add(a: number, b: number, c: number, value: number): void {
    const old = this.slots;
    if (++this.size * 8 > old.length) {
      this.slots = new Int32Array(old.length * 4);
      for (let at = 0; at < old.length; at += 4)
        if (old[at + 3] !== 0) this.put(old[at]!, old[at + 1]!, old[at + 2]!, old[at + 3]!);
    }
    this.put(a, b, c, value + 1);
  }

  private put(a: number, b: number, c: number, stored: number): void {
    const { slots } = this;
    const at = this.find(a, b, c);
    slots[at] = a;
    slots[at + 1] = b;
    slots[at + 2] = c;
    slots[at + 3] = stored;
  }

  /** The slot that has a key, or else the free one where it belongs. */
  private find(a: number, b: number, c: number): number {
    const { slots } = this;
    const mask = slots.length - 4;
    const hash = Math.imul(a, 0x9e3779b1) + Math.imul(b, 0x85ebca6b) + Math.imul(c, 0xc2b2ae35);
    let at = ((hash ^ (hash >>> 15)) << 2) & mask;
    while (slots[at + 3] !== 0 && (slots[at] !== a || slots[at + 1] !== b || slots[at + 2] !== c)) at = (at + 4) & mask;
    return at;
  }
}
