import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Decider, Demand } from '../catalog/tools/approval.js';
import { Limiter } from '../common/limiter.js';
import type { Context } from '../platform/auth/context.js';
import { Database, type Scope } from '../platform/database/database.js';
import { Chores } from '../platform/observe/chores.js';
import { Metrics } from '../platform/observe/metrics.js';
import { Cipher } from '../platform/secrets/cipher.js';
import type { ApprovalEntity, Decision, Pending } from './approval.entity.js';
import { type Claim, giveBack, lockKeys, WAITING_SCOPE } from './claims.js';
import { LASTING_DETAIL } from './run-detail.js';
import { announce, MOVED } from './run-events.js';
import { type SqlEffect, RunWriter, type WriteRefusal } from './run-writer.js';
import type { RunWrite } from './write-runs.sql.js';

export const MAX_WAITING = 10_000;

/** A run's wait, as its caller is told of it. */
export interface Wait {
  runId: string;
  ticket: string;
  by: Decider;
  requestedAt: Date;
  expiresAt: Date;
}

export type NewWait = Demand & Pending & Pick<ApprovalEntity, 'callDigest' | 'callerDigest'>;

/** What the person who decides gives. The database adds the time. */
export type Verdict = Omit<Decision, 'at'>;

const EXPIRED_AT_ONCE = 100;

const WAIT =
  'run_id AS "runId", ticket, decider AS by, requested_at AS "requestedAt", expires_at AS "expiresAt"';
const FIND_SAME = `SELECT ${WAIT} FROM approvals WHERE caller_digest = $1 AND closed_at IS NULL AND expires_at > now()`;
const LOCK_RUN = 'SELECT FROM runs WHERE account_id = $1 AND id = $2 FOR UPDATE';
const ADD = `
  INSERT INTO approvals (
    account_id, run_id, decider, ticket, call_digest, caller_digest, claims, pending, requested_at, expires_at
  ) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, now() + $10 * interval '1 second') RETURNING ${WAIT}`;
const CLOSE = `
  WITH closed AS (
    UPDATE approvals SET closed_at = now(), pending = NULL, decision = $3::jsonb || jsonb_build_object('at', now())
    WHERE account_id = $1 AND run_id = $2 AND closed_at IS NULL RETURNING claims
  ) ${giveBack('SELECT claims FROM closed')}`;
const FIND_EXPIRED = `
  SELECT account_id AS "accountId", run_id AS "runId" FROM approvals
  WHERE closed_at IS NULL AND expires_at <= now() ORDER BY expires_at LIMIT ${EXPIRED_AT_ONCE}`;

const WAITS = `status = 'AWAITING_APPROVAL'`;
const IS_IN_TIME = '(SELECT expires_at > now() FROM approvals WHERE account_id = $1 AND run_id = $2)';
const MAY_BE_DECIDED = `${WAITS} AND ${IS_IN_TIME}`;
/** When each way of ending a run that was never sent applies. */
const ENDINGS = {
  rejected: MAY_BE_DECIDED,
  expired: `${WAITS} AND NOT ${IS_IN_TIME}`,
  cancelled: `status IN ('QUEUED', 'AWAITING_APPROVAL')`,
};

/**
 * Stores the runs that wait for approval. Approving, rejecting, expiring and cancelling all update the run's
 * row, so only one succeeds.
 */
@Injectable()
export class WaitingRuns {
  // Queued here, an account's calls do not each hold a connection while they wait for its lock.
  private readonly turns = new Limiter<number>(1, 2048);

  constructor(
    private readonly db: Database,
    private readonly writer: RunWriter,
    private readonly cipher: Cipher,
    chores: Chores,
    metrics: Metrics,
  ) {
    metrics.gauge('toolyard_waiting_runs', 'Runs that wait for approval, on all replicas.', async () => {
      const sql = 'SELECT count(*)::int FROM approvals WHERE closed_at IS NULL';
      return (await db.query<{ count: number }>({}, sql))[0]?.count ?? 0;
    });
    chores.every(1000, 'expire approvals', (signal) => this.expire(signal));
  }

