// Times two shaders against each other on a kernel's real launches. Each launch runs once, with one or the other.

/** How the challenger compares. `level` means that the noise hides any difference. */
export type Verdict = "faster" | "slower" | "level";

/** A smaller difference than this share of the time is not worth a change. */
const MARGIN = 0.02;

function meanAndVariance(times: readonly number[], tick: number): [mean: number, varianceOfMean: number] {
  // The slowest may have met a cold cache or another program's work.
  const kept = [...times].sort((a, b) => a - b).slice(0, -Math.ceil(times.length / 16));
  const mean = kept.reduce((sum, time) => sum + time, 0) / kept.length;
  const variance = kept.reduce((sum, time) => sum + (time - mean) ** 2, 0) / (kept.length - 1);
  // A few rounded times may all agree by chance, so rounding's own variance is the least that counts.
  return [mean, Math.max(variance, tick ** 2 / 6) / kept.length];
}

/** A browser rounds timestamps to about 0.1 ms. That shows as the least difference between two times. */
function tickOf(times: readonly number[]): number {
  const distinct = [...new Set(times)].sort((a, b) => a - b);
  return Math.min(...distinct.slice(1).map((time, index) => time - distinct[index]), distinct[distinct.length - 1]);
}

/** It compares means, since those of rounded times still tend to the truth, which medians do not. */
export function judge(challenger: readonly number[], holder: readonly number[]): Verdict {
  const tick = tickOf([...challenger, ...holder]);
  const [challengerMean, challengerVariance] = meanAndVariance(challenger, tick);
  const [holderMean, holderVariance] = meanAndVariance(holder, tick);
  const noise = 3 * Math.sqrt(challengerVariance + holderVariance);
  const gain = holderMean - challengerMean;
  if (Math.abs(gain) <= Math.max(noise, MARGIN * holderMean)) return "level";
  return gain > 0 ? "faster" : "slower";
}

/** The Thue-Morse sequence, 0110 1001 and so on, is fair to work that drifts or that alternates. */
const sideOf = (turn: number): number => (turn === 0 ? 0 : (turn & 1) ^ sideOf(turn >> 1));

export class Trial<Shader> {
  /** Settles once every launch's time has come back. */
  readonly verdict: Promise<Verdict>;
  /** Of all the launches, once there is a verdict. */
  meanMilliseconds = 0;
  private readonly times: [number[], number[]] = [[], []];
  private turn = 0;
  private decide: (verdict: Verdict) => void = () => {};

  constructor(
    private readonly sides: readonly [challenger: Shader, holder: Shader],
    private readonly launches: number,
  ) {
    this.verdict = new Promise((resolve) => {
      this.decide = resolve;
    });
  }

  /** The shader for the next launch, until enough have been made. */
  get next(): Shader | undefined {
    return this.turn < this.launches ? this.sides[sideOf(this.turn)] : undefined;
  }

  /** Counts a launch of `next`, and gives the function that takes its time. */
  launch(items: number): (milliseconds: number) => void {
    const [challenger, holder] = this.times;
    const own = this.times[sideOf(this.turn++)];
    return (milliseconds) => {
      this.meanMilliseconds += milliseconds / this.launches;
      own.push(milliseconds / items);
      if (challenger.length + holder.length === this.launches) this.decide(judge(challenger, holder));
    };
  }
}
