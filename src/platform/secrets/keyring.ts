import { randomBytes } from 'node:crypto';
import { DataFolder } from '../config/data-folder.js';
import type { Settings } from '../config/settings.js';
import type { Database } from '../database/database.js';
import { type Scope } from '../database/database.js';
import { StartupError } from '../errors/errors.js';
import { Cipher, type Sealed } from './cipher.js';
import { InstallationEntity } from './installation.entity.js';

const KEY_FILE = 'encryption.key';
const PREVIOUS_KEY_FILE = 'encryption.key.previous';
const MISMATCH =
  'TOOLYARD_ENCRYPTION_KEY: does not match the key that the data was encrypted with. ' +
  'Set it to that key, or give that key as TOOLYARD_PREVIOUS_ENCRYPTION_KEY to move to a new one';

/** The encryption key, and the data key that it protects. */
export class Keyring {
  private readonly folder: DataFolder;

  constructor(
    private readonly settings: Settings,
    private readonly db: Database,
  ) {
    this.folder = new DataFolder(settings.dataDir);
  }

  /** Gives the cipher of the stored data. It makes the keys on the first start, and completes a rotation. */
  async unlock(scope: Scope = {}): Promise<Cipher> {
    const table = this.db.table(scope, InstallationEntity);
    if (!(await table.exists())) {
      const dataKey = this.currentOrNew().seal(randomBytes(32).toString('base64'));
      await table.createQueryBuilder().insert().values({ id: 1, dataKey }).orIgnore().execute();
    }
    const { dataKey: sealed } = await table.findOneByOrFail({ id: 1 });
    let dataKey = tryOpen(this.read(this.settings.encryptionKey, KEY_FILE), sealed);
    if (!dataKey) {
      // A previous key that is still set from an earlier move must not hide the one that `rotateFile` has kept.
      dataKey =
        tryOpen(this.read(this.settings.previousEncryptionKey, PREVIOUS_KEY_FILE), sealed) ??
        tryOpen(this.read(undefined, PREVIOUS_KEY_FILE), sealed);
      if (!dataKey) throw new StartupError(MISMATCH);
      await table.update({ id: 1 }, { dataKey: this.currentOrNew().seal(dataKey) });
    }
    return new Cipher(Buffer.from(dataKey, 'base64'));
  }

  /** Replaces the generated key. The old one is kept until the new one holds, so a crash loses nothing. */
  async rotateFile(): Promise<void> {
    await this.unlock();
    this.folder.write(PREVIOUS_KEY_FILE, this.folder.read(KEY_FILE) ?? '');
    this.generate();
    await this.unlock();
    this.folder.remove(PREVIOUS_KEY_FILE);
  }

  private currentOrNew(): Cipher {
    return this.read(this.settings.encryptionKey, KEY_FILE) ?? this.generate();
  }

  private read(configured: Buffer | undefined, file: string): Cipher | undefined {
    const key = configured ?? Buffer.from(this.folder.read(file) ?? '', 'base64');
    return key.length > 0 ? new Cipher(key) : undefined;
  }

  private generate(): Cipher {
    const key = randomBytes(32);
    this.folder.write(KEY_FILE, key.toString('base64'));
    return new Cipher(key);
  }
}

function tryOpen(cipher: Cipher | undefined, sealed: Sealed<string>): string | undefined {
  try {
    return cipher?.open(sealed);
  } catch {
    return undefined;
  }
}
