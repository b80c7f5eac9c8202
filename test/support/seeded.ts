import fc from 'fast-check';

/** Whole numbers below a bound, the same ones on every run. */
export function seeded(seed: number): (below: number) => number {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 20_000 });
  let next = 0;
  return (below) => numbers[next++ % numbers.length]! % below;
}
