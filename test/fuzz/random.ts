// A seeded source of random choices.

export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed, 0x2c9277b5) ^ 0x5bd1e995;
  }

  /** 32 random bits: a counter, scrambled. */
  word(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x7feb352d);
    bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
    return (bits ^ (bits >>> 16)) >>> 0;
  }

  below(count: number): number {
    return this.word() % count;
  }

  /** Both ends are included. */
  between(low: number, high: number): number {
    return low + this.below(high - low + 1);
  }

  chance(probability: number): boolean {
    return this.word() < probability * 2 ** 32;
  }

  pick<const T>(items: readonly T[]): T {
    return items[this.below(Math.max(1, items.length))];
  }

  /** Runs makers, chosen by weight, until one makes something. `false` is a weight of 0. */
  choose<T>(makers: readonly (readonly [weight: number | false, make: () => T | undefined])[]): T {
    const total = makers.reduce((sum, [weight]) => sum + (weight || 0), 0);
    for (;;) {
      let left = (this.word() / 2 ** 32) * total;
      const made = makers.find(([weight]) => {
        left -= weight || 0;
        return left < 0;
      })?.[1]();
      if (made !== undefined) return made;
    }
  }
}

export const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, i) => make(i));
