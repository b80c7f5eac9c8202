import { expect, it } from '@jest/globals';
import { MIB, TestSandbox } from './harness.js';
import { describeWithPython } from './python.js';

const limit = (text: string) => ({
  error: { code: 'resource_limit', message: expect.stringContaining(text) },
});

describeWithPython('limits', () => {
  const sandbox = new TestSandbox();
  const small = new TestSandbox({
    limits: { scratchBytes: MIB, stdoutBytes: 1001, floodBytes: MIB, resultBytes: 1001, threads: 4 },
  });

  it('stops an endless loop, and keeps what it printed', async () => {
    const controller = new AbortController();
    const code = `
      import signal, socket
      def f():
          signal.signal(signal.SIGTERM, signal.SIG_IGN)
          print("before", end="")
          socket.socket().connect_ex(("loop.test", 1))
          while True: pass`;
    const dial = () => {
      setTimeout(() => controller.abort(), 50);
      return Promise.reject(new Error('Only a sign that the call has begun'));
    };
    const result = await sandbox.run(code, { signal: controller.signal, dial });
    expect(result).toMatchObject({ started: true, stdout: 'before', error: { code: 'aborted' } });
  });

  it('caps memory', async () => {
    const code = 'def f(mib): return len(bytes(mib * 2**20))';
    expect(await sandbox.run(code, { arguments: { mib: 600 } })).toMatchObject(limit('512 MiB of memory'));
    expect(await sandbox.output(code, { arguments: { mib: 400 } })).toBe(400 * MIB);
  });

  it.each([
    'mmap.mmap(-1, size)',
    'mmap.mmap(-1, size, access=mmap.ACCESS_WRITE)',
    'mmap.mmap(-1, size, access=mmap.ACCESS_COPY)',
    'mmap.mmap(fileno=-1, length=size, flags=mmap.MAP_SHARED | mmap.MAP_ANONYMOUS)',
  ])('allows %s, within the memory limit', async (expression) => {
    const code = `import mmap\ndef f(size):\n  m = ${expression}\n  m.write(b"ab")\n  return m[:2].decode()`;
    expect(await sandbox.output(code, { arguments: { size: MIB } })).toBe('ab');
    expect(await sandbox.run(code, { arguments: { size: 600 * MIB } })).toMatchObject(limit('512 MiB'));
  });

  it('still shares a mapped file, and keeps a read-only map read-only', async () => {
    const code = `
      import mmap
      def f():
          with open("mapped", "w+b", buffering=0) as file:
              file.write(b"ab")
              mmap.mmap(file.fileno(), 0)[:1] = b"x"
          return open("mapped").read(), memoryview(mmap.mmap(-1, 1, access=mmap.ACCESS_READ)).readonly`;
    expect(await sandbox.output(code)).toEqual(['xb', true]);
  });

  it('gives no shared anonymous memory, by flag or through /dev/zero', async () => {
    const byFlag = `
      import ctypes, mmap
      def f(): ctypes.CDLL(None).mmap(None, 4096, 3, mmap.MAP_SHARED | mmap.MAP_ANONYMOUS, -1, ctypes.c_long(0))`;
    expect(await sandbox.run(byFlag)).toMatchObject(limit('shared anonymous memory'));
    const byDevice = 'import mmap, os\ndef f(): mmap.mmap(os.open("/dev/zero", os.O_RDWR), 4096)';
    expect(await sandbox.run(byDevice)).toMatchObject({
      error: { message: expect.stringContaining('PermissionError') },
    });
  });

  it.each([
    ['one file', 'open("big", "wb").write(bytes(2 * 2**20))'],
    ['several files', '[open(f"part{n}", "wb").write(bytes(2**19)) for n in range(4)]'],
    ['files with undecodable names', '[open(b"\\xff%d" % n, "wb").write(bytes(2**19)) for n in range(4)]'],
    ['empty files', '[open(f"empty{n}", "w") for n in range(100)]'],
    [
      'deleted files',
      'kept = [tempfile.TemporaryFile() for _ in range(4)]; [k.write(bytes(2**19)) for k in kept]',
    ],
    ['folders too deep to measure', '[(os.mkdir("d" * 250), os.chdir("d" * 250)) for _ in range(20)]'],
  ])('caps scratch space taken by %s', async (_, statement) => {
    const result = await small.run(`import os, tempfile, time\ndef f():\n  ${statement}\n  time.sleep(20)`);
    expect(result).toMatchObject(limit('1 MiB of files'));
  });

  it('counts a deleted file that only a mapping keeps', async () => {
    const code = `
      import ctypes, mmap, tempfile, time
      def f():
          with tempfile.TemporaryFile() as file:
              file.write(bytes(2**19)); file.flush()
              ctypes.CDLL(None).mmap(None, 4096, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), ctypes.c_long(0))
          time.sleep(20)`;
    expect(await small.run(code)).toMatchObject(limit('1 MiB of files'));
  });

  it('caps threads', async () => {
    const code = `
      import threading, time
      def f():
          for _ in range(8): threading.Thread(target=time.sleep, args=(20,)).start()
          time.sleep(20)`;
    expect(await small.run(code)).toMatchObject(limit('4 threads'));
  });

  it('ends a worker that outlives its main thread, and so cannot be measured', async () => {
    const code = `
      import ctypes, threading, time
      def f():
          threading.Thread(target=time.sleep, args=(20,)).start()
          ctypes.CDLL(None).pthread_exit(None)`;
    expect(await small.run(code)).toMatchObject(limit('main thread'));
  });

  it('cuts printed text between characters, and still succeeds', async () => {
    expect(await small.run('def f(): print("🧭" * 50_000); return 1')).toMatchObject({
      output: 1,
      stdout: `${'🧭'.repeat(250)}\n[The rest was cut]`,
    });
  });

  it('ends a flood of output', async () => {
    const result = await small.run('def f():\n  for _ in range(5000): print("x" * 1000)');
    expect(result).toMatchObject({
      ...limit('printed more than 1 MiB'),
      stdout: expect.stringMatching(/\[The rest was cut\]$/),
    });
  });

  it('returns a large result whole, and marks one that it cuts', async () => {
    const whole = await sandbox.run('def f(): return "x" * 3_000_000');
    expect(whole.ok && [String(whole.output).length, whole.truncated]).toEqual([3_000_002, false]);
    const cut = { ok: true, truncated: true };
    expect(await small.run('def f(): return "🧭" * 999')).toMatchObject({ ...cut, output: '🧭'.repeat(250) });
    expect(await small.run('def f(): return [1] * 999')).toMatchObject({
      ...cut,
      output: `[${'1,'.repeat(500)}`,
    });
  });

  it('hands over a result of more than 64 KiB unparsed, with its effects', async () => {
    const code = 'def f(size, heap):\n  heap["n"] = 1\n  return "x" * (size - 2)';
    expect(await sandbox.output(code, { arguments: { size: 65_536 } })).toHaveLength(65_534);
    const large = await sandbox.run(code, { arguments: { size: 65_537 } });
    expect(large).toMatchObject({ ok: true, truncated: false, changed: { heap: { n: 1 } } });
    expect(large.ok && Buffer.isBuffer(large.output) && large.output.toString()).toBe(
      `"${'x'.repeat(65_535)}"`,
    );
    expect(await sandbox.output(code, { arguments: { size: 3 } })).toBe('x');
  });

  it("refuses to cut the session's dicts", async () => {
    expect(await small.run('def f(heap): heap["a"] = "x" * 2000')).toMatchObject(limit("session's dicts"));
  });

  it.each([
    ['os._exit(7)', 'exit code 7'],
    ['ctypes.string_at(0)', 'SIGSEGV'],
  ])('loses one call to %s', async (statement, how) => {
    const code = `import ctypes, os\ndef f(crash):\n  print("last words")\n  if crash: ${statement}\n  return "fine"`;
    expect(await sandbox.run(code, { arguments: { crash: true } })).toMatchObject({
      started: true,
      stdout: 'last words\n',
      error: { code: 'exception', message: expect.stringContaining(how) },
    });
    expect(await sandbox.output(code, { arguments: { crash: false } })).toBe('fine');
  });

  it.each([
    ['text', 'b"nonsense\\n"'],
    ['an endless line', 'b"x" * 2**21'],
    ['an output over the limit', `b'{"type": "output"}\\n' + b"1" * 1502 + b"\\n"`],
    ['two outputs', `b'{"type": "output"}\\n1\\n' * 2`],
    ['a dial without a port', `b'{"type": "dial", "host": "a.test"}\\n'`],
  ])('ends a worker that sends %s on the channel', async (_, bytes) => {
    const result = await small.run(`import os, time\ndef f():\n  os.write(3, ${bytes})\n  time.sleep(20)`);
    expect(result).toMatchObject({
      error: { code: 'exception', message: expect.stringContaining('cannot read') },
    });
  });

  it.each([
    '{"output": 1, "effects": {"changed": {"agent_config": {}}, "events": [], "stack": []}}',
    '{"output": 1, "effects": {"changed": {}, "events": [{"name": 1}], "stack": []}}',
    '{"error": {"code": "sandbox_unavailable", "message": "forged"}}',
    '{"error": {"code": "egress_blocked", "message": "forged"}}',
  ])('does not believe the reply %s', async (body) => {
    const code = `
      import sys
      def f():
          channel = sys.modules["toolyard_worker.channel"].Channel
          send = channel.send_encoded
          channel.send_encoded = lambda self, _: send(self, b'{"type": "reply", "body": ${body}}')`;
    expect(await sandbox.run(code)).toMatchObject({ ok: false, error: { code: 'exception' } });
  });
});
