import { expect, it } from '@jest/globals';
import { Limiter, QueueFullError } from './limiter.js';

it('caps each key by itself, bounds its queue, and lets a waiter leave', async () => {
  const limiter = new Limiter<string>(1, 2);
  const release = await limiter.acquire('a');
  const impatient = new AbortController();
  const [first, second] = [limiter.acquire('a', impatient.signal), limiter.acquire('a')];
  await expect(limiter.acquire('a')).rejects.toBeInstanceOf(QueueFullError);
  await expect(limiter.run('b', async () => 'served')).resolves.toBe('served');

  impatient.abort('gave up');
  await expect(first).rejects.toBe('gave up');
  release();
  await expect(second).resolves.toBeInstanceOf(Function);
});
