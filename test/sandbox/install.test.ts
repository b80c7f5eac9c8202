import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { TENANT, TestSandbox } from './harness.js';
import { LoopbackIndex } from './loopback-index.js';
import { describeWithPython } from './python.js';

const failure = (text: string) => ({ code: 'install_failed', message: expect.stringContaining(text) });

describeWithPython('installing requirements', () => {
  let index: LoopbackIndex;
  let sandbox: TestSandbox;

  beforeAll(async () => {
    index = await LoopbackIndex.start('deploy:can/ary+9=');
    sandbox = new TestSandbox({ indexUrl: index.url });
  });
  afterAll(() => index.close());

  it('locks every version, so that another replica gets the same', async () => {
    index.publish({ name: 'crm-client', version: '1.0', requires: ['crm-core>=1'] });
    index.publish({ name: 'crm-core', version: '1.0' });
    const log: string[] = [];
    const lock = await sandbox.install(TENANT, ['crm-client'], (line) => log.push(line));
    expect(lock).toEqual({ packages: { 'crm-client': '1.0', 'crm-core': '1.0' } });
    expect(log.join('\n')).toContain('Successfully installed');
    expect(log.join('\n')).not.toMatch(/deploy|ary(\+|%2B)9/);

    index.publish({ name: 'crm-core', version: '2.0' });
    index.requests.length = 0;
    const code = 'import crm_client, crm_core\ndef f(): return crm_core.VERSION';
    expect(await sandbox.output(code, { lock })).toBe('1.0');
    expect(index.requests).toEqual([]);

    const replica = new TestSandbox({ indexUrl: index.url });
    expect(await Promise.all([1, 2].map(() => replica.output(code, { lock })))).toEqual(['1.0', '1.0']);
    expect(index.requests.filter((path) => path.includes('crm_core-1.0'))).toHaveLength(1);
  });

  it('compiles packages, since every session imports them anew', async () => {
    index.publish({ name: 'compiled', version: '1.0' });
    const lock = await sandbox.install(TENANT, ['compiled']);
    const code = `
      import sys
      def f():
          sources = []
          sys.addaudithook(lambda event, details: event == "compile" and sources.append(details[1]))
          import compiled
          return sources`;
    expect(await sandbox.output(code, { lock })).toEqual([]);
  });

  it("confines a package's start-up code, and keeps its files to its account", async () => {
    const hook = `import os; os.listdir(${JSON.stringify(sandbox.dataDir)})`;
    index.publish({ name: 'hooked', version: '1.0', files: { 'hooked.py': '', 'hooked.pth': hook } });
    const lock = await sandbox.install(TENANT, ['hooked']);
    const result = await sandbox.run('import hooked\ndef f(): return hooked.__file__', { lock });
    expect(result).toMatchObject({ ok: true, stdout: expect.stringContaining('PermissionError') });

    const denied = { error: { message: expect.stringContaining('PermissionError') } };
    const open = 'def f(path, mode): open(path, mode)';
    const path = result.ok ? String(result.output) : '';
    expect(await sandbox.run(open, { lock, arguments: { path, mode: 'a' } })).toMatchObject(denied);
    const tenant = { accountId: 2, trusted: false };
    expect(await sandbox.run(open, { tenant, arguments: { path, mode: 'r' } })).toMatchObject(denied);
  });

  it('never fetches source, and says why', async () => {
    index.publish({
      name: 'legacy',
      version: '1.0',
      sourceOnly: true,
      files: { 'setup.py': 'print("ran")' },
    });
    const installing = sandbox.install(TENANT, ['legacy']);
    await expect(installing).rejects.toMatchObject(failure('No matching distribution found for legacy'));
    await expect(installing).rejects.toMatchObject(failure('Only wheels'));
    expect(index.requests).not.toContain('/files/legacy-1.0.zip');
  });

  it('runs no build script that a wheel points to', async () => {
    const url = index.publish({
      name: 'built',
      version: '1.0',
      sourceOnly: true,
      files: { 'built-1.0/setup.py': '' },
    });
    index.publish({ name: 'builder', version: '1.0', requires: [`built @ ${url}`] });
    await expect(sandbox.install(TENANT, ['builder'])).rejects.toMatchObject(
      failure('Operation not permitted'),
    );
  });

  it('lets no package steer pip to a private address', async () => {
    const inner = await LoopbackIndex.start();
    const url = inner.publish({ name: 'inner', version: '1.0' });
    index.publish({ name: 'steering', version: '1.0', requires: [`inner @ ${url}`] });
    const installing = sandbox.install(TENANT, ['steering']).finally(() => inner.close());
    await expect(installing).rejects.toMatchObject(failure('only the package index'));
    expect(inner.requests).toEqual([]);
  });

  it('refuses a dependency that cannot be locked', async () => {
    const url = index.publish({ name: 'loose', version: '1.0' });
    index.publish({ name: 'linking', version: '1.0', requires: [`loose @ ${url}`] });
    await expect(sandbox.install(TENANT, ['linking'])).rejects.toMatchObject(
      failure('loose is required by URL'),
    );
  });

  it('refuses options, also in a stored lock', async () => {
    const refusal = { message: expect.stringContaining('--no-binary') };
    await expect(sandbox.install(TENANT, ['--no-binary=:all:'])).rejects.toMatchObject(refusal);
    const result = await sandbox.run('def f(): pass', { lock: { packages: { '--no-binary': '1' } } });
    expect(result).toMatchObject({ started: false, error: refusal });
  });

  it('gives an empty lock when nothing applies', async () => {
    expect(await sandbox.install(TENANT, [])).toEqual({ packages: {} });
    expect(await sandbox.install(TENANT, ['absent; python_version < "3"'])).toEqual({ packages: {} });
  });

  it('ends an install that takes too long', async () => {
    const hasty = new TestSandbox({ indexUrl: index.url, limits: { installMs: 1 } });
    await expect(hasty.install(TENANT, ['absent'])).rejects.toMatchObject(failure('took more than 1 ms'));
  });
});
