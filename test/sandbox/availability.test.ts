import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { tempDir, TestSandbox } from './harness.js';
import { describeWithPython, WORKER_DIR } from './python.js';

/** A sandbox whose worker has one function of its confinement replaced. */
function sabotaged(file: string, replacement: string): TestSandbox {
  const workerDir = tempDir();
  cpSync(join(WORKER_DIR, 'toolyard_worker'), join(workerDir, 'toolyard_worker'), { recursive: true });
  appendFileSync(join(workerDir, 'toolyard_worker/confinement', file), `\n${replacement}\n`);
  return new TestSandbox({ workerDir });
}

it('names the way out when Python is missing', async () => {
  const sandbox = new TestSandbox({ python: join(tempDir(), 'python3') });
  const reason = expect.stringContaining('set TOOLYARD_PYTHON');
  expect(await sandbox.status()).toEqual({ available: false, reason });
  expect(await sandbox.run('def f(): pass')).toMatchObject({
    started: false,
    error: { code: 'sandbox_unavailable', message: reason },
  });
});

describeWithPython('the self-test', () => {
  it.each([
    ['landlock.py', 'def restrict_files(*_): pass', 'could still read the data folder'],
    ['seccomp.py', 'def restrict_system_calls(): pass', 'open a socket, start a process'],
    ['seccomp.py', 'ALLOWED += " kill"', 'signal the service, signal the fork server'],
    ['landlock.py', 'CREATE_RULESET = 9999', 'does not offer Landlock'],
  ])('fails when %s has %s', async (file, replacement, cause) => {
    const sandbox = sabotaged(file, replacement);
    const reason = expect.stringMatching(`${cause}.*TOOLYARD_PYTHON_SANDBOX=off`);
    expect(await sandbox.status()).toEqual({ available: false, reason });
    expect(await sandbox.run('def f(): pass')).toMatchObject({ error: { code: 'sandbox_unavailable' } });
  });
});
