import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { log } from './log.js';

type Chore = (signal: AbortSignal) => Promise<unknown>;

/** Background work that repeats until shutdown. Every replica does it, so a chore must be safe to do twice. */
@Injectable()
export class Chores implements OnApplicationShutdown {
  private readonly stopping = new AbortController();
  private readonly running = new Set<Promise<void>>();

  constructor() {
    setMaxListeners(0, this.stopping.signal);
  }

  every(intervalMs: number, name: string, chore: Chore): void {
    this.running.add(this.repeat(intervalMs, name, chore));
  }

  /** Work that is started now and nobody waits for. */
  once(name: string, chore: Chore): void {
    const done = this.attempt(name, chore).finally(() => this.running.delete(done));
    this.running.add(done);
  }

  async onApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.running);
  }

  private async repeat(intervalMs: number, name: string, chore: Chore): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      await this.attempt(name, chore);
      await sleep(intervalMs, undefined, { signal }).catch(() => undefined);
    }
  }

  private async attempt(name: string, chore: Chore): Promise<void> {
    await chore(this.stopping.signal).catch((err: unknown) =>
      log.warn({ err, chore: name }, 'A background chore failed'),
    );
  }
}
