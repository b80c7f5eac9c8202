import { existsSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import type { Dial, Lock, PackageNeeds } from '../../src/platform/sandbox/index.js';
import { eventually } from '../support/eventually.js';
import { childrenOf, TENANT, TestSandbox, until } from './harness.js';
import { LoopbackIndex } from './loopback-index.js';
import { describeWithPython } from './python.js';

const WHERE = 'import os, tiny\ndef f(): return os.path.dirname(tiny.__file__), os.getppid()';
const WAIT = 'import socket\ndef f():\n  socket.socket().connect_ex(("gate.test", 1))';
const NOTHING: PackageNeeds = { serving: [], installing: [] };

let revision = 0;
/** More passes than it takes to remove a folder that nothing keeps. */
async function prune(sandbox: TestSandbox, needs = NOTHING): Promise<void> {
  revision += 1;
  for (let pass = 0; pass < 4; pass += 1) {
    await sandbox.prunePackages(TENANT.accountId, `${revision}`, () => Promise.resolve(needs));
  }
}

const expectRemoved = (sandbox: TestSandbox, dir: string) =>
  eventually(async () => {
    await prune(sandbox);
    expect(readdirSync(dirname(dir))).toEqual([]);
  });

/** Starts a call that waits until it is let go. */
async function hold(sandbox: TestSandbox, code: string, lock?: Lock) {
  let letGo: ((error: Error) => void) | undefined;
  const dial: Dial = () => new Promise((_, reject) => (letGo = reject));
  const result = sandbox.run(code, { dial, lock });
  await until(() => letGo !== undefined);
  return () => (letGo?.(new Error('Go on')), result);
}

describeWithPython('removing packages', () => {
  let index: LoopbackIndex;
  const lock = { packages: { tiny: '1.0' } };

  beforeAll(async () => {
    index = await LoopbackIndex.start();
    index.publish({ name: 'tiny', version: '1.0' });
  });
  afterAll(() => index.close());

  async function installed(limits = {}) {
    const sandbox = new TestSandbox({ indexUrl: index.url, limits });
    const [dir, server] = (await sandbox.output(WHERE, { lock })) as [string, number];
    return { sandbox, dir, server };
  }

  it('keeps what serves, does nothing until an edit, and then ends idle workers and spares', async () => {
    const { sandbox, dir, server } = await installed();
    await prune(sandbox, { serving: [lock], installing: [] });
    await until(() => childrenOf(server).length === 2);
    await sandbox.prunePackages(TENANT.accountId, `${revision}`, () =>
      Promise.reject(new Error('Read again')),
    );
    expect(existsSync(dir)).toBe(true);

    await expectRemoved(sandbox, dir);
    expect(childrenOf(server)).toEqual([]);
  });

  it('keeps a finished install until its outcome is stored, also from a replica on the same disk', async () => {
    const { sandbox, dir } = await installed();
    await expectRemoved(sandbox, dir);
    await sandbox.install(TENANT, ['tiny>=1']);
    await prune(sandbox, { serving: [], installing: [['tiny>=1']] });
    await prune(new TestSandbox({ dataDir: sandbox.dataDir }));
    expect(existsSync(dir)).toBe(true);
    await expectRemoved(sandbox, dir);
  });

  it('keeps what a running call imports, also from a replica on the same disk', async () => {
    const { sandbox, dir } = await installed();
    const finish = await hold(sandbox, `${WAIT}\n  import tiny\n  return tiny.VERSION`, lock);
    await prune(sandbox);
    await prune(new TestSandbox({ dataDir: sandbox.dataDir }));
    expect(await finish()).toMatchObject({ output: '1.0' });
    await expectRemoved(sandbox, dir);
  });

  it('keeps what a queued call will import', async () => {
    const { sandbox, dir, server } = await installed({ workers: 1, spares: 1 });
    const finish = await hold(sandbox, WAIT);
    // One runs the call and one is its spare, so no worker holds the folder.
    await until(() => childrenOf(server).length === 2);
    const queued = sandbox.run(WHERE, { lock });
    await prune(sandbox);
    expect(existsSync(dir)).toBe(true);
    await finish();
    expect(await queued).toMatchObject({ ok: true });
  });

  it('keeps a folder that comes into service during a pass', async () => {
    const { sandbox, dir } = await installed();
    await sandbox.close();
    const restarted = new TestSandbox({ dataDir: sandbox.dataDir });
    const answers = [NOTHING, NOTHING, { serving: [lock], installing: [] }];
    const pass = () =>
      restarted.prunePackages(TENANT.accountId, '1', () => Promise.resolve(answers.shift()!));
    await pass();
    await pass();
    expect([answers, existsSync(dir)]).toEqual([[], true]);
  });
});
