import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttpsServer } from 'node:https';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import type { Dial } from '../../src/platform/sandbox/index.js';
import { allowing, listen, MIB, tempDir, TestSandbox, until } from './harness.js';
import { describeWithPython } from './python.js';

const FETCH = `
  import urllib.request
  def f(url): return urllib.request.urlopen(url, b"lead").read().decode()`;

function selfSigned(host: string): { key: string; cert: string } {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(tempDir(), name)) as [string, string];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2'.split(' ');
  const subject = ['-subj', `/CN=${host}`, '-addext', `subjectAltName=DNS:${host}`];
  execFileSync('openssl', [...request, ...subject, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  return { key: readFileSync(key, 'utf8'), cert: readFileSync(cert, 'utf8') };
}

describeWithPython('the network', () => {
  const sandbox = new TestSandbox({ limits: { connections: 4 } });
  const httpEcho = () => listen(createHttpServer((request, response) => request.pipe(response)));
  const tcpEcho = () => listen(createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket)));

  it('hands the guard the name, unresolved', async () => {
    const { port } = await httpEcho();
    const hosts: string[] = [];
    const dial: Dial = (host) => (hosts.push(host), allowing(port)(host, port));
    expect(await sandbox.output(FETCH, { arguments: { url: 'http://crm.test/' }, dial })).toBe('lead');
    expect(hosts).toEqual(['crm.test']);
  });

  it('speaks TLS from end to end', async () => {
    const identity = selfSigned('crm.test');
    const { port } = await listen(createHttpsServer(identity, (_, response) => response.end('secure')));
    const code = `
      import socket, ssl, urllib.request
      def f(host, port):
          context = ssl.create_default_context(cafile="ca.pem")
          with context.wrap_socket(socket.socket(), server_hostname=host) as wrapped_first:
              wrapped_first.connect((host, port))
          return urllib.request.urlopen(f"https://{host}:{port}", context=context).read().decode()`;
    const call = (host: string) =>
      sandbox.run(
        { 'ca.pem': identity.cert, 'main.py': code },
        { arguments: { host, port }, dial: allowing(port) },
      );
    expect(await call('crm.test')).toMatchObject({ output: 'secure' });
    expect(await call('other.test')).toMatchObject({
      error: { message: expect.stringContaining('mismatch') },
    });
  });

  it("reports a refusal in the guard's words", async () => {
    const { port, connections } = await httpEcho();
    const message = `Add 127.0.0.1:${port} to the allow list`;
    expect(await sandbox.run(FETCH, { arguments: { url: `http://127.0.0.1:${port}` } })).toMatchObject({
      error: { code: 'egress_blocked', message, traceback: expect.stringContaining(message) },
    });
    expect(connections).toEqual([]);
  });

  it('lets the code catch a refusal', async () => {
    const code = `
      import socket
      def f():
          try: socket.create_connection(("db.test", 5432))
          except OSError as error: return str(error)`;
    const message = 'Add db.test:5432 to the allow list';
    expect(await sandbox.run(code)).toMatchObject({ output: message, egressBlocked: message });
  });

  it.each([
    ['ECONNREFUSED', 'ConnectionRefusedError'],
    ['ENOTFOUND', 'gaierror'],
    [undefined, 'TimeoutError'],
  ])('turns %s from the guard into %s', async (code, name) => {
    const dial: Dial = () =>
      new Promise((_, reject) => code && reject(Object.assign(new Error('no'), { code })));
    const result = await sandbox.run('import socket\ndef f(t): socket.create_connection(("a.test", 1), t)', {
      arguments: { t: code ? 30 : 0.05 },
      dial,
    });
    expect(result).toMatchObject({
      error: { code: 'exception', message: expect.stringMatching(`^${name}`) },
    });
  });

  it('connects side by side under asyncio, and carries large streams', async () => {
    const { port } = await tcpEcho();
    let dials = 0;
    const dial: Dial = async (host) => {
      dials += 1;
      await until(() => dials === 3);
      return allowing(port)(host, port);
    };
    const code = `
      import asyncio
      async def echo():
          reader, writer = await asyncio.open_connection("echo.test", 7)
          writer.writelines([bytes(2**20), bytes(2**20)])
          return len(await reader.readexactly(2**21))
      async def f(): return await asyncio.gather(echo(), echo(), echo())`;
    expect(await sandbox.output(code, { dial })).toEqual([2 * MIB, 2 * MIB, 2 * MIB]);
  });

  it('delivers a reply that follows a half-close', async () => {
    const { port } = await tcpEcho();
    const code = `
      import socket
      def f(port):
          with socket.create_connection(("echo.test", port)) as s:
              s.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
              s.sendall(b"ping"); s.shutdown(socket.SHUT_WR)
              return [s.makefile().read(), s.getpeername()]`;
    const output = await sandbox.output(code, { arguments: { port }, dial: allowing(port) });
    expect(output).toEqual(['ping', ['echo.test', port]]);
  });

  it('keeps a connection alive, but not across a change of allow list', async () => {
    const { port, connections } = await tcpEcho();
    const code = `
      import functools, socket
      connect = functools.cache(socket.create_connection)
      def f(port):
          s = connect(("echo.test", port)); s.send(b"x")
          return s.recv(1).decode()`;
    const before = { arguments: { port }, dial: allowing(port), egressKey: 'open' };
    expect([await sandbox.output(code, before), await sandbox.output(code, before)]).toEqual(['x', 'x']);
    expect(connections).toHaveLength(1);
    const after = await sandbox.run(code, { ...before, dial: allowing(), egressKey: 'closed' });
    expect(after).toMatchObject({ error: { code: 'egress_blocked' } });
  });

  it('frees a closed connection even if the server never closes its side', async () => {
    const { port } = await listen(createServer({ allowHalfOpen: true }));
    const outer: Socket[] = [];
    const dial: Dial = async (host) => outer[outer.push(await allowing(port)(host, port)) - 1]!;
    await sandbox.output('import socket\ndef f(): socket.create_connection(("slow.test", 1)).close()', {
      dial,
    });
    await until(() => outer[0]?.destroyed === true);
    expect(outer).toHaveLength(1);
  });

  it('caps open connections, and closes them with the worker', async () => {
    const { port, connections } = await tcpEcho();
    const code = `
      import os, socket
      def f(port):
          kept = []
          try:
              for _ in range(9): kept.append(socket.create_connection(("echo.test", port)))
          except OSError as error:
              print(len(kept), error.strerror)
          os._exit(0)`;
    const { stdout } = await sandbox.run(code, { arguments: { port }, dial: allowing(port) });
    expect(stdout).toBe('4 A tool can have at most 4 connections open\n');
    await until(() => connections.every((socket) => socket.destroyed));
  });
});
