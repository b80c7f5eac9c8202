import { unlessAborted } from '../../common/abort.js';
import { messageOf } from '../../common/errors.js';
import { stringifyJson } from '../../common/json.js';
import { notStarted, toCallResult } from './call-result.js';
import { Installer } from './installer.js';
import { Launcher } from './launcher.js';
import { DEFAULT_LIMITS, type Limits } from './limits.js';
import { Pool } from './pool.js';
import { checkFileNames } from './program-files.js';
import { collectRequirements, packageName } from './requirements.js';
import { abortedError, SandboxError } from './sandbox-error.js';
import type {
  Analysis,
  AnalysisInput,
  Call,
  CallResult,
  Lock,
  SandboxOptions,
  SandboxStatus,
  Tenant,
} from './types.js';
import type { Worker } from './worker.js';

const MAX_DESCRIPTION_LENGTH = 1000;

/** Analyses, installs and runs tenants' Python. See docs/python-sandbox.md. */
export class Sandbox {
  private readonly limits: Limits;
  private readonly launcher: Launcher;
  private readonly installer: Installer;
  private readonly calls: Pool<Worker>;
  private readonly analyses: Pool<never>;

  constructor(options: SandboxOptions) {
    this.limits = { ...DEFAULT_LIMITS, ...options.limits };
    this.launcher = new Launcher(options, this.limits);
    this.installer = new Installer(this.launcher, this.limits, options.indexUrl);
    this.calls = new Pool(this.limits);
    this.analyses = new Pool({ ...this.limits, workers: 4, workersPerAccount: 2 });
  }

  /** Runs the self-test the first time it is needed. Never rejects. */
  status(): Promise<SandboxStatus> {
    return this.launcher.check().then(
      () => ({ available: true }),
      (error: unknown) => ({ available: false, reason: messageOf(error) }),
    );
  }

  /** Never runs the code. Faults in it are alerts; a `SandboxError` means that it could not be read at all. */
  async analyze(tenant: Tenant, input: AnalysisInput): Promise<Analysis> {
    const { files, dependencyFiles = [], dependencyRequirements = [], declaredEnvironment } = input;
    checkFileNames([...files, ...dependencyFiles]);
    const interpreter = await this.launcher.admit(tenant);
    const { requirements, alerts } = collectRequirements(input.requirements ?? [], files);
    const packages = [...requirements, ...dependencyRequirements].map(packageName);
    const request = {
      files,
      dependencyFiles,
      packages,
      declaredEnvironment,
      maxDescriptionLength: MAX_DESCRIPTION_LENGTH,
    };
    const reply = await this.analyses.use(tenant.accountId, '', undefined, () =>
      this.launcher.runOnce(interpreter, { job: 'analyze' }, request, { timeoutMs: this.limits.analysisMs }),
    );
    // No tenant code ran in that worker, so its reply has the shape that it promises.
    const found = reply as unknown as Omit<Analysis, 'requirements'>;
    return { ...found, requirements, alerts: [...alerts, ...found.alerts] };
  }

  /** Resolves and installs, giving `onLog` each line of pip's output. Rejects with a `SandboxError`. */
  async install(tenant: Tenant, requirements: string[], onLog?: (line: string) => void): Promise<Lock> {
    const interpreter = await this.launcher.admit(tenant);
    return this.installer.install({ interpreter, accountId: tenant.accountId, requirements, onLog });
  }

  /** Never rejects. There is no time limit but `signal`. */
  async call(call: Call, signal: AbortSignal): Promise<CallResult> {
    const { tenant, program, environment, egressKey, dial } = call;
    const key = JSON.stringify([program.key, program.lock, environment, egressKey, tenant.trusted]);
    // The arguments travel as text, which the worker parses in a way that keeps decimals exact.
    const request = {
      file: call.file,
      function: call.function,
      arguments: stringifyJson(call.arguments),
      system: call.system,
    };
    try {
      return await this.calls.use(tenant.accountId, key, signal, async (slot) => {
        slot.worker ??= await this.startWorker(call, signal);
        return toCallResult(await slot.worker.request(request, { signal, dial }));
      });
    } catch (error) {
      return notStarted(signal.aborted ? abortedError() : error);
    }
  }

  /** Ends every worker, and the calls that are still running. */
  async close(): Promise<void> {
    this.calls.close();
    this.analyses.close();
    this.installer.close();
    await this.launcher.close();
  }

  private async startWorker({ tenant, program, environment }: Call, signal: AbortSignal): Promise<Worker> {
    checkEnvironment(environment);
    const interpreter = await unlessAborted(this.launcher.admit(tenant), signal);
    // An abort leaves the install running, for the next call.
    const packageDirs = await unlessAborted(
      this.installer.ensure(interpreter, tenant.accountId, program.lock),
      signal,
    );
    return this.launcher.start(interpreter, { job: 'call', files: program.files, packageDirs, environment });
  }
}

function checkEnvironment(environment: Record<string, string>): void {
  for (const [name, value] of Object.entries(environment)) {
    if (!/^[^=\0]+$/.test(name) || value.includes('\0') || !(name + value).isWellFormed()) {
      const message = `The environment variable ${JSON.stringify(name)} has a character that a process cannot hold`;
      throw new SandboxError('exception', message);
    }
  }
}
