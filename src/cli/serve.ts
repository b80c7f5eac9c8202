import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { isIPv6 } from 'node:net';
import { setFlagsFromString } from 'node:v8';
import { createApp } from '../api/create-app.js';
import { AppModule } from '../app.module.js';
import { OAuthTokensService } from '../catalog/credentials/oauth-tokens.service.js';
import { messageOf } from '../common/errors.js';
import { AccountEntity } from '../platform/auth/account.entity.js';
import { AccountsService } from '../platform/auth/accounts.service.js';
import { ApiKeysService } from '../platform/auth/api-keys.service.js';
import { DataFolder } from '../platform/config/data-folder.js';
import { readEnvironment, Settings } from '../platform/config/settings.js';
import { connect } from '../platform/database/connect.js';
import { Database } from '../platform/database/database.js';
import { StartupError } from '../platform/errors/errors.js';
import { Chores } from '../platform/observe/chores.js';
import { log } from '../platform/observe/log.js';
import { Sandbox } from '../platform/sandbox/index.js';
import { Keyring } from '../platform/secrets/keyring.js';
import { Runner } from '../runtime/engine/runner.js';
import { RunWriter } from '../runtime/logs/run-writer.js';
import { SCHEMA } from '../schema.js';

const LONGEST_CALL_MS = 310_000;

export async function serve(): Promise<void> {
  tuneHeap();
  const settings = new Settings(readEnvironment());
  log.level = settings.logLevel;
  const db = await connect(settings, SCHEMA);
  const app = await createApp(AppModule.of(settings, db, await new Keyring(settings, db).unlock()));

  // Before listening where the key is known, so that whoever waits for the port can use it at once.
  const accounts = app.get(AccountsService);
  if (settings.adminKey) await accounts.createFirst(settings.adminKey);
  const url = await listen(app, settings);
  // After it otherwise, so that a port in use cannot cost the one showing of the key.
  const created = settings.adminKey ? undefined : await accounts.createFirst();
  if (db.isEmbedded) await shareWithCommandLine(app, new DataFolder(settings.dataDir), url);

  const stopped = Promise.race(['SIGTERM', 'SIGINT'].map((signal) => once(process, signal)));
  log.info({ url, database: db.isEmbedded ? 'embedded' : 'postgresql' }, 'Listening');
  process.stdout.write(greeting(url, created?.apiKey));
  void reportSandbox(app.get(Sandbox));
  await stopped;
  await shutDown(app, db);
}

function tuneHeap(): void {
  // A call's objects outlive its wait for the other side, so V8 would take them for lasting and put them with the old.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // On a large machine it would let garbage grow to four times what is in use.
  setFlagsFromString('--heap-growing-percent=50');
}

async function listen(app: NestFastifyApplication, { host, port }: Settings): Promise<string> {
  await app.listen({ host, port, backlog: 4096 }).catch((error: unknown) => {
    throw new StartupError(`HOST and PORT: cannot listen on ${host}:${port}: ${messageOf(error)}`);
  });
  const reachable = host === '0.0.0.0' || host === '::' ? '127.0.0.1' : host;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${(app.getHttpServer().address() as AddressInfo).port}`;
}

/** Whoever can read the data folder can read the database, so a key beside it gives nothing away. */
async function shareWithCommandLine(
  app: NestFastifyApplication,
  folder: DataFolder,
  url: string,
): Promise<void> {
  const keys = app.get(ApiKeysService);
  let apiKey = folder.readAccess()?.apiKey;
  if (!apiKey || !(await keys.identify(apiKey).catch(() => undefined))) {
    const account = (await app.get(AccountsService).findFirst()) as AccountEntity;
    apiKey = (await keys.create({ account }, { name: 'Local command line', role: 'ADMIN' })).key;
  }
  folder.writeAccess({ url, apiKey });
}

async function reportSandbox(sandbox: Sandbox): Promise<void> {
  const status = await sandbox.status();
  if (!status.available) log.warn({ reason: status.reason }, 'Python tools are unavailable');
}

function greeting(url: string, newKey?: string): string {
  const key = newKey ? `  Admin key  ${newKey}\n             It is shown only this once.\n` : '';
  return `
Toolyard is listening on ${url}

${key}  Console    ${url}/
  Reference  ${url}/docs

Next: open the console and sign in with your key, or run: npx toolyard tools list

`;
}

/** Takes no new connections, lets every run end and be logged, then closes the database. */
async function shutDown(app: NestFastifyApplication, db: Database): Promise<void> {
  log.info('Stopping once the calls in flight have ended');
  // A terminal and npm each pass on the same Ctrl-C, so only a later one cuts the drain short.
  const insistAfter = performance.now() + 1000;
  process
    .on('SIGINT', () => performance.now() > insistAfter && process.exit(130))
    .on('SIGTERM', () => undefined);
  const server = app.getHttpServer();
  const closeIdle = setInterval(() => server.closeIdleConnections(), 50);
  const closeAll = setTimeout(() => server.closeAllConnections(), LONGEST_CALL_MS);
  await app.close();
  clearInterval(closeIdle);
  clearTimeout(closeAll);

  await app.get(Runner).drain();
  await app.get(OAuthTokensService).drain();
  // The chores are told first, so that an install cut short is left for the next start and not taken as failed.
  await Promise.all([app.get(Chores).stop(), app.get(Sandbox).close()]);
  await app.get(RunWriter).drain();
  await db.close();
  log.info('Stopped');
}
