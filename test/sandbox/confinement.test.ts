import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import type { Json } from '../../src/common/json.js';
import { listen, tempDir, TestSandbox } from './harness.js';
import { describeWithPython } from './python.js';

const TRUSTED = { accountId: 1, trusted: true };
const ATTEMPT = `
  import _socket, fcntl, os, resource, subprocess
  def f(statement, target):
      try:
          exec(statement)
      except (OSError, ValueError) as error:
          return type(error).__name__
      return "done"`;

describeWithPython('confinement', () => {
  const confined = new TestSandbox();
  const unconfined = new TestSandbox({ allowUnconfined: true });
  const attempt = (sandbox: TestSandbox, statement: string, target: Json = null) =>
    sandbox.output(ATTEMPT, { tenant: TRUSTED, arguments: { statement, target } });

  /** The second half shows that the sandbox is what stops it. */
  async function expectDenied(statement: string, target?: Json, checkUntouched?: () => void): Promise<void> {
    expect(await attempt(confined, statement, target)).toBe('PermissionError');
    checkUntouched?.();
    expect(await attempt(unconfined, statement, target)).toBe('done');
  }

  function canary(): string {
    const path = join(confined.dataDir, 'encryption.key');
    writeFileSync(path, 'canary', { mode: 0o600 });
    return path;
  }

  it('passes its self-test', async () => {
    expect(await confined.status()).toEqual({ available: true });
  });

  it.each([
    'open(target).read()',
    'os.listdir(os.path.dirname(target))',
    'open(target, "a").write("x")',
    'os.open(target, os.O_RDONLY | os.O_TRUNC)',
    'os.truncate(target, 0)',
    'os.unlink(target)',
    'os.rename(target, target + ".moved")',
    'os.symlink(target, target + ".link")',
    'open(target + ".new", "w")',
  ])("guards the service's files from %s", async (statement) => {
    const path = canary();
    await expectDenied(statement, path, () => expect(readFileSync(path, 'utf8')).toBe('canary'));
  });

  it("leaves a file's mode and times alone", async () => {
    const path = canary();
    const { mode, mtimeMs } = statSync(path);
    await attempt(confined, 'os.chmod(target, 0o777); os.utime(target, (0, 0))', path);
    expect(statSync(path)).toMatchObject({ mode, mtimeMs });
  });

  it("keeps the program's own files read-only", () => expectDenied('open(__file__, "a")'));

  it("hides the service's environment", async () => {
    const names = await confined.output('import os\ndef f(): return set(os.environ) - {"LC_CTYPE"}');
    expect(names).toEqual(['HOME', 'MALLOC_ARENA_MAX', 'OPENBLAS_NUM_THREADS', 'TMPDIR', 'USER']);
    await expectDenied('open(f"/proc/{target}/environ").read()', process.pid);
  });

  it("hides another account's module", async () => {
    const path = await confined.output('def f(): return __file__', {
      tenant: { accountId: 2, trusted: false },
    });
    await expectDenied('open(target).read()', path);
  });

  it.each(['subprocess.run(["/bin/touch", target])', 'os.posix_spawn("/bin/touch", ["touch", target], {})'])(
    'starts no process with %s',
    async (statement) => {
      const path = join(tempDir(), 'touched');
      await expectDenied(statement, path, () => expect(existsSync(path)).toBe(false));
    },
  );

  it('cannot fork', () => expectDenied('os.fork() or os._exit(0)'));

  it.each([
    'os.kill(target, 0)',
    'fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, target)',
    'resource.prlimit(target, resource.RLIMIT_CORE, (0, 0))',
  ])('cannot reach another process with %s', async (statement) => {
    const bystander = spawn('sleep', ['60']);
    await expectDenied(statement, bystander.pid).finally(() => bystander.kill());
  });

  it('cannot raise its own limits', async () => {
    const statement = 'resource.setrlimit(resource.RLIMIT_AS, (-1, -1))';
    expect(await attempt(confined, statement)).toBe('ValueError');
    expect(await attempt(unconfined, statement)).toBe('done');
  });

  it('cannot connect around the guard', async () => {
    const { port, connections } = await listen(createServer());
    await expectDenied('_socket.socket().connect(("127.0.0.1", target))', port, () => {
      expect(connections).toEqual([]);
    });
  });

  it('cannot connect to a Unix socket', async () => {
    const path = join(tempDir(), 'database.sock');
    const server = createServer((socket) => socket.destroy());
    await once(server.listen(path), 'listening');
    await expectDenied('_socket.socket(_socket.AF_UNIX).connect(target)', path).finally(() => server.close());
    await expectDenied('_socket.socketpair(_socket.AF_UNIX, _socket.SOCK_DGRAM)');
  });

  it('writes no file outside the module', async () => {
    const result = await confined.run({ '../escaped.py': '', 'main.py': 'def f(): pass' });
    expect(result).toMatchObject({
      started: false,
      error: { message: expect.stringContaining('../escaped.py') },
    });
  });

  it('serves only the trusted account when it is off', async () => {
    const refusal = {
      code: 'sandbox_unavailable',
      message: expect.stringContaining('only the first account'),
    };
    const other = { accountId: 2, trusted: false };
    expect(await unconfined.run('def f(): pass', { tenant: other })).toMatchObject({
      started: false,
      error: refusal,
    });
    await expect(unconfined.analyze(other, { files: [] })).rejects.toMatchObject(refusal);
    await expect(unconfined.install(other, [])).rejects.toMatchObject(refusal);
  });
});
