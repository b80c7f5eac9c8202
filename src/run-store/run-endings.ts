import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import { Batcher } from '../common/batcher.js';
import type { Context } from '../platform/auth/context.js';
import { Database } from '../platform/database/database.js';
import { hasEnded } from './run-states.js';
import type { RunEntity } from './run.entity.js';

type Wanted = Pick<RunEntity, 'accountId' | 'id'>;

const POLL_MS = 100;
const READ =
  'SELECT id, status FROM runs JOIN unnest($1::int[], $2::text[]) AS wanted (account_id, id) USING (account_id, id)';

/** Waits for runs to end, on whichever replica. All who wait share one query each time. */
@Injectable()
export class RunEndings implements BeforeApplicationShutdown {
  private readonly reads = new Batcher((wanted: Wanted[]) => this.haveEnded(wanted));
  private tick?: Promise<unknown>;
  private isStopping = false;

  constructor(private readonly db: Database) {}

  /** Returns when the run has ended, the time is up, the caller has left, or the service stops. */
  async wait(ctx: Context, id: string, seconds: number): Promise<void> {
    let deadline = performance.now() + seconds * 1000;
    ctx.onHangUp?.(() => (deadline = 0));
    while (performance.now() < deadline && !this.isStopping) {
      await (this.tick ??= sleep(POLL_MS).then(() => (this.tick = undefined)));
      if (await this.reads.add({ accountId: ctx.account.id, id })) return;
    }
  }

  beforeApplicationShutdown(): void {
    this.isStopping = true;
  }

  private async haveEnded(wanted: Wanted[]): Promise<boolean[]> {
    const values = [wanted.map(({ accountId }) => accountId), wanted.map(({ id }) => id)];
    const rows = await this.db.query<Pick<RunEntity, 'id' | 'status'>>({}, READ, values);
    const open = new Set(rows.filter(({ status }) => !hasEnded(status)).map(({ id }) => id));
    return wanted.map(({ id }) => !open.has(id));
  }
}
