import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

// The start of the message in which PostgreSQL announces its process id.
const KEY_DATA = Buffer.from('K\0\0\0\x0c', 'latin1');

/** A TCP proxy on loopback before a PostgreSQL server, whose connections can go silent without closing. */
export class DatabaseProxy {
  url = '';
  /** The names of the start-up parameters that clients have sent. */
  readonly parameters = new Set<string>();
  private readonly traps = new Set<{ texts: string[]; spring: () => void; losesReply?: boolean }>();
  private readonly sockets: Socket[] = [];
  private readonly server = createServer((client) => (this.isDown ? client.destroy() : this.relay(client)));
  private isDown = false;

  /** With `asPooler`, it announces a process id of its own, as PgBouncer does. */
  constructor(
    private readonly target: string,
    private readonly asPooler = false,
  ) {}

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    const url = new URL(this.target);
    url.host = `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    url.search = 'sslmode=disable';
    this.url = url.href;
    return this;
  }

  /** Resolves when a connection has sent these texts in turn. From the last one on, nothing passes either way. */
  silenceAt(...texts: string[]): Promise<void> {
    return new Promise((spring) => this.traps.add({ texts, spring }));
  }

  /** As `silenceAt`, but the last text reaches the server, and the connection closes in place of its reply. */
  loseReplyTo(...texts: string[]): Promise<void> {
    return new Promise((spring) => this.traps.add({ texts, spring, losesReply: true }));
  }

  /** Cuts every connection, and turns new ones away until the work is done. */
  async downDuring(work: () => Promise<unknown>): Promise<void> {
    this.isDown = true;
    this.sockets.splice(0).forEach((socket) => socket.destroy());
    await work().finally(() => (this.isDown = false));
  }

  stop(): void {
    this.sockets.forEach((socket) => socket.destroy());
    this.server.close();
  }

  private relay(client: Socket): void {
    const { hostname, port } = new URL(this.target);
    const server = connect(Number(port || 5432), hostname);
    this.sockets.push(client, server);
    const progress = new Map<object, number>();
    let [isSilent, isAnnounced] = [false, false];

    client.once('data', (startup) => {
      const fields = startup.subarray(8).toString().split('\0');
      fields.forEach((field, index) => field && index % 2 === 0 && this.parameters.add(field));
    });
    client.on('data', (chunk) => {
      for (const trap of isSilent ? [] : this.traps) {
        const seen = progress.get(trap) ?? 0;
        if (!chunk.includes(trap.texts[seen]!)) continue;
        progress.set(trap, seen + 1);
        if (seen + 1 < trap.texts.length) continue;
        isSilent = this.traps.delete(trap);
        trap.spring();
        if (trap.losesReply)
          server.once('data', () => [client, server].forEach((socket) => socket.destroy())).write(chunk);
      }
      if (!isSilent) server.write(chunk);
    });
    server.on('data', (chunk) => {
      if (this.asPooler && !isAnnounced && chunk.includes(KEY_DATA)) {
        chunk.writeInt32BE(-1, chunk.indexOf(KEY_DATA) + KEY_DATA.length);
        isAnnounced = true;
      }
      if (!isSilent) client.write(chunk);
    });
    client.on('error', () => undefined).on('close', () => isSilent || server.end());
    server.on('error', () => undefined).on('close', () => isSilent || client.end());
  }
}
