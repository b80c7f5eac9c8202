import { Injectable } from '@nestjs/common';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context } from '../platform/auth/context.js';
import { Database } from '../platform/database/database.js';
import { HISTORY_PAGE, type Page, type PageRequest, paginate } from '../platform/database/paging.js';
import { DomainError, NotFoundError } from '../platform/errors/errors.js';
import { readDetail, type StoredDetail } from './run-detail.js';
import type { RunEntity } from './run.entity.js';
import {
  firstRunIdAt,
  RUN_ID,
  type RunError,
  type RunErrorCode,
  type RunStatus,
  type RunTrigger,
} from './run.js';

export interface LogFilter {
  status?: RunStatus;
  from?: Date;
  to?: Date;
  agentId?: string;
  toolId?: number;
  trigger?: RunTrigger;
  connectionId?: number;
  sessionId?: string;
  errorCode?: RunErrorCode;
}

export type LogRow = Omit<RunEntity, 'accountId' | 'detail' | 'expiresAt' | 'cancelRequested' | 'cancelKey'>;
export type LoggedRun = LogRow & StoredDetail;

const ROW = `
  id, started_at AS "startedAt", tool_id AS "toolId", tool_name AS "toolName", tool_revision AS "toolRevision",
  agent_id AS "agentId", agent_name AS "agentName", session_id AS "sessionId", connection_id AS "connectionId",
  trigger, tool_call_id AS "toolCallId", api_key_id AS "apiKeyId", status, error_code AS "errorCode",
  duration_ms AS "durationMs"`;

const INTERRUPTED: RunError = {
  code: 'interrupted',
  message: 'The service stopped before this run ended, so its outcome is unknown. It was not sent again',
  delivery: 'UNKNOWN',
};
const CANCEL_WAIT_MS = 3000;
const CANCEL_TRIES = 6;
const CANCEL_PAUSE_MS = 200;
const SCAN_ROWS = 200;
const SCAN_BYTES = 4_000_000;

@Injectable()
export class LogsService {
  constructor(private readonly db: Database) {}

  list(ctx: Context, filter: LogFilter & PageRequest): Promise<Page<LogRow>> {
    const order = { defaultLimit: HISTORY_PAGE, format: RUN_ID, positionOf: ({ id }: LogRow) => id };
    return paginate(filter, order, (before, take) => {
      const { where, values } = toWhere(ctx, filter, before);
      return this.db.query<LogRow>(
        ctx,
        `SELECT ${ROW} FROM runs WHERE ${where} ORDER BY id DESC LIMIT ${take}`,
        values,
      );
    });
  }

  async get(ctx: Context, id: string): Promise<LoggedRun> {
    const sql = `SELECT ${ROW}, detail FROM runs WHERE account_id = $1 AND id = $2`;
    const [row] = await this.db.query<LogRow & { detail: string }>(ctx, sql, [ctx.account.id, id]);
    if (!row) throw new NotFoundError('run', id);
    return withDetail(row);
  }

  /** Every run that matches, newest first, in chunks of bounded size. No connection is held between them. */
  async *scan(ctx: Context, filter: LogFilter): AsyncGenerator<LoggedRun[]> {
    for (let before: string | undefined; ;) {
      const { where, values } = toWhere(ctx, filter, before);
      const rows = await this.db.query<LogRow & { detail: string }>(
        ctx,
        `SELECT ${ROW}, detail FROM (
           SELECT *, sum(octet_length(detail)) OVER (ORDER BY id DESC) - octet_length(detail) AS bytes_before
           FROM (SELECT * FROM runs WHERE ${where} ORDER BY id DESC LIMIT ${SCAN_ROWS}) AS chunk
         ) AS sized WHERE bytes_before < ${SCAN_BYTES} ORDER BY id DESC`,
        values,
      );
      before = rows.at(-1)?.id;
      if (!before) return;
      yield rows.map(withDetail);
    }
  }

  /** Asks whichever replica has the run to stop it, and waits a moment for the outcome. */
  async cancel(ctx: Context, id: string): Promise<LoggedRun> {
    const sql = `UPDATE runs SET cancel_requested = true WHERE account_id = $1 AND id = $2 AND status = 'RUNNING' RETURNING id`;
    if ((await this.db.query(ctx, sql, [ctx.account.id, id])).length === 0) {
      throw new DomainError(
        'conflict',
        `Run ${id} has already ended, as ${(await this.get(ctx, id)).status}`,
      );
    }
    for (const deadline = performance.now() + CANCEL_WAIT_MS; ;) {
      await sleep(50);
      const run = await this.get(ctx, id);
      if (run.status !== 'RUNNING' || performance.now() > deadline) return run;
    }
  }

  /** Asks whichever replica has the run of this name to stop it. A read has no row at first, so this looks for a while. */
  async cancelByKey(ctx: Context, cancelKey: string): Promise<void> {
    const sql = `UPDATE runs SET cancel_requested = true WHERE account_id = $1 AND status = 'RUNNING' AND cancel_key = $2 RETURNING id`;
    for (let tries = 0; tries < CANCEL_TRIES; tries++) {
      if ((await this.db.query(ctx, sql, [ctx.account.id, cancelKey])).length > 0) return;
      await sleep(CANCEL_PAUSE_MS);
    }
  }

  /** Which of these runs someone has asked to stop. */
  async findCancelRequests(runs: { accountId: number; id: string }[]): Promise<string[]> {
    const rows = await this.db.query<{ id: string }>(
      {},
      `SELECT id FROM runs WHERE account_id = ANY ($1) AND status = 'RUNNING' AND cancel_requested`,
      [[...new Set(runs.map(({ accountId }) => accountId))]],
    );
    return rows.map(({ id }) => id);
  }
}

function withDetail({ detail, ...row }: LogRow & { detail: string }): LoggedRun {
  const run = { ...row, ...readDetail(detail) };
  return row.errorCode === 'interrupted' && !run.error ? { ...run, error: INTERRUPTED } : run;
}

function toWhere(ctx: Context, filter: LogFilter, before?: string): { where: string; values: unknown[] } {
  const conditions: [string, unknown][] = [
    ['account_id =', ctx.account.id],
    ['id <', before],
    ['id >=', filter.from && firstRunIdAt(filter.from.getTime())],
    ['id <', filter.to && firstRunIdAt(filter.to.getTime() + 1)],
    ['status =', filter.status],
    ['agent_id =', filter.agentId],
    ['tool_id =', filter.toolId],
    ['trigger =', filter.trigger],
    ['connection_id =', filter.connectionId],
    ['session_id =', filter.sessionId],
    ['error_code =', filter.errorCode],
  ];
  const given = conditions.filter(([, value]) => value !== undefined);
  return {
    where: given.map(([condition], index) => `${condition} $${index + 1}`).join(' AND '),
    values: given.map(([, value]) => value),
  };
}
