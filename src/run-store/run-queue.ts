import { Injectable } from '@nestjs/common';
import type { Callable } from '../catalog/tools/callable.js';
import type { Context } from '../platform/auth/context.js';
import { Database, isOutage, Scope } from '../platform/database/database.js';
import { NothingDoneError } from '../platform/errors/errors.js';
import { Chores } from '../platform/observe/chores.js';
import { log } from '../platform/observe/log.js';
import { Cipher } from '../platform/secrets/cipher.js';
import { writeDetail } from './run-detail.js';
import { newRunId } from './run-id.js';
import { RunQueueEntity } from './run-queue.entity.js';
import { rowOf, type RunRequest } from './run-request.js';
import { RunWriter } from './run-writer.js';
import { INTERRUPT, type RunRow } from './write-runs.sql.js';

/** A stored request. It only names its tool, so that a pause, a fix or a delete holds for a run that has yet to start. */
export type QueuedRun = Omit<RunRequest, 'tool'> & {
  id: string;
  startedAt: string;
  tool: Pick<Callable, 'id' | 'name' | 'revision'>;
};

/** Queued runs that are made in order. Whoever is given one must pass it to `remove` or `leave`. */
export interface Sequence extends Pick<RunQueueEntity, 'id' | 'accountId' | 'apiKeyId'> {
  runs: QueuedRun[];
}

const HELD_UNTIL = `now() + interval '10 seconds'`;
const ADD = `
  INSERT INTO run_queue (id, account_id, api_key_id, run_ids, requests, held_until)
  VALUES ($1, $2, $3, $4, $5, ${HELD_UNTIL})`;
// A run that the last holder had started may have been sent, so it is closed and never made again.
const TAKE_OVER = `
  WITH taken AS (
    UPDATE run_queue SET held_until = ${HELD_UNTIL} WHERE id = ANY (ARRAY(
      SELECT id FROM run_queue WHERE held_until < now() AND id <> ALL ($2) ORDER BY held_until LIMIT $1
      FOR UPDATE SKIP LOCKED
    )) RETURNING *
  ), closed AS (
    UPDATE runs SET ${INTERRUPT} WHERE (account_id, id) IN (
      SELECT runs.account_id, runs.id FROM taken
      JOIN runs ON runs.account_id = taken.account_id AND runs.id = ANY (taken.run_ids) AND runs.status = 'RUNNING'
      FOR UPDATE OF runs SKIP LOCKED
    )
  )
  SELECT id, account_id AS "accountId", api_key_id AS "apiKeyId", requests FROM taken ORDER BY id`;
const RENEW = `
  UPDATE run_queue SET held_until = ${HELD_UNTIL}
  WHERE id IN (SELECT id FROM run_queue WHERE id = ANY ($1) FOR UPDATE SKIP LOCKED)`;

/**
 * Stores the runs that must outlive their process. Holding a sequence only keeps replicas out of each other's
 * way: what lets a run start once is the move of its own row out of `QUEUED`.
 */
@Injectable()
export class RunQueue {
  private readonly held = new Set<string>();

  constructor(
    private readonly db: Database,
    private readonly cipher: Cipher,
    private readonly writer: RunWriter,
    chores: Chores,
  ) {
    chores.every(2000, 'renew queued runs', async () => {
      if (this.held.size > 0) await db.query({}, RENEW, [[...this.held]]);
    });
  }

  /** Logs the runs as `QUEUED`, in the transaction of whatever causes them. Call `hold` once that is committed. */
  async add(tx: Context, requests: RunRequest[]): Promise<Sequence | undefined> {
    if (requests.length === 0) return undefined;
    const waiting = {
      status: 'QUEUED',
      errorCode: null,
      durationMs: null,
      detail: writeDetail({}).text,
    } as const;
    const rows = requests.map((request) => rowOf(tx, request, newRunId(), waiting));
    const runs = requests.map(({ tool: { id, name, revision }, ...request }, index): QueuedRun => {
      const row = rows[index] as RunRow;
      return { ...request, id: row.id, startedAt: row.startedAt, tool: { id, name, revision } };
    });
    const ids = rows.map(({ id }) => id);
    const sequence = { id: ids[0] as string, accountId: tx.account.id, apiKeyId: tx.key.id, runs };
    try {
      await this.writer.write(tx, rows);
      await this.db.query(tx, ADD, [sequence.id, tx.account.id, tx.key.id, ids, this.cipher.seal(runs)]);
    } catch (err) {
      if (isOutage(err)) throw err;
      log.error({ err }, 'Runs could not be queued');
      throw new NothingDoneError(
        'The runs that this sets off could not be logged, so nothing was changed. Try again',
      );
    }
    return sequence;
  }

  /** Keeps other replicas from taking the sequence over while this process lives. */
  hold({ id }: Sequence): void {
    this.held.add(id);
  }

  /** Takes the sequences that nobody holds any more. */
  async takeOver(most: number): Promise<Sequence[]> {
    type Row = Omit<Sequence, 'runs'> & Pick<RunQueueEntity, 'requests'>;
    const rows = await this.db.query<Row>({}, TAKE_OVER, [most, [...this.held]]);
    return rows.map(({ requests, ...sequence }) => ({ ...sequence, runs: this.cipher.open(requests) }));
  }

  /** For a sequence whose runs have all ended. If this fails, the next holder finds nothing left to run. */
  remove({ id }: Sequence): Promise<void> {
    return this.letGo(id, 'DELETE FROM run_queue WHERE id = $1');
  }

  /** For a sequence that this process cannot finish now. */
  leave({ id }: Sequence): Promise<void> {
    return this.letGo(id, `UPDATE run_queue SET held_until = now() + interval '2 seconds' WHERE id = $1`);
  }

  private async letGo(id: string, sql: string): Promise<void> {
    this.held.delete(id);
    await this.db
      .query({}, sql, [id])
      .catch((err: unknown) => log.warn({ err }, 'Queued runs are left to lapse'));
  }
}

/** Ends the runs that were queued when a backup was made, since they may have been made after it. */
export async function interruptQueued(db: Database, tx: Scope): Promise<void> {
  await db.query(
    tx,
    `UPDATE runs SET status = 'CANCELLED', error_code = 'interrupted' WHERE status = 'QUEUED'`,
  );
}
