import { connect, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../common/errors.js';
import type { Answer } from './types.js';

const CONNECTED = '+';
/** A worker cannot hold more descriptors than this, so more requests than this are forged. */
const MAX_OPEN = 256;

/** A worker's connections. Each joins a Unix socket, which the worker accepts, to one that the guard opened, or to the service itself. */
export class Relays {
  private readonly sockets = new Set<Socket>();
  private count = 0;

  constructor(
    private readonly socketPath: string,
    private readonly maxConnections: number,
  ) {}

  get isFlooded(): boolean {
    return this.count >= MAX_OPEN + this.maxConnections;
  }

  open(dial: () => Promise<Socket>): Promise<void> {
    return this.callBack(async (inner) => join(inner, await dial()));
  }

  /** Reads what the worker writes, to its end, and writes the answer. */
  answer(answer: (question: AsyncIterable<Buffer>) => Promise<Answer>): Promise<void> {
    return this.callBack(async (inner) => {
      const parts = await answer(inner.iterator({ destroyOnReturn: false }));
      inner.write(CONNECTED);
      // The worker knows how long an answer is, so it notices one that is cut short.
      await pipeline(parts, inner).catch(() => undefined);
      inner.destroy();
    });
  }

  close(): void {
    for (const socket of this.sockets) socket.destroy();
  }

  private async callBack(serve: (inner: Socket) => Promise<void>): Promise<void> {
    const inner = connect({ path: this.socketPath, allowHalfOpen: true });
    const closed = new Promise((resolve) => inner.once('close', resolve));
    this.sockets.add(inner.on('error', () => inner.destroy()));
    this.count += 1;
    try {
      if (this.count > this.maxConnections) throw this.tooMany();
      await serve(inner);
    } catch (error) {
      const { code } = error as { code?: unknown };
      const failure = JSON.stringify({ code: String(code), message: messageOf(error) });
      inner.end(`-${failure}`, () => inner.destroy());
    }
    await closed;
    this.sockets.delete(inner);
    this.count -= 1;
  }

  private tooMany(): Error {
    const message = `A tool can have at most ${this.maxConnections} connections open`;
    return Object.assign(new Error(message), { code: 'EMFILE' });
  }
}

function join(inner: Socket, outer: Socket): void {
  outer.on('error', () => outer.destroy());
  if (inner.destroyed || outer.destroyed) {
    inner.destroy();
    outer.destroy();
    return;
  }
  // Whatever one side sent before it closed is still delivered to the other.
  inner.once('close', () => (inner.readableEnded ? outer.destroySoon() : outer.destroy()));
  outer.once('close', () => inner.destroySoon());
  // An empty write tells a full close from a half one: it fails only if the worker no longer listens.
  inner.once('end', () => inner.writable && inner.write(''));
  inner.write(CONNECTED);
  inner.pipe(outer.setNoDelay()).pipe(inner);
}
