import { Injectable } from '@nestjs/common';
import type { Context } from '../platform/auth/context.js';
import { Database } from '../platform/database/database.js';
import { firstRunIdAt } from './run-id.js';

export interface Usage {
  runs: number;
  errors: number;
}

export type Count = Usage & { toolId: number; connectionId: number; builtIn: string };

export const RECENT_DAYS = 3;
const HOUR_MS = 3_600_000;
const MEDIAN_SAMPLE = 1000;
const SUMS = 'coalesce(sum(runs), 0)::float8 AS runs, coalesce(sum(errors), 0)::float8 AS errors';

/** Usage figures, read from the counters so that they cost the same however long the log is. */
@Injectable()
export class RunCountsService {
  constructor(private readonly db: Database) {}

  /** For the given tools or connections, or for all. */
  count(
    ctx: Context,
    of: { toolIds?: number[]; connectionIds?: number[] },
    days = RECENT_DAYS,
  ): Promise<Count[]> {
    return this.db.query<Count>(
      ctx,
      `SELECT tool_id AS "toolId", connection_id AS "connectionId", built_in AS "builtIn", ${SUMS} FROM run_counts
       WHERE account_id = $1 AND hour >= $2 AND ($3::int[] IS NULL OR tool_id = ANY ($3))
         AND ($4::int[] IS NULL OR (connection_id <> 0 AND connection_id = ANY ($4)))
       GROUP BY 1, 2, 3`,
      [ctx.account.id, since(days), of.toolIds, of.connectionIds],
    );
  }

  /** By the hour for up to a week, and by the day (UTC) beyond. */
  series(ctx: Context, toolId: number, days: number): Promise<(Usage & { start: Date })[]> {
    return this.db.query(
      ctx,
      `SELECT start, ${SUMS} FROM generate_series(date_bin($4, $3::timestamptz, 'epoch'), $5::timestamptz, $4) AS start
       LEFT JOIN run_counts ON account_id = $1 AND tool_id = $2 AND hour >= $3 AND date_bin($4, hour, 'epoch') = start
       GROUP BY start ORDER BY start`,
      [ctx.account.id, toolId, since(days), days <= 7 ? '1 hour' : '24 hours', new Date()],
    );
  }

  /** Over the period's latest runs. */
  async medianDurationMs(ctx: Context, toolId: number, days: number): Promise<number | null> {
    const [row] = await this.db.query<{ median: number | null }>(
      ctx,
      `SELECT round(percentile_cont(0.5) WITHIN GROUP (ORDER BY duration_ms)::numeric, 1)::float8 AS median FROM (
         SELECT duration_ms FROM runs WHERE account_id = $1 AND tool_id = $2 AND id >= $3
         ORDER BY id DESC LIMIT ${MEDIAN_SAMPLE}
       ) AS latest`,
      [ctx.account.id, toolId, firstRunIdAt(since(days).getTime())],
    );
    return row?.median ?? null;
  }
}

/** Adds up the counts that share a key, and gives the function that looks one up. */
export function sumBy<Key>(counts: Count[], keyOf: (count: Count) => Key): (key: Key) => Usage {
  const sums = new Map<Key, Usage>();
  const get = (key: Key): Usage => sums.get(key) ?? { runs: 0, errors: 0 };
  for (const count of counts) {
    const { runs, errors } = get(keyOf(count));
    sums.set(keyOf(count), { runs: runs + count.runs, errors: errors + count.errors });
  }
  return get;
}

function since(days: number): Date {
  return new Date((Math.floor(Date.now() / HOUR_MS) - days * 24) * HOUR_MS);
}
