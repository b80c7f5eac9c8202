import { readdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, it } from '@jest/globals';
import type { Dial } from '../../src/platform/sandbox/index.js';
import { childrenOf, type RunOptions, stateOf, TestSandbox, until } from './harness.js';
import { describeWithPython } from './python.js';

const PIDS = 'import os\ndef f(): return os.getpid(), os.getppid(), __file__';

async function locate(sandbox: TestSandbox, options?: RunOptions, code = PIDS) {
  const [worker, server, file] = (await sandbox.output(code, options)) as [number, number, string];
  return { worker, server, file };
}

/** Waits for the one other child of the fork server, and for it to be confined. */
async function spareBeside({ worker, server }: { worker: number; server: number }): Promise<number> {
  const others = () => childrenOf(server).filter((pid) => pid !== worker);
  await until(() => others().length === 1);
  const [spare] = others();
  await until(() => /^NoNewPrivs:\s*1$/m.test(readFileSync(`/proc/${spare}/status`, 'utf8')));
  return spare!;
}

describeWithPython('the fork server', () => {
  it("gives a new owner the program's spare, with that owner's environment", async () => {
    const sandbox = new TestSandbox();
    const code = 'import os\nKEY = os.environ["KEY"]\ndef f(): return os.getpid(), os.getppid(), KEY';
    const spare = await spareBeside(await locate(sandbox, { environment: { KEY: 'a' } }, code));
    const output = await sandbox.output(code, { owner: 'next', environment: { KEY: 'b' } });
    expect(output).toEqual([spare, expect.any(Number), 'b']);
  });

  it('gives a spare to no other account', async () => {
    const sandbox = new TestSandbox();
    const spare = await spareBeside(await locate(sandbox));
    expect((await locate(sandbox, { tenant: { accountId: 2, trusted: false } })).worker).not.toBe(spare);
  });

  it('keeps a bounded number of spares', async () => {
    const sandbox = new TestSandbox({ limits: { spares: 1 } });
    const spare = await spareBeside(await locate(sandbox));
    await sandbox.output('def f(): pass');
    await until(() => stateOf(spare) === 'gone');
  });

  it('gives each worker random numbers of its own', async () => {
    const sandbox = new TestSandbox();
    const code = 'import random, ssl\ndef f(): return random.random(), ssl.RAND_bytes(16)';
    const outputs = await Promise.all(['a', 'b'].map((owner) => sandbox.output(code, { owner })));
    expect(new Set(outputs.flat()).size).toBe(4);
  });

  it('passes none of its descriptors on to a worker', async () => {
    const sandbox = new TestSandbox();
    const { worker, server } = await locate(sandbox);
    const ownedByServer = descriptorsOf(server).filter((target) => target !== '/dev/null');
    expect(ownedByServer).not.toEqual([]);
    expect(descriptorsOf(worker).filter((target) => ownedByServer.includes(target))).toEqual([]);
  });

  it('lets a worker reconfigure its standard output', async () => {
    const code = 'import sys\ndef f():\n  sys.stdout.reconfigure(encoding="utf-8")\n  print("é")';
    expect(await new TestSandbox().run(code)).toMatchObject({ ok: true, stdout: 'é\n' });
  });

  it.each([false, true])(
    'takes its workers along when killed, and is replaced (unconfined: %s)',
    async (allowUnconfined) => {
      const sandbox = new TestSandbox({ allowUnconfined });
      const tenant = { accountId: 1, trusted: true };
      const { worker, server } = await locate(sandbox, { tenant });
      let hasBegun = false;
      const dial: Dial = () => new Promise(() => (hasBegun = true));
      const running = sandbox.run('import socket\ndef f(): socket.create_connection(("gate.test", 1))', {
        tenant,
        dial,
      });
      await until(() => hasBegun);

      process.kill(server, 'SIGKILL');
      expect(await running).toMatchObject({ ok: false, started: true });
      await until(() => stateOf(worker) === 'gone' && stateOf(server) === 'gone');
      const next = await Promise.all(['', 'a', 'b'].map((owner) => locate(sandbox, { tenant, owner })));
      expect(new Set(next.map((found) => found.server)).size).toBe(1);
    },
  );

  it('recovers when the temporary folder is cleaned', async () => {
    const sandbox = new TestSandbox();
    const first = await locate(sandbox);
    await spareBeside(first);
    const socketPath = readFileSync(`/proc/${first.server}/cmdline`, 'utf8').split('\0').at(-2)!;
    for (const path of [socketPath, first.file]) rmSync(dirname(path), { recursive: true });
    await sandbox.output('def f(): pass');
    expect((await locate(sandbox, { owner: 'next' })).server).not.toBe(first.server);
  });
});

function descriptorsOf(pid: number): string[] {
  return readdirSync(`/proc/${pid}/fd`).map((name) => readlinkSync(`/proc/${pid}/fd/${name}`));
}
