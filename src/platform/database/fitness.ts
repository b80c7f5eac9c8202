import { StartupError } from '../errors/errors.js';
import type { Database } from './database.js';

const OLDEST_MAJOR = 15;
const MOVE =
  'To move data that is already there, run `toolyard backup` on it and `toolyard restore` on the new one';

/** Refuses a database that would fail later, on some statement or on some character. */
export async function requireFit(db: Database): Promise<void> {
  const [{ major, encoding }] = (await db.query(
    {},
    `SELECT current_setting('server_version_num')::integer / 10000 AS major,
       current_setting('server_encoding') AS encoding`,
  )) as [{ major: number; encoding: string }];
  if (major < OLDEST_MAJOR) {
    throw new StartupError(
      `DATABASE_URL: the server is PostgreSQL ${major}, and Toolyard needs ${OLDEST_MAJOR} or later. ${MOVE}`,
    );
  }
  if (encoding !== 'UTF8') {
    throw new StartupError(
      `DATABASE_URL: the database's encoding is ${encoding}, and Toolyard needs UTF8. ` +
        `Make one with: CREATE DATABASE toolyard ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0; ${MOVE}`,
    );
  }
}

/** Refuses a user who may not create tables. Since PostgreSQL 15 that is everyone but the database's owner. */
export async function requireCreate(db: Database): Promise<void> {
  const [lack] = await db.query<{ schema: string; role: string; canUse: boolean }>(
    {},
    `SELECT quote_ident(nspname) AS schema, quote_ident(current_user) AS role,
       has_schema_privilege(oid, 'USAGE') AS "canUse"
     FROM pg_namespace
     WHERE nspname = coalesce(current_schema(), 'public')
       AND NOT (has_schema_privilege(oid, 'USAGE') AND has_schema_privilege(oid, 'CREATE'))`,
  );
  if (!lack) return;
  const { schema, role, canUse } = lack;
  throw new StartupError(
    `DATABASE_URL: the user ${role} may not create tables in the schema ${schema}. As the database's owner, ` +
      `connect to it and run: GRANT ${canUse ? '' : 'USAGE, '}CREATE ON SCHEMA ${schema} TO ${role};`,
  );
}
