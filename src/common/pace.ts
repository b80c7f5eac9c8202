import { setImmediate as yieldToCalls } from 'node:timers/promises';

const SLICE_MS = 5;

/** Gives the items one by one, and lets calls be answered whenever the work on them has taken a few milliseconds. */
export async function* paced<T>(items: Iterable<T>): AsyncGenerator<T> {
  let since = performance.now();
  for (const item of items) {
    yield item;
    if (performance.now() - since < SLICE_MS) continue;
    await yieldToCalls();
    since = performance.now();
  }
}
