import { Injectable } from '@nestjs/common';
import { Settings } from '../platform/config/settings.js';
import { Database } from '../platform/database/database.js';
import { Chores } from '../platform/observe/chores.js';
import { keepEndings } from './business-keys.js';
import { announce, MOVED } from './run-events.js';
import { firstRunIdAt } from './run-id.js';
import { INTERRUPT } from './write-runs.sql.js';

const CLOSE_EXPIRED = `
  WITH closed AS (
    UPDATE runs SET ${INTERRUPT}
    WHERE (account_id, id) IN (
      SELECT account_id, id FROM runs
      WHERE account_id = ANY (ARRAY(SELECT id FROM accounts)) AND status = 'RUNNING' AND expires_at < now()
      FOR UPDATE SKIP LOCKED
    ) RETURNING ${MOVED}
  ) ${announce('closed')}`;
// A run that waited is kept for the whole period after its wait.
const IS_OLD = `
  account_id = $1 AND id < $2 AND NOT EXISTS (
    SELECT FROM approvals WHERE account_id = $1 AND run_id = runs.id AND (closed_at IS NULL OR closed_at >= $3)
  )`;
const WITH_OLD_RUNS = [
  'DELETE FROM approvals WHERE account_id = $1 AND run_id IN (SELECT id FROM gone)',
  'DELETE FROM user_runs USING gone WHERE user_runs.user_ref = gone.user_ref AND run_id = gone.id',
  keepEndings('gone'),
];

/** Closes the runs of processes that died, and removes runs and claims that are past their time. */
@Injectable()
export class LogUpkeep {
  constructor(
    private readonly db: Database,
    private readonly settings: Settings,
    chores: Chores,
  ) {
    chores.every(5000, 'close interrupted runs', () => db.query({}, CLOSE_EXPIRED));
    chores.every(600_000, 'remove expired claims', (signal) =>
      db.deleteGradually('claims', 'expires_at < now()', [], signal),
    );
    chores.every(600_000, 'remove old runs', (signal) => this.removeOld(signal));
  }

  private async removeOld(signal: AbortSignal): Promise<void> {
    const sql = `SELECT id, now() - $1 * interval '1 day' AS cutoff FROM accounts`;
    const accounts = await this.db.query<{ id: number; cutoff: Date }>({}, sql, [
      this.settings.retentionDays,
    ]);
    for (const { id, cutoff } of accounts) {
      await this.db.deleteGradually(
        'runs',
        IS_OLD,
        [id, firstRunIdAt(cutoff.getTime()), cutoff],
        signal,
        WITH_OLD_RUNS,
      );
      await this.db.deleteGradually(
        'run_counts',
        `account_id = $1 AND hour + '1 hour' < $2`,
        [id, cutoff],
        signal,
      );
    }
  }
}
