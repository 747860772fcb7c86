/** The numbers that a round is made from. The same seed gives the same round. */

export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = seed >>> 0;
  }

  /** From `least` to `most`, both included. A counter goes through the final mix of MurmurHash3. */
  integer(least: number, most: number): number {
    this.state = (this.state + 0x9e3779b9) >>> 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return least + Math.floor((((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32) * (most - least + 1));
  }

  integers(count: number, least: number, most: number): number[] {
    return Array.from({ length: count }, () => this.integer(least, most));
  }

  /**
   * Halves from -9.5 to 9.5, and never zero. They are easy to read, a term that is left out always shows, and a `float`
   * holds their sums and products exactly, in whatever order they are added.
   */
  halves(count: number): number[] {
    return this.integers(count, -19, 18).map((twice) => (twice < 0 ? twice : twice + 1) / 2);
  }

  /** A length that takes this many groups, and leaves the last of them a little short. */
  ragged(groups: number, groupSize: number): number {
    return groups * groupSize - this.integer(1, groupSize / 4);
  }
}
