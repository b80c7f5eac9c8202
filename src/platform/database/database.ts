import type { Pool, QueryResultRow } from 'pg';
import type { DataSource, EntityManager, EntityTarget, ObjectLiteral, Repository } from 'typeorm';
import type { PostgresDriver } from 'typeorm/driver/postgres/PostgresDriver.js';
import { codeOf, messageOf } from '../../common/errors.js';
import type { EmbeddedDatabase } from './embedded.js';

/** Carries the open transaction, if there is one. */
export interface Scope {
  manager?: EntityManager;
}

/** A statement on the path of every call, which each connection plans once. */
export interface Statement {
  name: string;
  text: string;
}

const DELETE_BATCH = 2000;

export class Database {
  constructor(
    readonly source: DataSource,
    private readonly embedded?: EmbeddedDatabase,
  ) {}

  get isEmbedded(): boolean {
    return this.embedded !== undefined;
  }

  /** A connection that died silently must not hold up every call that shares it. */
  private get timeoutMs(): number | undefined {
    return this.embedded ? undefined : 15_000;
  }

  table<T extends ObjectLiteral>(scope: Scope, entity: EntityTarget<T>): Repository<T> {
    return (scope.manager ?? this.source.manager).getRepository(entity);
  }

  async query<Row extends QueryResultRow>(
    scope: Scope,
    sql: string | Statement,
    values: unknown[] = [],
  ): Promise<Row[]> {
    const query =
      typeof sql === 'string' ? { text: sql, values } : { ...sql, values, query_timeout: this.timeoutMs };
    const open = (await scope.manager?.queryRunner?.connect()) as Pick<Pool, 'query'> | undefined;
    if (open) return (await open.query<Row>(query)).rows;

    // `pool.query` would discard the connection after any error, and the embedded database has only one.
    const client = await ((this.source.driver as PostgresDriver).master as Pool).connect();
    client.on('error', ignore);
    let isBroken = false;
    try {
      return (await client.query<Row>(query)).rows;
    } catch (error) {
      isBroken = isOutage(error);
      throw error;
    } finally {
      client.off('error', ignore).release(isBroken);
    }
  }

  /** Joins the scope's transaction, or opens one. Never call out from inside. */
  transaction<S extends Scope, T>(scope: S, work: (tx: S) => Promise<T>): Promise<T> {
    return scope.manager ? work(scope) : this.source.transaction((manager) => work({ ...scope, manager }));
  }

  /** Does the work inside the open transaction and undoes it, to see whether it would fail. */
  async rehearse<T>(tx: Scope, work: () => Promise<T>): Promise<T> {
    await this.query(tx, 'SAVEPOINT rehearsal');
    const result = await work();
    await this.query(tx, 'ROLLBACK TO SAVEPOINT rehearsal');
    return result;
  }

  /** Deletes a few rows at a time, so that calls are served in between. */
  async deleteGradually(table: string, where: string, values: unknown[], signal: AbortSignal): Promise<void> {
    const sql = `
      DELETE FROM ${table} WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM ${table} WHERE ${where} LIMIT ${DELETE_BATCH} FOR UPDATE SKIP LOCKED
      )) RETURNING 1`;
    while (!signal.aborted && (await this.query({}, sql, values)).length === DELETE_BATCH);
  }

  async close(): Promise<void> {
    await this.source.destroy();
    await this.embedded?.close();
  }
}

// A lost connection also fails the query in flight, which is where it is handled.
function ignore(): void {}

/** Whether the database could not be reached, as opposed to refusing a statement. */
export function isOutage(error: unknown): boolean {
  return (
    /^(08...|57P0.|53300|25006|E(CONN\w+|PIPE|TIMEDOUT|NOTFOUND|AI_AGAIN|HOSTUNREACH))$/.test(
      codeOf(error) ?? '',
    ) ||
    /Connection terminated|read timeout|timeout exceeded when trying to connect|not queryable|runner already released/i.test(
      messageOf(error),
    )
  );
}

export function isUniqueViolation(error: unknown): boolean {
  return codeOf(error) === '23505';
}
