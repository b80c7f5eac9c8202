import { expect, it } from '@jest/globals';
import { Batcher } from './batcher.js';

it('shares one round trip among concurrent callers, and fails only the item at fault', async () => {
  const batches: number[][] = [];
  const double = async (items: number[]) => {
    batches.push(items);
    if (items.includes(3)) throw new Error('three');
    return items.map((item) => item * 2);
  };
  const batcher = new Batcher(double, { blamesItem: () => true });
  const results = await Promise.all([1, 2, 3, 4].map((item) => batcher.add(item).catch(String)));
  expect(results).toEqual([2, 4, 'Error: three', 8]);
  expect(batches[0]).toEqual([1, 2, 3, 4]);
});
