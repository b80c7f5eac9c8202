import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { describe, it } from '@jest/globals';

export const PYTHON = process.env.TOOLYARD_PYTHON ?? 'python3';
export const WORKER_DIR = fileURLToPath(new URL('../../python', import.meta.url));

// Not the product's self-test: a broken sandbox must fail the tests, not skip them.
const PROBE = `
import ctypes, sys
if sys.version_info < (3, 10): sys.exit("Python 3.10 or later is missing")
if sys.platform != "linux" or ctypes.CDLL(None).syscall(444, 0, 0, 1) < 1: sys.exit("Landlock is missing")
try: ctypes.CDLL("libseccomp.so.2")
except OSError: sys.exit("libseccomp is missing")`;

function findMissing(): string | undefined {
  const { error, status, stderr } = spawnSync(PYTHON, ['-I', '-c', PROBE], { encoding: 'utf8' });
  if (error) return `${PYTHON} is missing`;
  return status === 0 ? undefined : stderr.trim();
}

const missing = findMissing();

/** For a test that has more to check than Python. CI always checks that part too. */
export const hasPython = !missing || Boolean(process.env.CI);

/** `describe` for tests that need the sandbox. Without one they skip with the reason, or fail when CI is set. */
export function describeWithPython(name: string, tests: () => void): void {
  if (!missing) return describe(name, tests);
  if (process.env.CI) {
    return it(name, () => {
      throw new Error(`CI must run the Python tests, but ${missing}`);
    });
  }
  process.stderr.write(`Skipping "${name}": ${missing}\n`);
  describe.skip(`${name} (${missing})`, tests);
}
