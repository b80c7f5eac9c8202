import { execFile } from 'node:child_process';
import { lstat, mkdir, mkdtemp, readdir, realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

const PREFIX = 'toolyard-python-';
const ABANDONED_AFTER_MS = 24 * 3600_000;

/** A folder that stays on disk until every holder has released it. */
export interface HeldFolder {
  dir: string;
  release(): Promise<void>;
}

/** A new folder that only the service's user can enter. */
export async function makeWorkFolder(parent: string): Promise<string> {
  await mkdir(parent, { recursive: true, mode: 0o700 });
  return mkdtemp(join(await realpath(parent), `${PREFIX}${process.pid}-`));
}

/** Not `fs.rm`, which fails on folders that a tenant has nested deeper than a path can be long. */
export async function removeFolder(path: string): Promise<void> {
  // What cannot be removed now is left to a later sweep.
  await promisify(execFile)('rm', ['-rf', '--', path]).catch(() => undefined);
}

/** Tries without `rm` first, because starting a process holds up the event loop for milliseconds. */
export async function removeSmallFolder(path: string): Promise<void> {
  await rm(path, { recursive: true, force: true }).catch(() => removeFolder(path));
}

/** Removes what killed services left behind. Age counts too: a pid means nothing to another container. */
export async function sweepWorkFolders(parent: string): Promise<void> {
  for (const name of await readdir(parent).catch(() => [])) {
    if (!name.startsWith(PREFIX) || isRunning(parseInt(name.slice(PREFIX.length)))) continue;
    const stats = await lstat(join(parent, name)).catch(() => undefined);
    const isOurs = stats !== undefined && stats.uid === process.getuid?.();
    if (isOurs && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await removeFolder(join(parent, name));
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
