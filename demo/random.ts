// Seeded random numbers, so that every visit shows the same data.

export type Random = () => number;

/** Uniform in (0, 1), by Lehmer's generator. */
export function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** Normally distributed, by the Box-Muller transform. */
export const normal = (random: Random): number => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
