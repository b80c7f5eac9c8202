import { spawn, type ChildProcess } from 'node:child_process';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { findExcess } from './footprint.js';
import type { Limits } from './limits.js';

export interface ProcessSpec {
  python: string;
  workerDir: string;
  scratchDir: string;
  confined: boolean;
  limits: Limits;
  watchMs: number;
}

/** A worker as the operating system sees it: watched while it has work, and paused when it has none. */
export class WorkerProcess {
  readonly channel: Socket;
  readonly printed: Socket[];
  /** Says how it ended, once all that it printed has been read. */
  readonly ended: Promise<string>;
  private readonly child: ChildProcess;
  private isBusy = false;
  private wasBusy = false;
  private isPaused = false;
  private hasExited = false;
  private watch?: NodeJS.Timeout;

  constructor(
    private readonly spec: ProcessSpec,
    private readonly onExcess: (message: string) => void,
  ) {
    this.child = spawnPython(spec);
    this.ended = new Promise((resolve) => {
      this.child.once('error', (error) => resolve(error.message));
      this.child.once('close', (code, signal) => resolve(signal ?? `exit code ${code}`));
    });
    const [, stdout, stderr, channel] = this.child.stdio as unknown as [null, Socket, Socket, Socket];
    this.channel = channel;
    this.printed = [stdout, stderr];
    // A broken pipe means that the process has gone, which `ended` reports.
    for (const stream of [stdout, stderr, channel]) stream.on('error', () => undefined);
    this.child.once('exit', () => {
      this.kill(); // Unconfined code may have left children, which would hold the pipes open.
      this.hasExited = true;
      clearTimeout(this.watch);
    });
  }

  markBusy(): void {
    this.isBusy = this.wasBusy = true;
    if (this.isPaused) this.signal('SIGCONT');
    this.isPaused = false;
    if (this.spec.confined) this.keepWatching();
  }

  markIdle(): void {
    this.isBusy = false;
  }

  kill(): void {
    this.signal('SIGKILL');
  }

  private keepWatching(): void {
    if (!this.hasExited) this.watch ??= setTimeout(() => void this.inspect(), this.spec.watchMs);
  }

  private async inspect(): Promise<void> {
    // A tenant's threads would run on. Waiting for a quiet interval spares a busy worker two signals a call.
    this.isPaused = !this.wasBusy;
    if (this.isPaused) this.signal('SIGSTOP');
    this.wasBusy = this.isBusy;
    const excess = await findExcess(this.child.pid ?? 0, this.spec.scratchDir, this.spec.limits);
    if (excess) this.onExcess(excess);
    this.watch = undefined;
    if (!this.isPaused) this.keepWatching();
  }

  private signal(name: NodeJS.Signals): void {
    try {
      if (this.child.pid && !this.hasExited) process.kill(-this.child.pid, name);
    } catch {
      // Its group is already empty.
    }
  }
}

function spawnPython({ python, workerDir, scratchDir }: ProcessSpec): ChildProcess {
  // Unbuffered, so that a worker that is killed has already delivered what it printed.
  return spawn(python, ['-I', '-S', '-u', '-X', 'utf8', join(workerDir, 'toolyard_worker', '__main__.py')], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    // Its own session: no terminal, and Ctrl-C reaches only the service, which lets calls finish.
    detached: true,
    env: {
      HOME: scratchDir,
      TMPDIR: scratchDir,
      USER: 'toolyard',
      // Each arena and BLAS thread reserves address space, which is what the memory limit counts.
      MALLOC_ARENA_MAX: '1',
      OPENBLAS_NUM_THREADS: '1',
    },
  });
}