  /** Logs a run as waiting, with its claims. A model that repeats its call gets the first one's wait instead. */
  add(ctx: Context, row: RunWrite, wait: NewWait, isQueued: boolean): Promise<Wait | WriteRefusal> {
    const { id: accountId } = ctx.account;
    const place: Claim = {
      scope: WAITING_SCOPE,
      key: String(accountId),
      most: MAX_WAITING,
      refusal: 'too_many_waiting',
    };
    // A business key does not expire during the wait, since its time window starts when the run is sent.
    const claims = [...(row.claims ?? []).map(({ lastsSeconds, ...claim }) => claim), place];
    const { by, expiresInSeconds, callDigest, callerDigest, request, fingerprint } = wait;
    const ticket = `tkt_${randomBytes(16).toString('hex')}`;
    const pending = this.cipher.seal<Pending>({ request, fingerprint });

    const commit = async (tx: Scope): Promise<Wait | WriteRefusal> => {
      // Everyone locks a run before its account's keys, so that a cancel cannot deadlock with this.
      if (isQueued) await this.db.query(tx, LOCK_RUN, [accountId, row.id]);
      await this.apply(tx, [lockKeys(accountId)]);
      const [same] = callerDigest ? await this.db.query<Wait>(tx, FIND_SAME, [callerDigest]) : [];
      if (same) return same;
      const refusal = isQueued
        ? await this.writer.dequeue({ ...row, claims }, tx)
        : (await this.writer.write(tx, [{ ...row, claims }]))[0];
      if (refusal) return refusal;
      const values = [
        accountId,
        row.id,
        by,
        ticket,
        callDigest,
        callerDigest,
        JSON.stringify([...(row.claims ?? []), place]),
        pending,
      ];
      return (await this.db.query<Wait>(tx, ADD, [...values, row.startedAt, expiresInSeconds]))[0] as Wait;
    };
    return this.turns.run(accountId, () => this.db.allOrNothing(ctx, commit));
  }

  /** Returns nothing if the run no longer waits. */
  async findPending(ctx: Context, runId: string): Promise<Pending | undefined> {
    const sql = 'SELECT pending FROM approvals WHERE account_id = $1 AND run_id = $2';
    const [row] = await this.db.query<Pick<ApprovalEntity, 'pending'>>(ctx, sql, [ctx.account.id, runId]);
    return row?.pending ? this.cipher.open(row.pending) : undefined;
  }

  async findByTicket(ctx: Context, ticket: string): Promise<string | undefined> {
    const sql = 'SELECT run_id AS id FROM approvals WHERE account_id = $1 AND ticket = $2';
    return (await this.db.query<{ id: string }>(ctx, sql, [ctx.account.id, ticket]))[0]?.id;
  }

  /** Commits an approval together with the run's start, or its refusal. The start takes the run's claims anew. */
  approve(row: RunWrite, verdict: Verdict): Promise<WriteRefusal | undefined> {
    return this.writer.writeIf(MAY_BE_DECIDED, row, close(row.accountId, row.id, verdict));
  }

  /** Ends a run that has not been sent, frees what it holds, and returns whether that ending applied. */
  end(accountId: number, runId: string, ending: keyof typeof ENDINGS, verdict?: Verdict): Promise<boolean> {
    const sql = `
      WITH ended AS (
        UPDATE runs SET status = 'CANCELLED', error_code = $3, duration_ms = 0, detail = ${LASTING_DETAIL}
        WHERE account_id = $1 AND id = $2 AND ${ENDINGS[ending]} RETURNING ${MOVED}
      ), announced AS (${announce('ended')})
      SELECT FROM ended`;
    return this.db.transaction<Scope, boolean>({}, async (tx) => {
      if ((await this.db.query(tx, sql, [accountId, runId, ending])).length === 0) return false;
      await this.apply(tx, close(accountId, runId, verdict));
      return true;
    });
  }

  /** Cancels a run whose `add` may or may not have been committed. */
  async withdraw(accountId: number, runId: string): Promise<void> {
    // That commit may still be on its way, and holds this lock until it has landed or failed.
    await this.apply({}, [lockKeys(accountId)]);
    await this.end(accountId, runId, 'cancelled');
  }

  private async expire(signal: AbortSignal): Promise<void> {
    for (let ended = EXPIRED_AT_ONCE; ended === EXPIRED_AT_ONCE && !signal.aborted;) {
      ended = 0;
      for (const { accountId, runId } of await this.db.query<Pick<ApprovalEntity, 'accountId' | 'runId'>>(
        {},
        FIND_EXPIRED,
      ))
        if (await this.end(accountId, runId, 'expired')) ended++;
    }
  }

  private async apply(tx: Scope, effects: SqlEffect[]): Promise<void> {
    for (const { sql, values } of effects) await this.db.query(tx, sql, values);
  }
}

function close(accountId: number, runId: string, verdict?: Verdict): SqlEffect[] {
  return [
    lockKeys(accountId),
    { sql: CLOSE, values: [accountId, runId, verdict && JSON.stringify(verdict)] },
  ];
}
