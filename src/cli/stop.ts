import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { OAuthTokensService } from '../catalog/credentials/oauth-tokens.service.js';
import { messageOf } from '../common/errors.js';
import type { Database } from '../platform/database/database.js';
import { Chores } from '../platform/observe/chores.js';
import { log } from '../platform/observe/log.js';
import { Sandbox } from '../platform/sandbox/index.js';
import { Runner } from '../runs/runner.js';
import { RunWriter } from '../run-store/run-writer.js';

const LONGEST_CALL_MS = 310_000;
const LONGEST_STOP_MS = 318_000;
// Time for probes and clients to read the 503, and for short calls to end.
const LINGER_MS = 3000;

/** Resolves when the service has stopped, on a signal or because its embedded database has died. */
export async function runUntilStopped(app: NestFastifyApplication, db: Database): Promise<void> {
  const signalled = Promise.race(['SIGTERM', 'SIGINT'].map((signal) => once(process, signal)));
  const failed = db.failure.aborted ? Promise.resolve() : once(db.failure, 'abort');
  await Promise.race([signalled, failed]);
  if (!db.failure.aborted) await Promise.race([shutDown(app, db), failed, overrun()]);
  if (db.failure.aborted) await giveUp(app, db.failure.reason, signalled);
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
  await stopBackgroundWork(app);
  await app.get(RunWriter).drain();
  await db.close();
  log.info('Stopped');
}

/** Ends a shutdown that waits for something that will never come. */
async function overrun(): Promise<void> {
  await sleep(LONGEST_STOP_MS);
  log.error('Stopping took too long, so the service exits without finishing');
  process.exitCode = 1;
}

/** Exits with a failure, so that whatever runs the service starts it again. That start recovers every commit. */
async function giveUp(
  app: NestFastifyApplication,
  reason: unknown,
  signalled: Promise<unknown>,
): Promise<void> {
  log.fatal(`${messageOf(reason)}. Toolyard exits. Remove the cause and start it again: no commit is lost`);
  process.exitCode = 1;
  const deadline = sleep(LINGER_MS);
  await Promise.race([stopBackgroundWork(app), deadline]);
  await Promise.race([signalled, deadline]);
  // The outcomes that could not be written go to the server log.
  await app.get(RunWriter).drain();
}

function stopBackgroundWork(app: NestFastifyApplication): Promise<unknown> {
  // The chores are told first, so that an install cut short is left for the next start and not taken as failed.
  return Promise.all([app.get(Chores).stop(), app.get(Sandbox).close()]);
}
