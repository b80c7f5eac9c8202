import { DataSource, MigrationExecutor, type MigrationInterface } from 'typeorm';
import { codeOf, messageOf } from '../../common/errors.js';
import { DataFolder } from '../config/data-folder.js';
import type { Settings } from '../config/settings.js';
import { StartupError } from '../errors/errors.js';
import { log } from '../observe/log.js';
import { Database, type Scope } from './database.js';
import { EmbeddedDatabase } from './embedded.js';
import { requireCreate, requireFit } from './fitness.js';
import { Naming } from './naming.js';
import { reachServer } from './server.js';

export interface Schema {
  entities: (new () => object)[];
  migrations: (new () => MigrationInterface)[];
}

const MIGRATION_LOCK = 0x746f6f6c;
// PostgreSQL's codes for a missing privilege, and for having no schema to create in.
const MAY_NOT_CREATE = ['42501', '3F000'];

/** Opens the configured database and brings its schema up to date. */
export async function connect(settings: Settings, schema: Schema): Promise<Database> {
  const db = await openAsItIs(settings, schema);
  await requireFit(db);
  await migrate(db).catch(async (error: unknown) => {
    if (MAY_NOT_CREATE.includes(codeOf(error) ?? '')) await requireCreate(db);
    throw error;
  });
  return db;
}

/** Opens the configured database without checking or changing it. */
export async function openAsItIs(settings: Settings, schema: Schema): Promise<Database> {
  const folder = new DataFolder(settings.dataDir);
  folder.create();
  const embedded = settings.database ? undefined : await openEmbedded(folder);
  const source = new DataSource({
    ...schema,
    type: 'postgres',
    extra: settings.database ? await reachServer(settings.database) : embedded?.poolConfig,
    namingStrategy: new Naming(),
    // Makes it write gen_random_uuid(), which is built in.
    uuidExtension: 'pgcrypto',
    installExtensions: false,
    poolErrorHandler: (err: unknown) => {
      if (!embedded) log.warn({ err }, 'A database connection was lost');
    },
  });
  await source.initialize().catch((error: unknown) => {
    throw embedded ? error : new StartupError(`DATABASE_URL: cannot connect: ${messageOf(error)}`);
  });
  return new Database(source, embedded);
}

function openEmbedded(folder: DataFolder): Promise<EmbeddedDatabase> {
  folder.lock();
  return EmbeddedDatabase.open(folder.databasePath).catch((error: unknown) => {
    throw new StartupError(`The embedded database in ${folder.path} cannot be opened: ${messageOf(error)}`);
  });
}

function migrate(db: Database): Promise<void> {
  return db.transaction<Scope, void>({}, async (tx) => {
    await db.liftLimits(tx);
    // Replicas may start together.
    await db.query(tx, 'SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
    await new MigrationExecutor(db.source, tx.manager?.queryRunner).executePendingMigrations();
  });
}
