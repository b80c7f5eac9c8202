import { Injectable } from '@nestjs/common';
import { Chores } from '../observe/chores.js';
import { Database } from './database.js';

interface Table {
  name: string;
  bytes: number;
  /** Rows written since the start. */
  writes: number;
  /** The change since the last vacuum, where 1 is autovacuum's threshold. */
  vacuumNeed: number;
  analyzeNeed: number;
  /** The same for its TOAST table, which holds the large values. */
  toastNeed: number;
}

// A table of this size is done in a moment.
const SMALL_BYTES = 16 * 2 ** 20;
const OVERDUE = 3;
const CHECK_MS = 2000;
const LULL_CHECKS = 3;
// The engine's own periodic work writes a few rows even when nobody calls.
const LULL_WRITES = 5;

// The thresholds are autovacuum's defaults. The engine forgets its counters when it stops, so each of
// Toolyard's tables is due once after a start. A TOAST table is due far sooner, at about 16 MiB of change: its
// one index is small, so a vacuum costs little more than the change, and many short ones replace a long one.
const READ_TABLES = `
  SELECT class.oid::regclass::text AS name,
    CASE WHEN stat.schemaname = current_schema() THEN pg_total_relation_size(class.oid) ELSE 0 END::float8 AS bytes,
    (stat.n_tup_ins + stat.n_tup_upd + stat.n_tup_del)::float8 AS writes,
    greatest(
      stat.n_dead_tup / (50 + 0.2 * greatest(class.reltuples, 0)),
      stat.n_ins_since_vacuum / (1000 + 0.2 * greatest(class.reltuples, 0)),
      age(class.relfrozenxid) / 200e6,
      (stat.last_vacuum IS NULL AND stat.schemaname = current_schema())::integer
    )::float8 AS "vacuumNeed",
    CASE WHEN stat.schemaname = current_schema() THEN greatest(
      stat.n_mod_since_analyze / (50 + 0.1 * greatest(class.reltuples, 0)),
      (stat.last_analyze IS NULL)::integer
    ) ELSE 0 END::float8 AS "analyzeNeed",
    ((pg_stat_get_dead_tuples(toast.oid) + pg_stat_get_ins_since_vacuum(toast.oid))
      / (8000 + 0.01 * greatest(toast.reltuples, 0)))::float8 AS "toastNeed"
  FROM pg_class AS class
  JOIN pg_stat_all_tables AS stat ON stat.relid = class.oid
  LEFT JOIN pg_class AS toast ON toast.oid = class.reltoastrelid
  WHERE class.relkind = 'r'`;

/**
 * Does autovacuum's work for the embedded database, which has none. Calls wait while a table is being done,
 * so a large table is left for a lull, unless it is long overdue.
 */
@Injectable()
export class Vacuum {
  private readonly writesSeen: number[] = [];

  constructor(
    private readonly db: Database,
    chores: Chores,
  ) {
    if (db.isEmbedded) chores.every(CHECK_MS, 'vacuum', (signal) => this.tidy(signal));
  }

  private async tidy(signal: AbortSignal): Promise<void> {
    const tables = await this.db.query<Table>({}, READ_TABLES);
    const writes = tables.reduce((sum, table) => sum + table.writes, 0);
    this.writesSeen.push(writes);
    const before = this.writesSeen.length > LULL_CHECKS ? this.writesSeen.shift() : undefined;
    const isLull = before !== undefined && writes - before <= LULL_WRITES;
    for (const { name, bytes, vacuumNeed, analyzeNeed, toastNeed } of tables) {
      const threshold = isLull || bytes <= SMALL_BYTES ? 1 : OVERDUE;
      // These are separate statements, so that calls are served in between.
      if (toastNeed >= 1 && !signal.aborted) await this.db.query({}, `VACUUM (PROCESS_MAIN false) ${name}`);
      if (vacuumNeed >= threshold && !signal.aborted) await this.db.query({}, `VACUUM ${name}`);
      if (analyzeNeed >= threshold && !signal.aborted) await this.db.query({}, `ANALYZE ${name}`);
    }
  }
}
