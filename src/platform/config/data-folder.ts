import {
  chmodSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { StartupError } from '../errors/errors.js';

/** How the command line reaches the service that runs on this folder. */
export interface LocalAccess {
  url: string;
  apiKey: string;
}

export class DataFolder {
  constructor(readonly path: string) {}

  create(): void {
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    chmodSync(this.path, 0o700);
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
    writeFileSync(`${file}.new`, `${text}\n`, { mode: 0o600, flush: true });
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
