import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { makeWorkFolder, removeFolder, sweepWorkFolders } from './folders.js';
import { findInterpreter, type Interpreter } from './interpreter.js';
import type { Limits } from './limits.js';
import { writeFiles } from './program-files.js';
import { closedError, SandboxError } from './sandbox-error.js';
import type { SandboxOptions, SourceFile, Tenant } from './types.js';
import { type RequestOptions, Worker, type WorkerSpec } from './worker.js';

const WATCH_MS = 100;
const SELF_TEST_MS = 60_000;
const WAY_OUT =
  'Run on Linux 5.13 or later with Landlock enabled and libseccomp2 installed. ' +
  "If you trust the first account's code, TOOLYARD_PYTHON_SANDBOX=off runs it without the sandbox";

export type Launch = Pick<WorkerSpec, 'job'> &
  Partial<Pick<WorkerSpec, 'readable' | 'environment' | 'limits' | 'scratchDir' | 'watchMs'>> & {
    files?: SourceFile[];
    packageDirs?: string[];
  };

/** Starts workers, once the host has proved that it can confine them, and cleans up after them. */
export class Launcher {
  readonly workerDir: string;
  /** The sandbox's part of the data folder. */
  readonly homeDir: string;
  readonly stagingDir: string;
  private readonly running = new Map<Worker, Promise<void>>();
  private checked?: Promise<Interpreter>;
  private isClosed = false;

  constructor(
    private readonly options: SandboxOptions,
    private readonly limits: Limits,
  ) {
    this.workerDir = resolve(options.workerDir);
    this.homeDir = resolve(options.dataDir, 'python');
    this.stagingDir = join(this.homeDir, 'staging');
  }

  /** Rejects with the reason if workers cannot run here. */
  check(): Promise<Interpreter> {
    return (this.checked ??= this.inspectHost());
  }

  admit(tenant: Tenant): Promise<Interpreter> {
    if (!this.options.allowUnconfined || tenant.trusted) return this.check();
    const reason =
      'With TOOLYARD_PYTHON_SANDBOX=off only the first account can use Python. Turn the sandbox on';
    return Promise.reject(new SandboxError('sandbox_unavailable', reason));
  }

  async start({ executable }: Interpreter, { files, packageDirs = [], ...launch }: Launch): Promise<Worker> {
    // Not in the data folder, whose path may be too long for a socket.
    const dir = await makeWorkFolder(tmpdir());
    try {
      const [programDir, scratchDir] = [join(dir, 'program'), join(dir, 'scratch')];
      await Promise.all([writeFiles(programDir, files ?? []), mkdir(scratchDir)]);
      if (this.isClosed) throw closedError();
      const importPaths = [programDir, ...packageDirs];
      const defaults = {
        limits: this.limits,
        watchMs: WATCH_MS,
        environment: {},
        readable: importPaths,
        scratchDir,
      };
      const host = { python: executable, workerDir: this.workerDir, confined: !this.options.allowUnconfined };
      const worker = new Worker({
        ...defaults,
        ...launch,
        ...host,
        importPaths,
        socketPath: join(dir, 'dial'),
      });
      this.running.set(worker, this.cleanUp(worker, dir));
      return worker;
    } catch (error) {
      await removeFolder(dir);
      throw error;
    }
  }

  /** One request to a worker of its own, for jobs that run none of a tenant's code. */
  async runOnce(
    interpreter: Interpreter,
    launch: Launch,
    request: object,
    { timeoutMs, ...options }: RequestOptions & { timeoutMs: number },
  ): Promise<JsonObject> {
    const worker = await this.start(interpreter, launch);
    const tooSlow = new SandboxError(
      'resource_limit',
      `The ${launch.job} job took more than ${timeoutMs} ms`,
    );
    const timer = setTimeout(() => worker.stop(tooSlow), timeoutMs);
    const { reply } = await worker.request(request, options);
    clearTimeout(timer);
    worker.stop();
    await worker.ended;
    if (reply instanceof SandboxError) throw reply;
    return reply;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const worker of this.running.keys()) worker.stop(closedError());
    await Promise.allSettled([...this.running.values(), this.checked]);
  }

  private async cleanUp(worker: Worker, dir: string): Promise<void> {
    await worker.ended;
    await removeFolder(dir);
    this.running.delete(worker);
  }

  private async inspectHost(): Promise<Interpreter> {
    const interpreter = await findInterpreter(this.options.python);
    await Promise.all([sweepWorkFolders(tmpdir()), sweepWorkFolders(this.stagingDir)]);
    if (this.options.allowUnconfined) return interpreter;
    try {
      await this.selfTest(interpreter);
    } catch (error) {
      throw new SandboxError(
        'sandbox_unavailable',
        `The Python sandbox does not work here: ${messageOf(error)}. ${WAY_OUT}`,
      );
    }
    return interpreter;
  }

  private async selfTest(interpreter: Interpreter): Promise<void> {
    const canary = join(this.homeDir, 'canary');
    await mkdir(this.homeDir, { recursive: true, mode: 0o700 });
    await writeFile(canary, 'The self-test checks that a worker cannot open this file.\n');
    const reply = await this.runOnce(
      interpreter,
      { job: 'self-test' },
      { canary },
      { timeoutMs: SELF_TEST_MS },
    );
    const possible = reply.possible as string[];
    if (possible.length > 0) throw new Error(`a confined worker could still ${possible.join(', ')}`);
  }
}
