import type { Signal } from './abort.js';

export class QueueFullError extends Error {}

interface Lane {
  active: number;
  waiting: Set<() => void>;
}

/** Caps the work in flight for each key, with a bounded first-come queue behind it. */
export class Limiter<Key> {
  private readonly lanes = new Map<Key, Lane>();

  constructor(
    private readonly maxActive: number,
    private readonly maxWaiting: number,
  ) {}

  /** Waits for a place, and gives the function that frees it. */
  async acquire(key: Key, signal?: Signal): Promise<() => void> {
    const lane = this.lanes.get(key) ?? { active: 0, waiting: new Set() };
    this.lanes.set(key, lane);
    if (lane.active < this.maxActive) lane.active++;
    else await this.wait(lane, signal);
    return () => {
      const [next] = lane.waiting;
      if (next) next();
      else if (--lane.active === 0) this.lanes.delete(key);
    };
  }

  async run<T>(key: Key, work: () => Promise<T>): Promise<T> {
    const release = await this.acquire(key);
    return work().finally(release);
  }

  private wait({ waiting }: Lane, signal?: Signal): Promise<void> {
    signal?.throwIfAborted();
    if (waiting.size >= this.maxWaiting)
      throw new QueueFullError('Too much work is waiting for this account');
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        waiting.delete(enter);
        reject((signal as Signal).reason);
      };
      const enter = (): void => {
        waiting.delete(enter);
        signal?.removeEventListener('abort', leave);
        resolve();
      };
      waiting.add(enter);
      signal?.addEventListener('abort', leave);
    });
  }
}
