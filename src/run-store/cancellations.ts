import { Injectable } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../platform/auth/context.js';
import { Database } from '../platform/database/database.js';
import { DomainError } from '../platform/errors/errors.js';
import type { LoggedRun } from './logged-run.js';
import { LogsService } from './logs.service.js';
import { hasEnded } from './run-states.js';
import { WaitingRuns } from './waiting-runs.js';

const WAIT_MS = 3000;
const TRIES = 6;
const PAUSE_MS = 200;

const ASK = `UPDATE runs SET cancel_requested = true WHERE account_id = $1 AND status = 'RUNNING'`;

/** Stops runs through their rows, so that it does not matter which replica has them. */
@Injectable()
export class Cancellations {
  constructor(
    private readonly db: Database,
    private readonly logs: LogsService,
    private readonly waiting: WaitingRuns,
  ) {}

  /** Ends a queued or waiting run at once. A running one is asked to stop, and this waits a moment for its outcome. */
  async cancel(ctx: Context, id: string): Promise<LoggedRun> {
    const isCancelled =
      (await this.waiting.end(ctx.account.id, id, 'cancelled')) ||
      (await this.changes(ctx, `${ASK} AND id = $2 RETURNING id`, id));
    for (const deadline = performance.now() + WAIT_MS; ; await sleep(50)) {
      const run = await this.logs.get(ctx, id);
      if (!isCancelled) throw new DomainError('conflict', `Run ${id} has already ended, as ${run.status}`);
      if (hasEnded(run.status) || performance.now() > deadline) return run;
    }
  }

  /** Asks the run with this `cancelKey` to stop. A read has no row at first, so this looks for a while. */
  async cancelByKey(ctx: Context, cancelKey: string): Promise<void> {
    for (let tries = 0; tries < TRIES; tries++) {
      if (await this.changes(ctx, `${ASK} AND cancel_key = $2 RETURNING id`, cancelKey)) return;
      await sleep(PAUSE_MS);
    }
  }

  /** The ids of the running runs in these accounts that someone has asked to stop. */
  async findRequested(accountIds: number[]): Promise<Set<string>> {
    const sql = `SELECT id FROM runs WHERE account_id = ANY ($1) AND status = 'RUNNING' AND cancel_requested`;
    const rows = await this.db.query<{ id: string }>({}, sql, [[...new Set(accountIds)]]);
    return new Set(rows.map(({ id }) => id));
  }

  private async changes(ctx: Context, sql: string, ...values: string[]): Promise<boolean> {
    return (await this.db.query(ctx, sql, [ctx.account.id, ...values])).length > 0;
  }
}
