import { join } from 'node:path';
import { DataSource, MigrationExecutor, type MigrationInterface } from 'typeorm';
import { messageOf } from '../../common/errors.js';
import { DataFolder } from '../config/data-folder.js';
import type { Settings } from '../config/settings.js';
import { StartupError } from '../errors/errors.js';
import { log } from '../observe/log.js';
import { Database } from './database.js';
import { EmbeddedDatabase } from './embedded.js';
import { Naming } from './naming.js';

export interface Schema {
  entities: (new () => object)[];
  migrations: (new () => MigrationInterface)[];
}

const MIGRATION_LOCK = 0x746f6f6c;
const POOL = { max: 10, connectionTimeoutMillis: 10_000, keepAlive: true, application_name: 'toolyard' };

/** Opens the configured database and brings its schema up to date. */
export async function connect(settings: Settings, schema: Schema): Promise<Database> {
  const folder = new DataFolder(settings.dataDir);
  folder.create();
  const embedded = settings.databaseUrl ? undefined : await openEmbedded(folder);
  const source = new DataSource({
    ...schema,
    type: 'postgres',
    url: settings.databaseUrl,
    extra: embedded?.poolConfig ?? POOL,
    namingStrategy: new Naming(),
    // Makes it write gen_random_uuid(), which is built in.
    uuidExtension: 'pgcrypto',
    installExtensions: false,
    poolErrorHandler: (err: unknown) => log.warn({ err }, 'A database connection was lost'),
  });
  await source.initialize().catch((error: unknown) => {
    throw new StartupError(`DATABASE_URL: cannot connect: ${messageOf(error)}`);
  });
  await migrate(source);
  return new Database(source, embedded);
}

function openEmbedded(folder: DataFolder): Promise<EmbeddedDatabase> {
  folder.lock();
  return EmbeddedDatabase.open(join(folder.path, 'database')).catch((error: unknown) => {
    throw new StartupError(`The embedded database in ${folder.path} cannot be opened: ${messageOf(error)}`);
  });
}

function migrate(source: DataSource): Promise<void> {
  return source.transaction(async (manager) => {
    // Replicas may start together.
    await manager.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
    await new MigrationExecutor(source, manager.queryRunner).executePendingMigrations();
  });
}
