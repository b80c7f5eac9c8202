import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export interface PrivatePostgres {
  url: string;
  /** The folder of its Unix socket. */
  dir: string;
  start(): Promise<unknown>;
  crash(): Promise<unknown>;
  destroy(): Promise<unknown>;
}

export async function findFreePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A server in a folder of its own, with PostgreSQL's default settings unless `files` replaces its own. */
export async function startPrivatePostgres(files: Record<string, string> = {}): Promise<PrivatePostgres> {
  const read = (command: string, ...args: string[]) =>
    execFileSync(command, args, { encoding: 'utf8' }).trim();
  const bin = process.env.POSTGRES_BIN ?? read('pg_config', '--bindir');
  const dir = mkdtempSync(join(tmpdir(), 'toolyard-postgres-'));
  // PostgreSQL refuses to run as root.
  const user =
    process.getuid?.() === 0
      ? { uid: Number(read('id', '-u', 'nobody')), gid: Number(read('id', '-g', 'nobody')) }
      : undefined;
  if (user) chownSync(dir, user.uid, user.gid);
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(bin, program), ['-D', dir, ...args], { cwd: dir, ...user });

  const port = await findFreePort();
  const start = () =>
    run('pg_ctl', 'start', '-l', join(dir, 'log'), '-o', `-p ${port} -k ${dir} -h 127.0.0.1`);
  const crash = () => run('pg_ctl', 'stop', '-m', 'immediate');
  await run('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync');
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(join(dir, name), text, { mode: 0o600 });
    if (user) chownSync(join(dir, name), user.uid, user.gid);
  }
  await start();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    dir,
    start,
    crash,
    destroy: () => crash().finally(() => rmSync(dir, { recursive: true })),
  };
}
