import { LRUCache } from 'lru-cache';
import { type Signal, unlessAborted } from '../../common/abort.js';
import type { Limits } from './limits.js';
import type { Worker } from './worker.js';

/** A short call ends before the next spare starts, so the two do not compete for a core. */
const REFILL_DELAY_MS = 20;

type Start = (signal: Signal) => Promise<Worker>;

interface Spare {
  /** Unset until the spare starts. Resolves to nothing if it could not. */
  worker?: Promise<Worker | undefined>;
  timer: NodeJS.Timeout;
}

/** Keeps one worker ready for each recently started program. A spare is confined, and has run no tenant's code. */
export class Spares {
  private readonly spares: LRUCache<string, Spare>;
  private isClosed = false;

  constructor({ spares, idleMs }: Pick<Limits, 'spares' | 'idleMs'>) {
    this.spares = new LRUCache({
      max: spares,
      ttl: idleMs,
      ttlAutopurge: true,
      dispose: ({ worker, timer }) => {
        clearTimeout(timer);
        discard(worker);
      },
    });
  }

  /** Returns the program's spare, or else a new worker, and has the next spare started. */
  async take(programId: string, signal: Signal, start: Start): Promise<Worker> {
    const spare = this.spares.get(programId);
    const starting = spare?.worker;
    if (spare && starting) {
      spare.worker = undefined;
      this.spares.delete(programId);
    }
    const ready = await unlessAborted(starting ?? Promise.resolve(undefined), signal).catch(
      (error: unknown) => {
        discard(starting);
        throw error;
      },
    );
    const worker = ready?.isAlive ? ready : await start(signal);
    this.refill(programId, start);
    return worker;
  }

  /** Drops the spares of the programs that match. */
  retire(matches: (programId: string) => boolean): void {
    for (const programId of [...this.spares.keys()].filter(matches)) this.spares.delete(programId);
  }

  close(): void {
    this.isClosed = true;
    this.spares.clear();
  }

  private refill(programId: string, start: Start): void {
    if (this.isClosed || this.spares.has(programId)) return;
    // A spare's failure needs no report: the next call starts a worker itself, and meets the same error.
    const begin = (): void =>
      void (spare.worker = start(new AbortController().signal).catch(() => undefined));
    const spare: Spare = { timer: setTimeout(begin, REFILL_DELAY_MS) };
    this.spares.set(programId, spare);
  }
}

function discard(worker: Spare['worker']): void {
  void worker?.then((unused) => unused?.stop());
}
