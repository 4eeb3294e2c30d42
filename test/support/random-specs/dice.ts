/** Random choices that hang on some whole numbers alone, so that any one spec can be made without those before it. */
export class Dice {
  private state = 0;

  constructor(...seeds: number[]) {
    for (const seed of seeds) this.state = this.next() ^ seed;
  }

  int = (min: number, max: number) => min + (this.next() % (max - min + 1));
  chance = (percent: number) => this.int(0, 99) < percent;
  of = <T>(items: readonly T[]) => items[this.int(0, items.length - 1)]!;

  /** A Weyl sequence through the finaliser of MurmurHash3. */
  private next() {
    let bits = (this.state = (this.state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  }
}
