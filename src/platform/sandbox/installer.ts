import { existsSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { join } from 'node:path';
import { type Signal, unlessAborted } from '../../common/abort.js';
import { messageOf } from '../../common/errors.js';
import { type HeldFolder, makeWorkFolder, removeFolder } from './folders.js';
import { InstallLog } from './install-log.js';
import { findPip, type Interpreter, type PipSettings } from './interpreter.js';
import type { Launch, Launcher } from './launcher.js';
import type { Limits } from './limits.js';
import { type PackageFolders, pins } from './package-folders.js';
import { PackageIndex } from './package-index.js';
import { Pool } from './pool.js';
import { collectRequirements } from './requirements.js';
import { SandboxError } from './sandbox-error.js';
import type { Lock } from './types.js';

const WATCH_MS = 2000;
const PIP_OPTIONS = [
  ...['--isolated', '--only-binary=:all:', '--no-cache-dir', '--no-compile', '--no-input', '--retries=2'],
  ...['--disable-pip-version-check', '--no-warn-script-location', '--no-color', '--progress-bar=off'],
  // Otherwise pip prints an ERROR about the host's own packages, which no worker can import.
  '--no-warn-conflicts',
];

interface Job {
  interpreter: Interpreter;
  accountId: number;
  requirements: string[];
  /** The requirements are a whole lock, so there is nothing to resolve. */
  isLocked?: boolean;
  onLog?: (line: string) => void;
}

/** Installs wheels into a folder for each account and lock. A folder appears whole or not at all. */
export class Installer {
  private readonly pool: Pool<never>;
  private readonly restoring = new Map<string, Promise<unknown>>();
  private pip?: PipSettings;

  constructor(
    private readonly launcher: Launcher,
    private readonly folders: PackageFolders,
    private readonly limits: Limits,
    private readonly indexUrl: string | undefined,
    /** Takes over the hold on each newly installed folder. */
    private readonly onInstalled: (accountId: number, requirements: string[], folder: HeldFolder) => void,
  ) {
    this.pool = new Pool({ ...limits, workers: 2, workersPerAccount: 1 });
  }

  async install(job: Job): Promise<Lock> {
    const { requirements, alerts } = collectRequirements(job.requirements, []);
    if (alerts[0])
      throw new SandboxError('invalid_requirement', `Line ${alerts[0].line}: ${alerts[0].message}`);
    if (requirements.length === 0) return { packages: {} };
    return this.pool.use(job.accountId, '', undefined, () => this.build(job, requirements));
  }

  /** Holds the folder of a lock's packages, if it has any. Installs them first if this replica lacks them. */
  async ensure(
    interpreter: Interpreter,
    accountId: number,
    lock: Lock,
    signal: Signal,
  ): Promise<HeldFolder | undefined> {
    const requirements = pins(lock);
    if (requirements.length === 0) return undefined;
    const folder = await this.folders.hold(interpreter, accountId, lock);
    try {
      // An abort leaves the install running, for the next call.
      await unlessAborted(
        this.restore(folder.dir, { interpreter, accountId, requirements, isLocked: true }),
        signal,
      );
      return folder;
    } catch (error) {
      await folder.release();
      throw error;
    }
  }

  close(): void {
    this.pool.close();
  }

  private async restore(dir: string, job: Job): Promise<void> {
    if (!existsSync(dir) && !this.restoring.has(dir)) {
      const installing = this.install(job).finally(() => this.restoring.delete(dir));
      this.restoring.set(dir, installing);
    }
    await this.restoring.get(dir);
  }

  private async build(job: Job, requirements: string[]): Promise<Lock> {
    const scratchDir = await makeWorkFolder(this.launcher.stagingDir);
    try {
      const target = join(scratchDir, 'packages');
      const lock = await this.runPip({ ...job, requirements }, scratchDir, target);
      const folder = await this.folders.hold(job.interpreter, job.accountId, lock);
      try {
        await rename(target, folder.dir);
      } catch (error) {
        if (!existsSync(folder.dir)) throw error; // Otherwise an earlier install gave the same lock.
      } finally {
        this.onInstalled(job.accountId, job.requirements, folder);
      }
      return lock;
    } finally {
      await removeFolder(scratchDir);
    }
  }

  private async runPip(job: Job, scratchDir: string, target: string): Promise<Lock> {
    const pip = (this.pip ??= await findPip(job.interpreter, this.launcher.workerDir));
    const index = new PackageIndex(pip, this.indexUrl);
    const log = new InstallLog((line) => index.redact(line).replaceAll(`${scratchDir}/`, ''), job.onLog);
    const options = [...PIP_OPTIONS, ...index.pipArguments, ...(job.isLocked ? ['--no-deps'] : [])];
    const request = { pipPath: pip.path, target, arguments: [...options, '--', ...job.requirements] };
    const { packages } = await this.launcher
      .runOnce(job.interpreter, this.launchOf(pip, scratchDir), request, {
        timeoutMs: this.limits.installMs,
        dial: (host, port) => index.dial(host, port),
        onText: (text) => log.add(text),
      })
      .catch((error: unknown) => {
        if (error instanceof SandboxError && error.code === 'sandbox_unavailable') throw error;
        throw new SandboxError('install_failed', `${messageOf(error)}\n${log.reason}`.trim());
      });
    if (!packages) throw new SandboxError('install_failed', explain(log.reason));
    return { packages } as Lock;
  }

  private launchOf(pip: PipSettings, scratchDir: string): Launch {
    const { installMemoryBytes: memoryBytes, installDiskBytes: scratchBytes } = this.limits;
    const readable = pip.cert ? [pip.path, pip.cert] : [pip.path];
    const limits = { ...this.limits, memoryBytes, scratchBytes };
    return { job: 'install', scratchDir, readable, limits, watchMs: WATCH_MS };
  }
}

function explain(reason: string): string {
  const hint = 'Only wheels are installed, so a package that is published as source alone is not found.';
  return reason.includes('No matching distribution') ? `${reason}\n${hint}` : reason;
}
