import { Injectable } from '@nestjs/common';
import { Batcher } from '../common/batcher.js';
import { Database, isOutage, type Scope } from '../platform/database/database.js';
import { Chores } from '../platform/observe/chores.js';
import { log } from '../platform/observe/log.js';
import { Metrics } from '../platform/observe/metrics.js';
import type { Claim, ClaimRefusal } from './run.js';
import { IS_OPEN, RELEASE_CLAIM, type RunRow, type RunWrite, WRITE_RUNS } from './write-runs.sql.js';

/** Writes that stand or fall with a run's outcome. */
export type Alongside = (tx: Scope) => Promise<unknown>;

interface Unwritten {
  row: RunRow;
  alongside?: Alongside;
  refusals: number;
}

const BATCH_CHARS = 4_000_000;
const MAX_UNWRITTEN_CHARS = 100_000_000;
// An outage is waited out. A row that the database itself keeps refusing is not.
const MAX_REFUSALS = 60;

/** Commits runs to the log, concurrent ones together. */
@Injectable()
export class RunWriter {
  private readonly unwritten = new Set<Unwritten>();
  private unwrittenChars = 0;
  private readonly batcher = new Batcher((rows: RunWrite[]) => this.write({}, rows), {
    blamesItem: (error) => !isOutage(error),
    weigh: ({ detail }) => detail.length / BATCH_CHARS,
  });

  constructor(
    private readonly db: Database,
    chores: Chores,
    metrics: Metrics,
  ) {
    chores.every(1000, 'write run outcomes', () => this.retry());
    metrics.gauge(
      'toolyard_unwritten_runs',
      'Outcomes that wait to be written again.',
      () => this.unwritten.size,
    );
  }

  /** Whether so many outcomes wait to be written that no more runs should start. */
  get isBackedUp(): boolean {
    return this.unwrittenChars > MAX_UNWRITTEN_CHARS;
  }

  /** Logs a run as started, unless its claim is refused. Throws where that could not be committed. */
  begin(row: RunRow, claim?: Claim): Promise<ClaimRefusal | undefined> {
    return this.batcher.add(claim ? { ...row, ...claim } : row);
  }

  /** Logs an outcome. Where that fails it is tried again later, and the caller is not kept waiting. */
  async finish(row: RunRow, alongside?: Alongside): Promise<void> {
    try {
      await this.commit(row, alongside);
    } catch (err) {
      if (this.isBackedUp) return abandon(row);
      log.error({ err, runId: row.id }, 'A run outcome was not written, and will be tried again');
      this.unwritten.add({ row, alongside, refusals: 0 });
      this.unwrittenChars += row.detail.length;
    }
  }

  /** Gives running runs another minute before they count as interrupted. */
  async renew(runs: { accountId: number; id: string }[]): Promise<void> {
    if (runs.length === 0) return;
    const sql = `
      UPDATE runs SET expires_at = greatest(expires_at, now() + interval '1 minute') WHERE (account_id, id) IN (
        SELECT account_id, id FROM runs JOIN unnest($1::int[], $2::text[]) AS own (account_id, id) USING (account_id, id)
        WHERE status = 'RUNNING' FOR UPDATE OF runs SKIP LOCKED
      )`;
    await this.db.query({}, sql, [runs.map(({ accountId }) => accountId), runs.map(({ id }) => id)]);
  }

  /** Gives back the claim of a run that sent nothing. */
  async release(tx: Scope, { sessionId, toolId }: RunRow, { digest }: Claim): Promise<void> {
    for (const key of digest ? ['', digest] : [''])
      await this.db.query(tx, RELEASE_CLAIM, [sessionId, toolId, key]);
  }

  /** A last try before the process ends. What still fails goes to the server log, so that it is not lost. */
  async drain(): Promise<void> {
    await this.retry();
    for (const entry of this.unwritten) this.abandon(entry);
  }

  private commit(row: RunRow, alongside?: Alongside): Promise<unknown> {
    if (!alongside) return this.batcher.add(row);
    return this.db.transaction<Scope, void>({}, async (tx) => {
      const sql = `SELECT FROM runs WHERE account_id = $1 AND id = $2 AND ${IS_OPEN} FOR UPDATE`;
      if ((await this.db.query(tx, sql, [row.accountId, row.id])).length > 0) await alongside(tx);
      await this.write(tx, [row]);
    });
  }

  private async write(scope: Scope, rows: RunWrite[]): Promise<(ClaimRefusal | undefined)[]> {
    const refused = await this.db.query<{ id: string; refusal: ClaimRefusal }>(scope, WRITE_RUNS, [
      JSON.stringify(rows),
    ]);
    const refusals = new Map(refused.map(({ id, refusal }) => [id, refusal]));
    return rows.map(({ id }) => refusals.get(id));
  }

  private async retry(): Promise<void> {
    const attempt = async (entry: Unwritten): Promise<void> => {
      try {
        await this.commit(entry.row, entry.alongside);
        this.forget(entry);
      } catch (error) {
        if (!isOutage(error) && ++entry.refusals === MAX_REFUSALS) this.abandon(entry);
      }
    };
    await Promise.all([...this.unwritten].map(attempt));
  }

  private abandon(entry: Unwritten): void {
    abandon(entry.row);
    this.forget(entry);
  }

  private forget(entry: Unwritten): void {
    if (this.unwritten.delete(entry)) this.unwrittenChars -= entry.row.detail.length;
  }
}

function abandon(row: RunRow): void {
  log.error({ run: row }, 'A run outcome could not be written to the database');
}
