import type { OnApplicationShutdown } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { once } from 'node:events';
import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../common/errors.js';
import type { Database } from '../platform/database/database.js';
import { Chores } from '../platform/observe/chores.js';
import { log } from '../platform/observe/log.js';
import { Sandbox } from '../platform/sandbox/index.js';
import { RunWriter } from '../run-store/run-writer.js';

const LONGEST_CALL_MS = 310_000;
const LONGEST_STOP_MS = 318_000;
// Time for probes and clients to read the 503, and for short calls to end.
const LINGER_MS = 3000;

/** Returns the function that closes the server's idle connections. Node's own leaves those that have never sent a byte. */
export function watchConnections(server: Server): () => void {
  const open = new Set<Socket>();
  server.on('connection', (socket) => open.add(socket.once('close', () => open.delete(socket))));
  return () => {
    server.closeIdleConnections();
    for (const socket of open) if (socket.bytesRead === 0) socket.destroy();
  };
}

/** Resolves when the service has stopped, on a signal or because its embedded database has died. */
export async function runUntilStopped(
  app: NestFastifyApplication,
  db: Database,
  closeIdle: () => void,
): Promise<void> {
  const signalled = Promise.race(['SIGTERM', 'SIGINT'].map((signal) => once(process, signal)));
  const failed = db.failure.aborted ? Promise.resolve() : once(db.failure, 'abort');
  await Promise.race([signalled, failed]);
  if (!db.failure.aborted) await Promise.race([shutDown(app, closeIdle), failed, overrun()]);
  if (db.failure.aborted) await giveUp(app, db.failure.reason, signalled);
}

/** Takes no new connections, and then has Nest shut each layer down: every run ends and is logged before the database closes. */
async function shutDown(app: NestFastifyApplication, closeIdle: () => void): Promise<void> {
  log.info('Stopping once the calls in flight have ended');
  // A terminal and npm each pass on the same Ctrl-C, so only a later one cuts the drain short.
  const insistAfter = performance.now() + 1000;
  process
    .on('SIGINT', () => performance.now() > insistAfter && process.exit(130))
    .on('SIGTERM', () => undefined);
  const server = app.getHttpServer();
  const closing = setInterval(closeIdle, 50);
  const closeAll = setTimeout(() => server.closeAllConnections(), LONGEST_CALL_MS);
  await app.close();
  clearInterval(closing);
  clearTimeout(closeAll);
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
  // An orderly shutdown would wait for calls whose outcomes can no longer be logged.
  const stopped = Promise.all(
    [Chores, Sandbox].map(
      (provider) => app.get<OnApplicationShutdown>(provider).onApplicationShutdown() as unknown,
    ),
  );
  await Promise.race([stopped, deadline]);
  await Promise.race([signalled, deadline]);
  // The outcomes that could not be written go to the server log.
  await app.get(RunWriter).onApplicationShutdown();
}
