import { spawn, type StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import type { Dial } from '../../src/platform/sandbox/index.js';
import { stateOf, tempDir, TestSandbox, until } from './harness.js';
import { describeWithPython, PYTHON, WORKER_DIR } from './python.js';

// So that a plain Node process can be its service.
const BUILT_SANDBOX = new URL('../../dist/src/platform/sandbox/index.js', import.meta.url).href;
const PID = 'import os\ndef f(): return os.getpid()';
const HANG = 'import socket\ndef f(): socket.create_connection(("gate.test", 1))';

/** Starts a call that lasts until its worker ends. */
async function occupy(sandbox: TestSandbox) {
  let hasBegun = false;
  const dial: Dial = () => new Promise(() => (hasBegun = true));
  const result = sandbox.run(HANG, { dial });
  await until(() => hasBegun);
  return { result };
}

/** A process that makes one call, and prints each host that the call dials and then the call's error. */
function startService(content: string, allowUnconfined: boolean, stdio: StdioOptions = 'pipe') {
  const options = { python: PYTHON, workerDir: WORKER_DIR, dataDir: tempDir(), allowUnconfined };
  const program = { key: '', files: [{ name: 'main.py', content }], lock: { packages: {} } };
  const tenant = { accountId: 1, trusted: true };
  const call = {
    tenant,
    owner: '',
    program,
    file: 'main.py',
    function: 'f',
    environment: {},
    arguments: {},
    system: {},
  };
  const script = `
      import { Sandbox } from ${JSON.stringify(BUILT_SANDBOX)};
      const dial = async (pid) => { setTimeout(() => console.log(pid), 100); throw new Error('noted'); };
      const sandbox = new Sandbox(${JSON.stringify(options)});
      const result = await sandbox.call({ ...${JSON.stringify(call)}, dial }, AbortSignal.timeout(50000));
      console.log(result.error?.message);
      await sandbox.close();`;
  const env = { ...process.env, TMPDIR: tempDir() };
  return spawn(process.execPath, ['--input-type=module', '-e', script], { env, stdio });
}

describeWithPython("a worker's life", () => {
  it('is reused by its own account only', async () => {
    const sandbox = new TestSandbox();
    const pid = await sandbox.output(PID);
    expect(await sandbox.output(PID, { tenant: { accountId: 2, trusted: false } })).not.toBe(pid);
    expect(await sandbox.output(PID)).toBe(pid);
  });

  it('is paused between calls, threads and all', async () => {
    const sandbox = new TestSandbox();
    const code = `
      import os, threading, time
      threading.Thread(target=time.sleep, args=(60,)).start()
      def f(): return os.getpid()`;
    const pid = await sandbox.output(code);
    await until(() => stateOf(pid) === 'paused');
    expect(await sandbox.output(code)).toBe(pid);
  });

  it('is retired when idle, with its files', async () => {
    const sandbox = new TestSandbox({ limits: { idleMs: 50 } });
    const [pid, file] = (await sandbox.output('import os\ndef f(): return os.getpid(), __file__')) as [
      number,
      string,
    ];
    await until(() => stateOf(pid) === 'gone' && !existsSync(file));
    expect(await sandbox.output(PID)).not.toBe(pid);
  });

  it('lets a queued call be aborted, and bounds the queue', async () => {
    const sandbox = new TestSandbox({ limits: { workers: 1, queuedPerAccount: 1 } });
    await occupy(sandbox);
    const controller = new AbortController();
    const queued = sandbox.run(PID, { signal: controller.signal });
    expect(await sandbox.run(PID)).toMatchObject({ started: false, error: { code: 'resource_limit' } });
    controller.abort();
    expect(await queued).toMatchObject({ started: false, error: { code: 'aborted' } });
  });

  it('ends when the sandbox closes', async () => {
    const sandbox = new TestSandbox({ limits: { workers: 2 } });
    const pid = await sandbox.output(PID);
    const { result } = await occupy(sandbox);
    await sandbox.close();
    expect(stateOf(pid)).toBe('gone');
    expect(await result).toMatchObject({ started: true, error: { code: 'sandbox_unavailable' } });
    expect(await sandbox.run(PID)).toMatchObject({ started: false, error: { code: 'sandbox_unavailable' } });
  });

  it('inherits no descriptor that the service was started with', async () => {
    const path = join(tempDir(), 'inherited');
    // Node itself keeps the lowest descriptors from its children.
    const stdio = ['ignore', 'pipe', ...Array<'ignore'>(38).fill('ignore'), openSync(path, 'w')] as const;
    const content = 'import os\ndef f(): os.write(40, b"reached")';
    const service = startService(content, false, [...stdio]);
    expect(String(await once(service.stdout!, 'data'))).toContain('Bad file descriptor');
    expect(readFileSync(path, 'utf8')).toBe('');
    await once(service, 'exit');
  });

  it.each([false, true])('dies with a killed service (unconfined: %s)', async (allowUnconfined) => {
    const content = `import os, socket, time
def f():
    socket.socket().connect_ex((str(os.getpid()), 1))
    time.sleep(50)`;
    const service = startService(content, allowUnconfined);
    const pid = String(await once(service.stdout!, 'data'));
    expect(stateOf(pid)).toBe('running');
    service.kill('SIGKILL');
    await until(() => stateOf(pid) === 'gone');
  });
});
