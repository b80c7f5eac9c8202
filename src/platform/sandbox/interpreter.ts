import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SandboxError } from './sandbox-error.js';

const PROBE_MS = 60_000;
const DESCRIBE = `
import json, platform, sys
print(json.dumps([sys.executable, sys.version_info[:2], platform.machine()]))`;

export interface Interpreter {
  /** The real program, since a launcher such as pyenv's needs an environment that workers lack. */
  executable: string;
  /** Packages built for one tag do not work under another. */
  tag: string;
}

export interface PipSettings {
  path: string;
  indexUrls: string[];
  fileUrls: string[];
  trustedHosts: string[];
  cert: string | null;
  proxy: string | null;
}

export async function findInterpreter(python: string): Promise<Interpreter> {
  const wayOut = 'Install Python 3.10 or later, or set TOOLYARD_PYTHON to its path';
  const [executable, [major, minor], machine] = await ask<[string, [number, number], string]>(
    python,
    ['-I', '-S', '-c', DESCRIBE],
    `${python} could not be run. ${wayOut}`,
  );
  if (major === 3 && minor < 10) {
    throw new SandboxError('sandbox_unavailable', `${python} is Python ${major}.${minor}. ${wayOut}`);
  }
  return { executable, tag: `${major}.${minor}-${machine}` };
}

export function findPip({ executable }: Interpreter, workerDir: string): Promise<PipSettings> {
  const script = join(workerDir, 'toolyard_worker', 'pip_settings.py');
  const failure = 'pip is missing or its configuration is invalid. On Debian, install python3-pip-whl';
  return ask(executable, ['-I', script], failure);
}

async function ask<T>(python: string, args: string[], failure: string): Promise<T> {
  try {
    const { stdout } = await promisify(execFile)(python, args, { timeout: PROBE_MS });
    return JSON.parse(stdout) as T;
  } catch {
    throw new SandboxError('sandbox_unavailable', failure);
  }
}
