import { type FileHandle, open, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';

type TryLock = (descriptor: number, options: { shared: boolean }) => boolean;

export const LOCK_SUFFIX = '.lock';

/**
 * Locks a file beside the folder, until the handle is closed or the process ends. Unlike a count in memory,
 * this also works between replicas that share a data folder. Returns nothing if another lock is in the way.
 */
export async function tryLockFolder(
  dir: string,
  kind: 'shared' | 'exclusive',
): Promise<FileHandle | undefined> {
  // Loaded late: it is native, and only modules with packages need it.
  const { tryLock } = createRequire(import.meta.url)('fs-native-extensions') as { tryLock: TryLock };
  const path = dir + LOCK_SUFFIX;
  const file = await open(path, 'a+', 0o600);
  let isHeld = false;
  try {
    isHeld = tryLock(file.fd, { shared: kind === 'shared' }) && (await isAt(file, path));
    return isHeld ? file : undefined;
  } finally {
    if (!isHeld) await file.close();
  }
}

/** Whoever removes a folder also removes its lock file, and a lock on a removed file protects nothing. */
async function isAt(file: FileHandle, path: string): Promise<boolean> {
  const [opened, named] = await Promise.all([file.stat(), stat(path).catch(() => undefined)]);
  return opened.ino === named?.ino;
}
