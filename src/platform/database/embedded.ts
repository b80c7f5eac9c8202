import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { Worker } from 'node:worker_threads';
import type { PoolConfig } from 'pg';
import { messageOf } from '../../common/errors.js';

/** What the engine's thread posts: that it has started, a reply in the wire protocol, or why it is ending. */
export type EngineMessage = 'ready' | Uint8Array | { failure: string };

const TERMINATE = 'X'.charCodeAt(0);

/**
 * PGlite on a thread of its own, behind the PostgreSQL wire protocol. The ordinary `pg` driver
 * talks to it, so both databases behave alike and no query holds up the event loop.
 */
export class EmbeddedDatabase {
  private readonly failing = new AbortController();
  private readonly exited: Promise<void>;
  private isClosing = false;

  private constructor(private readonly worker: Worker) {
    worker.on('message', (message: EngineMessage) => {
      if (typeof message === 'object' && 'failure' in message) this.fail(message.failure);
    });
    worker.on('error', (error) => this.fail(messageOf(error)));
    this.exited = new Promise((resolve) =>
      worker.on('exit', (code) => {
        if (code !== 0 || !this.isClosing) this.fail(`its thread ended with code ${code}`);
        resolve();
      }),
    );
  }

  static async open(directory: string): Promise<EmbeddedDatabase> {
    const worker = new Worker(new URL('./embedded.worker.js', import.meta.url), {
      workerData: { directory },
    });
    const database = new EmbeddedDatabase(worker);
    await Promise.race([once(worker, 'message'), database.exited]);
    if (database.failure.aborted) throw (database.failure.reason as Error).cause;
    return database;
  }

  /** Aborts when the engine dies. It cannot be revived, but the next start recovers every commit. */
  get failure(): AbortSignal {
    return this.failing.signal;
  }

  /** PGlite has one session, so the pool has one connection, held from checkout to release. */
  get poolConfig(): PoolConfig {
    return {
      max: 1,
      idleTimeoutMillis: 0,
      ssl: false,
      sslnegotiation: 'postgres',
      user: 'postgres',
      database: 'postgres',
      stream: () => new WorkerSocket(this.worker, this.failure),
      // The engine's death also fails the query in flight or the next one, which is where it is handled.
      onConnect: (client) => void client.on('error', () => undefined),
    };
  }

  async close(): Promise<void> {
    this.isClosing = true;
    this.worker.postMessage('close');
    await this.exited;
    this.failure.throwIfAborted();
  }

  private fail(cause: string): void {
    const error = new Error(`The embedded database has stopped: ${cause}`, { cause });
    // With PostgreSQL's code for a crashed server, every query that this fails counts as an outage.
    this.failing.abort(Object.assign(error, { code: '57P02' }));
  }
}

/** As much of a socket as `pg` uses. */
class WorkerSocket extends Duplex {
  private readonly onFailure = (): void => void this.destroy(this.failure.reason as Error);

  constructor(
    private readonly worker: Worker,
    private readonly failure: AbortSignal,
  ) {
    super();
  }

  connect(): void {
    this.failure.addEventListener('abort', this.onFailure);
    this.once('close', () => this.failure.removeEventListener('abort', this.onFailure));
    process.nextTick(() => (this.failure.aborted ? this.onFailure() : this.emit('connect')));
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  // `pg` corks each query, so this sees its messages whole and together.
  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    const message = new Uint8Array(Buffer.concat(chunks.map(({ chunk }) => chunk)));
    if (message[0] === TERMINATE) {
      this.push(null);
      return done();
    }
    this.worker.once('message', (reply: EngineMessage) => {
      if (!(reply instanceof Uint8Array)) return;
      done();
      this.push(reply);
    });
    this.worker.postMessage(message, [message.buffer]);
  }
}
