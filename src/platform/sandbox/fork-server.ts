import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { makeWorkFolder, removeSmallFolder } from './folders.js';
import { notStartedError } from './sandbox-error.js';

/** A new process that is connected to the service and waits for its set-up. */
export interface Forked {
  pid: number;
  channel: Socket;
  /** Its standard output and standard error. */
  printed: Socket;
  /** Says how it ended, once all that it sent has been read. */
  ended: Promise<string>;
  /** False from its exit on, which comes a moment before `ended`. */
  isRunning(): boolean;
  /** Goes through the fork server, which alone knows whether the pid is still this process's. */
  signal(name: 'SIGSTOP' | 'SIGCONT' | 'SIGKILL'): void;
}

type Role = 'channel' | 'printed';

interface Child {
  sockets: Partial<Record<Role, Socket>>;
  onConnection(pid: number): void;
  onExit(how: string): void;
}

const ENVIRONMENT = {
  USER: 'toolyard',
  // Each arena and BLAS thread reserves address space, which is what the memory limit counts.
  MALLOC_ARENA_MAX: '1',
  OPENBLAS_NUM_THREADS: '1',
};

/** The warm Python process that workers are forked from. It is sent nothing of a tenant's: see `fork_server.py`. */
export class ForkServer {
  /** Resolves once the process has gone and its folder is removed. */
  readonly ended: Promise<void>;
  private readonly commands: Socket;
  private readonly children = new Map<number, Child>();
  private lastId = 0;
  private howItEnded?: string;

  static async start(python: string, workerDir: string): Promise<ForkServer> {
    // Not in the data folder, whose path may be too long for a socket.
    const dir = await makeWorkFolder(tmpdir());
    const socketPath = join(dir, 'workers');
    const listener = createServer();
    try {
      await once(listener.listen(socketPath), 'listening');
      const script = join(workerDir, 'toolyard_worker', '__main__.py');
      // Unbuffered, so that a worker that is killed has already delivered what it printed.
      const child = spawn(python, ['-I', '-S', '-u', '-X', 'utf8', script, socketPath], {
        // Workers inherit Python's streams, which would try to seek if they had been opened on /dev/null.
        stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
        // Its own session: no terminal, and Ctrl-C reaches only the service, which lets calls finish.
        detached: true,
        env: ENVIRONMENT,
      });
      await once(child, 'spawn');
      return new ForkServer(child, listener, socketPath, dir);
    } catch (error) {
      listener.close();
      await removeSmallFolder(dir);
      throw notStartedError((error as NodeJS.ErrnoException).code ?? 'unknown error');
    }
  }

  private constructor(
    child: ChildProcess,
    listener: Server,
    private readonly socketPath: string,
    dir: string,
  ) {
    const [, stdout, stderr, commands] = child.stdio as unknown as [null, Socket, Socket, Socket];
    this.commands = commands;
    // A broken pipe means that the process has gone, which its exit reports.
    for (const stream of [stdout, stderr, commands]) stream.on('error', ignore).resume();
    createInterface(commands)
      .on('line', (line) => this.onReport(line))
      .on('error', ignore);
    listener.on('connection', (socket) => this.onConnection(socket)).on('error', ignore);
    this.ended = once(child, 'exit').then(([code, signal]) => {
      this.onExit(`its fork server ended with ${String(signal ?? `exit code ${code}`)}`);
      listener.close();
      return removeSmallFolder(dir);
    });
  }

  /** A program that cleans the temporary folder may have removed the socket. */
  get isUsable(): boolean {
    return this.howItEnded === undefined && this.commands.writable && existsSync(this.socketPath);
  }

  fork(): Promise<Forked> {
    if (this.howItEnded) return Promise.reject(notStartedError(this.howItEnded));
    const id = ++this.lastId;
    const isRunning = (): boolean => this.children.has(id);
    const send = (command: string): void => {
      if (isRunning() && this.commands.writable) this.commands.write(`${id} ${command}\n`);
    };
    return new Promise((resolve, reject) => {
      const sockets: Child['sockets'] = {};
      const exited = new Promise<string>((onExit) =>
        this.children.set(id, { sockets, onConnection, onExit }),
      );
      function onConnection(pid: number): void {
        const { channel, printed } = sockets;
        if (!channel || !printed) return;
        const ended = Promise.all([exited, closed(channel), closed(printed)]).then(([how]) => how);
        resolve({ pid, channel, printed, ended, isRunning, signal: send });
      }
      // This changes nothing for a process that has connected.
      void exited.then((how) => reject(notStartedError(how)));
      send('FORK');
    });
  }

  /** The fork server ends its workers and then itself, as it does when the service is killed. */
  stop(): Promise<void> {
    this.commands.end();
    return this.ended;
  }

  /** A confined worker cannot connect, so the greeting comes from a process that has run no tenant's code. */
  private onConnection(socket: Socket): void {
    socket.on('error', ignore).once('data', (greeting: Buffer) => {
      const [id, pid, role] = greeting.toString().split(' ');
      const child = this.children.get(Number(id));
      if (!child || (role !== 'channel' && role !== 'printed')) return void socket.destroy();
      child.sockets[role] = socket;
      child.onConnection(Number(pid));
    });
  }

  private onReport(line: string): void {
    const id = parseInt(line);
    this.children.get(id)?.onExit(line.slice(line.indexOf(' ') + 1));
    this.children.delete(id);
  }

  private onExit(how: string): void {
    this.howItEnded = how;
    for (const child of this.children.values()) {
      for (const socket of Object.values(child.sockets)) socket.destroy();
      child.onExit(how);
    }
    this.children.clear();
  }
}

function ignore(): void {}

function closed(socket: Socket): Promise<unknown> {
  return socket.closed ? Promise.resolve() : new Promise((resolve) => socket.once('close', resolve));
}
