import { Injectable } from '@nestjs/common';
import type { Context } from '../platform/auth/context.js';
import { Database } from '../platform/database/database.js';
import { HISTORY_PAGE, type Page, type PageRequest, paginate } from '../platform/database/paging.js';
import { NotFoundError } from '../platform/errors/errors.js';
import { readDetail, type StoredDetail } from './run-detail.js';
import { firstRunIdAt, RUN_ID } from './run-id.js';
import type { RunError, RunErrorCode, RunStatus, RunTrigger } from './run-states.js';
import type { RunEntity } from './run.entity.js';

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
export type StoredRun = LogRow & { detail: string };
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
const SCAN_ROWS = 200;
const SCAN_BYTES = 4_000_000;

/** Reads the log. */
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
    const [row] = await this.findStored(ctx, [id]);
    if (!row) throw new NotFoundError('run', id);
    return withDetail(row);
  }

  findStored(ctx: Context, ids: string[]): Promise<StoredRun[]> {
    const sql = `SELECT ${ROW}, detail FROM runs WHERE account_id = $1 AND id = ANY ($2)`;
    return this.db.query<StoredRun>(ctx, sql, [ctx.account.id, ids]);
  }

  /** Every run that matches, newest first, in chunks of bounded size. No connection is held between them. */
  async *scan(ctx: Context, filter: LogFilter): AsyncGenerator<LoggedRun[]> {
    for (let before: string | undefined; ;) {
      const { where, values } = toWhere(ctx, filter, before);
      const rows = await this.db.query<StoredRun>(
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
}

export function withDetail({ detail, ...row }: StoredRun): LoggedRun {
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
    ['session_id =', filter.sessionId?.trim()],
    ['error_code =', filter.errorCode],
  ];
  const given = conditions.filter(([, value]) => value !== undefined);
  return {
    where: given.map(([condition], index) => `${condition} $${index + 1}`).join(' AND '),
    values: given.map(([, value]) => value),
  };
}
