import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { connect, type AddressInfo, type Server, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll } from '@jest/globals';
import type { Json } from '../../src/common/json.js';
import { Sandbox } from '../../src/platform/sandbox/index.js';
import type {
  Call,
  CallResult,
  Dial,
  Lock,
  SandboxOptions,
  SourceFile,
} from '../../src/platform/sandbox/index.js';
import { PYTHON, WORKER_DIR } from './python.js';

export const TENANT = { accountId: 1, trusted: false };
export const MIB = 2 ** 20;

/** The text of `main.py`, or several files by name. */
type Code = string | Record<string, string>;
export type RunOptions = Partial<Call> & { lock?: Lock; signal?: AbortSignal };

const cleanUps: (() => unknown)[] = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

export function tempDir(): string {
  const dir = mkdtempSync(join(tmpdir(), 'toolyard-test-'));
  cleanUps.push(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** Lets Python be indented along with the test around it. */
export function dedent(text: string): string {
  const margin = /^\n( *)/.exec(text)?.[1];
  return margin === undefined ? text : `${text.replaceAll(`\n${margin}`, '\n').trim()}\n`;
}

export function toFiles(code: Code): SourceFile[] {
  const named = typeof code === 'string' ? { 'main.py': code } : code;
  return Object.entries(named).map(([name, content]) => ({ name, content: dedent(content) }));
}

/** A sandbox that is closed after the file's tests, with short ways to call `f` in `main.py`. */
export class TestSandbox extends Sandbox {
  readonly dataDir: string;

  constructor({ dataDir = tempDir(), ...options }: Partial<SandboxOptions> = {}) {
    super({ python: PYTHON, workerDir: WORKER_DIR, allowUnconfined: false, dataDir, ...options });
    this.dataDir = dataDir;
    cleanUps.push(() => this.close());
  }

  run(code: Code, { lock = { packages: {} }, signal, ...call }: RunOptions = {}): Promise<CallResult> {
    const key = createHash('sha256').update(JSON.stringify(code)).digest('hex');
    const target = { program: { key, files: toFiles(code), lock }, file: 'main.py', function: 'f' };
    const empty = { owner: '', environment: {}, arguments: {}, system: {}, dial: allowing(), egressKey: '' };
    return this.call({ tenant: TENANT, ...target, ...empty, ...call }, signal ?? AbortSignal.timeout(45_000));
  }

  async output(code: Code, options?: RunOptions): Promise<Json> {
    const result = await this.run(code, options);
    if (!result.ok) throw new Error(`The call failed: ${JSON.stringify(result, null, 2)}`);
    if (Buffer.isBuffer(result.output)) throw new Error('The output is too large to have been parsed');
    return result.output;
  }
}

/** A guard that allows only these loopback ports. */
export function allowing(...ports: number[]): Dial {
  return async (host, port) => {
    if (!ports.includes(port)) {
      throw Object.assign(new Error(`Add ${host}:${port} to the allow list`), { code: 'egress_blocked' });
    }
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect');
    return socket;
  };
}

export async function listen(server: Server): Promise<{ port: number; connections: Socket[] }> {
  const connections: Socket[] = [];
  server.on('connection', (socket: Socket) => connections.push(socket.on('error', () => undefined)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(
    () => server.close(),
    () => connections.forEach((socket) => socket.destroy()),
  );
  return { port: (server.address() as AddressInfo).port, connections };
}

export async function until(condition: () => boolean): Promise<void> {
  for (const deadline = Date.now() + 30_000; !condition(); await sleep(10)) {
    if (Date.now() > deadline) throw new Error(`Still false: ${condition.toString()}`);
  }
}

export function stateOf(pid: Json): 'running' | 'paused' | 'gone' {
  try {
    const state = /^State:\s*(\w)/m.exec(readFileSync(`/proc/${Number(pid)}/status`, 'utf8'))?.[1];
    return state === 'T' ? 'paused' : state === 'Z' ? 'gone' : 'running';
  } catch {
    return 'gone';
  }
}

export function childrenOf(pid: Json): number[] {
  const isChild = (name: string): boolean => {
    try {
      return readFileSync(`/proc/${name}/status`, 'utf8').includes(`\nPPid:\t${Number(pid)}\n`);
    } catch {
      return false;
    }
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name) && isChild(name))
    .map(Number);
}
