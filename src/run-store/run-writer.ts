import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Batcher } from '../common/batcher.js';
import { Database, Scope } from '../platform/database/database.js';
import { isOutage } from '../platform/database/failures.js';
import { type Lease, Leases } from '../platform/database/leases.js';
import { Chores } from '../platform/observe/chores.js';
import { log } from '../platform/observe/log.js';
import { Metrics } from '../platform/observe/metrics.js';
import type { ClaimRefusal } from './claims.js';
import { HAS_WAITED, type RunWrite, WAS_GIVEN_UP, WRITE_RUNS } from './write-runs.sql.js';

/** A write that stands or falls with a run's outcome. */
export type Effect = SqlEffect | LeasedEffect;

export interface SqlEffect {
  sql: string;
  values: unknown[];
}

/** A write that frees its lease. The lease is held until then, so that nobody works on what is about to change. */
interface LeasedEffect {
  lease: Lease;
  write(tx: Scope): Promise<void>;
}

/** Why a row was not written: a claim was full, or the run is no longer where the writer took it to be. */
export type WriteRefusal = ClaimRefusal | 'moved_on';

interface Unwritten {
  row: RunWrite;
  effects: Effect[];
  refusals: number;
}

/** Undoes the effects of a write whose claim was refused. */
class Refused extends Error {
  constructor(readonly refusal: ClaimRefusal) {
    super(refusal);
  }
}

const BATCH_CHARS = 4_000_000;
const MAX_UNWRITTEN_CHARS = 100_000_000;
// An outage is waited out. A row that the database itself keeps refusing is not.
const MAX_REFUSALS = 60;

/** Commits runs to the log, concurrent ones together. */
@Injectable()
export class RunWriter implements OnApplicationShutdown {
  private readonly unwritten = new Set<Unwritten>();
  private unwrittenChars = 0;
  private readonly batcher = new Batcher((rows: RunWrite[]) => this.write({}, rows), {
    blamesItem: (error) => !isOutage(error),
    weigh: ({ detail }) => detail.length / BATCH_CHARS,
  });

  constructor(
    private readonly db: Database,
    private readonly leases: Leases,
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

  /** Logs a new run as started, unless a claim is refused. Throws if that could not be committed. */
  start(row: RunWrite): Promise<WriteRefusal | undefined> {
    return this.batcher.add(row);
  }

  /** Moves a run out of `QUEUED`. Of all the processes that try, one succeeds. Throws if nothing could be committed. */
  dequeue(row: RunWrite, scope: Scope = {}): Promise<WriteRefusal | undefined> {
    return this.writeIf(`status = 'QUEUED' AND NOT ${HAS_WAITED}`, row, [], scope);
  }

  /** Writes a row and its effects together, if the stored row meets the condition and no claim is refused. */
  async writeIf(
    condition: string,
    row: RunWrite,
    effects: Effect[],
    scope: Scope = {},
  ): Promise<WriteRefusal | undefined> {
    try {
      return await this.db.transaction<Scope, 'moved_on' | undefined>(scope, async (tx) => {
        const lock = `SELECT FROM runs WHERE account_id = $1 AND id = $2 AND ${condition} FOR UPDATE`;
        if ((await this.db.query(tx, lock, [row.accountId, row.id])).length === 0) return 'moved_on';
        for (const effect of effects)
          await ('lease' in effect ? effect.write(tx) : this.db.query(tx, effect.sql, effect.values));
        const [refusal] = await this.write(tx, [row]);
        if (refusal) throw new Refused(refusal);
      });
    } catch (error) {
      if (error instanceof Refused) return error.refusal;
      throw error;
    }
  }

  /** Logs an outcome, and returns whether that is committed. If not, it is tried again later. */
  async finish(row: RunWrite, effects: Effect[]): Promise<boolean> {
    const entry = { row, effects, refusals: 0 };
    try {
      await this.commit(entry);
      return true;
    } catch (err) {
      log.error({ err, runId: row.id }, 'A run outcome was not written');
      if (this.isBackedUp) this.abandon(entry);
      else this.remember(entry);
      return false;
    }
  }

  /** Makes writes that follow from a run after its outcome was committed. They are not tried again. */
  async apply(effects: SqlEffect[]): Promise<void> {
    try {
      for (const { sql, values } of effects) await this.db.query({}, sql, values);
    } catch (err) {
      log.warn({ err }, 'A write that follows from a run was not made');
    }
  }

  /** Writes rows in the scope's transaction. */
  async write(scope: Scope, rows: RunWrite[]): Promise<(ClaimRefusal | undefined)[]> {
    const refused = await this.db.query<{ id: string; refusal: ClaimRefusal }>(scope, WRITE_RUNS, [
      JSON.stringify(rows),
    ]);
    const refusals = new Map(refused.map(({ id, refusal }) => [id, refusal]));
    return rows.map(({ id }) => refusals.get(id));
  }

  /** A last try before the process ends. What still fails goes to the server log, so that it is not lost. */
  async onApplicationShutdown(): Promise<void> {
    await this.retry();
    for (const entry of this.unwritten) this.abandon(entry);
  }

  private commit({ row, effects }: Unwritten): Promise<unknown> {
    return effects.length === 0 ? this.batcher.add(row) : this.commitWithEffects(row, effects);
  }

  private async commitWithEffects(row: RunWrite, effects: Effect[]): Promise<void> {
    try {
      // A run whose start never landed has nothing to undo or follow up, but still needs its row.
      if (await this.writeIf(`(status = 'RUNNING' OR ${WAS_GIVEN_UP})`, row, effects))
        await this.batcher.add(row);
      this.forgetLeases(effects);
    } catch (error) {
      // The lease is kept through an outage. But a row that the database refuses may never go in, so that lease is left to lapse.
      if (!isOutage(error)) this.forgetLeases(effects);
      throw error;
    }
  }

  private async retry(): Promise<void> {
    const attempt = async (entry: Unwritten): Promise<void> => {
      try {
        await this.commit(entry);
        this.forget(entry);
      } catch (error) {
        if (!isOutage(error) && ++entry.refusals === MAX_REFUSALS) this.abandon(entry);
      }
    };
    await Promise.all([...this.unwritten].map(attempt));
  }

  private abandon(entry: Unwritten): void {
    const { reply, ...run } = entry.row;
    log.error({ run }, 'A run outcome could not be written to the database');
    this.forgetLeases(entry.effects);
    this.forget(entry);
  }

  private remember(entry: Unwritten): void {
    this.unwritten.add(entry);
    this.unwrittenChars += entry.row.detail.length;
  }

  private forget(entry: Unwritten): void {
    if (this.unwritten.delete(entry)) this.unwrittenChars -= entry.row.detail.length;
  }

  private forgetLeases(effects: Effect[]): void {
    for (const effect of effects) if ('lease' in effect) this.leases.forget(effect.lease);
  }
}
