import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { codeOf, messageOf } from '../../common/errors.js';
import { StartupError } from '../errors/errors.js';

/** How the command line reaches the service that runs on this folder. */
export interface LocalAccess {
  url: string;
  apiKey: string;
}

const DATABASE = 'database';
const PRIVATE_ENTRIES = [DATABASE, 'python', 'lock', 'cli.json', 'encryption.key', 'encryption.key.previous'];
const { R_OK, W_OK, X_OK, S_IRWXO, S_IRWXU } = constants;

export class DataFolder {
  constructor(readonly path: string) {}

  get databasePath(): string {
    return join(this.path, DATABASE);
  }

  /** Makes the folder, and keeps what is in it private even where the folder belongs to another user. */
  create(): void {
    try {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      const isClosed = closeToOthers(this.path);
      // Kubernetes opens a volume's files to its group at each mount, so they are closed at each start.
      for (const entry of PRIVATE_ENTRIES.map((name) => join(this.path, name)).filter(existsSync)) {
        if (!closeToOthers(entry) && !isClosed)
          throw new Error(`${entry} belongs to another user and is open to all`);
      }
    } catch (error) {
      throw new StartupError(
        `TOOLYARD_DATA_DIR: the user ${process.getuid?.()} cannot keep data in ${this.path}: ${messageOf(error)}. ` +
          'Give the folder to that user with chown -R, set fsGroup on Kubernetes, or choose another folder',
      );
    }
  }

  /** Takes a kernel lock, which ends with the process however that ends. */
  lock(): void {
    // Loaded late: it is native, and only the embedded database needs it.
    const { tryLock } = createRequire(import.meta.url)('fs-native-extensions') as {
      tryLock: (descriptor: number) => boolean;
    };
    if (!tryLock(openSync(join(this.path, 'lock'), 'a', 0o600))) {
      throw new StartupError(
        `The data folder ${this.path} is locked: another Toolyard process is using it. Stop that one, or set TOOLYARD_DATA_DIR.`,
      );
    }
  }

  read(name: string): string | undefined {
    const file = join(this.path, name);
    return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
  }

  /** Replaces the file whole or not at all. */
  write(name: string, text: string): void {
    const file = join(this.path, name);
    // A file that was left there would keep its own mode and owner.
    rmSync(`${file}.new`, { force: true });
    writeFileSync(`${file}.new`, `${text}\n`, { flag: 'wx', mode: 0o600, flush: true });
    renameSync(`${file}.new`, file);
  }

  remove(name: string): void {
    rmSync(join(this.path, name));
  }

  readAccess(): LocalAccess | undefined {
    const text = this.read('cli.json');
    return text ? (JSON.parse(text) as LocalAccess) : undefined;
  }

  writeAccess(access: LocalAccess): void {
    this.write('cli.json', JSON.stringify(access));
  }
}

/** Returns whether users outside the path's group are shut out. Throws if this process cannot use the path. */
function closeToOthers(path: string): boolean {
  const isFolder = statSync(path).isDirectory();
  try {
    chmodSync(path, isFolder ? S_IRWXU : statSync(path).mode & S_IRWXU);
  } catch (error) {
    // Only the owner may change a mode, and a mounted secret is read-only.
    if (codeOf(error) !== 'EPERM' && codeOf(error) !== 'EROFS') throw error;
  }
  accessSync(path, isFolder ? R_OK | W_OK | X_OK : R_OK);
  return (statSync(path).mode & S_IRWXO) === 0;
}
