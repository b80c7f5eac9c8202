import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../common/errors.js';
import { makeWorkFolder, removeFolder } from './folders.js';
import { InstallLog } from './install-log.js';
import { findPip, type Interpreter, type PipSettings } from './interpreter.js';
import type { Launch, Launcher } from './launcher.js';
import type { Limits } from './limits.js';
import { PackageIndex } from './package-index.js';
import { Pool } from './pool.js';
import { collectRequirements } from './requirements.js';
import { SandboxError } from './sandbox-error.js';
import type { Lock } from './types.js';

const WATCH_MS = 2000;
const PIP_OPTIONS = [
  ...['--isolated', '--only-binary=:all:', '--no-cache-dir', '--no-compile', '--no-input', '--retries=2'],
  ...['--disable-pip-version-check', '--no-warn-script-location', '--no-color', '--progress-bar=off'],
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
    private readonly limits: Limits,
    private readonly indexUrl: string | undefined,
  ) {
    this.pool = new Pool({ ...limits, workers: 2, workersPerAccount: 1 });
  }

  async install(job: Job): Promise<Lock> {
    const { requirements, alerts } = collectRequirements(job.requirements, []);
    if (alerts[0])
      throw new SandboxError('invalid_requirement', `Line ${alerts[0].line}: ${alerts[0].message}`);
    if (requirements.length === 0) return { packages: {} };
    return this.pool.use(job.accountId, '', undefined, () => this.build({ ...job, requirements }));
  }

  /** The folders to import a lock's packages from. Installs them first if this replica lacks them. */
  async ensure(interpreter: Interpreter, accountId: number, lock: Lock): Promise<string[]> {
    const requirements = pins(lock);
    if (requirements.length === 0) return [];
    const dir = this.folderOf(interpreter, accountId, lock);
    if (!existsSync(dir) && !this.restoring.has(dir)) {
      const installing = this.install({ interpreter, accountId, requirements, isLocked: true });
      this.restoring.set(
        dir,
        installing.finally(() => this.restoring.delete(dir)),
      );
    }
    await this.restoring.get(dir);
    return [dir];
  }

  close(): void {
    this.pool.close();
  }

  private async build(job: Job): Promise<Lock> {
    const scratchDir = await makeWorkFolder(this.launcher.stagingDir);
    try {
      const target = join(scratchDir, 'packages');
      const lock = await this.runPip(job, scratchDir, target);
      const dir = this.folderOf(job.interpreter, job.accountId, lock);
      await mkdir(dirname(dir), { recursive: true });
      await rename(target, dir).catch((error: unknown) => {
        if (!existsSync(dir)) throw error; // Otherwise an earlier install gave the same lock.
      });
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

  private folderOf({ tag }: Interpreter, accountId: number, lock: Lock): string {
    const digest = createHash('sha256').update(pins(lock).join('\n')).digest('hex').slice(0, 32);
    return join(this.launcher.homeDir, 'packages', String(accountId), `${tag}-${digest}`);
  }
}

/** Sorted, because a database may give a lock's keys back in another order. */
function pins({ packages }: Lock): string[] {
  return Object.entries(packages)
    .map(([name, version]) => `${name}==${version}`)
    .sort();
}

function explain(reason: string): string {
  const hint = 'Only wheels are installed, so a package that is published as source alone is not found.';
  return reason.includes('No matching distribution') ? `${reason}\n${hint}` : reason;
}
