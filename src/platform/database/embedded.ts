import { once } from 'node:events';
import { Duplex } from 'node:stream';
import { Worker } from 'node:worker_threads';
import type { PoolConfig } from 'pg';

const TERMINATE = 'X'.charCodeAt(0);

/**
 * PGlite on a thread of its own, behind the PostgreSQL wire protocol. The ordinary `pg` driver
 * talks to it, so both databases behave alike and no query holds up the event loop.
 */
export class EmbeddedDatabase {
  private constructor(private readonly worker: Worker) {}

  static async open(directory: string): Promise<EmbeddedDatabase> {
    const worker = new Worker(new URL('./embedded.worker.js', import.meta.url), {
      workerData: { directory },
    });
    await once(worker, 'message');
    return new EmbeddedDatabase(worker);
  }

  /** PGlite has one session, so the pool has one connection, held from checkout to release. */
  get poolConfig(): PoolConfig {
    return {
      max: 1,
      idleTimeoutMillis: 0,
      ssl: false,
      user: 'postgres',
      database: 'postgres',
      stream: () => new WorkerSocket(this.worker),
    };
  }

  async close(): Promise<void> {
    this.worker.postMessage('close');
    await once(this.worker, 'exit');
  }
}

/** As much of a socket as `pg` uses. */
class WorkerSocket extends Duplex {
  constructor(private readonly worker: Worker) {
    super();
  }

  connect(): void {
    process.nextTick(() => this.emit('connect'));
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
    this.worker.once('message', (reply: Uint8Array) => {
      done();
      this.push(reply);
    });
    this.worker.postMessage(message, [message.buffer]);
  }
}
