import { createCipheriv, createDecipheriv, createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { parseJson, stringifyJson } from '../../common/json.js';

const ALGORITHM = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

declare const contents: unique symbol;
/** The encrypted JSON of a `T`, in base64. */
export type Sealed<T> = string & { [contents]?: T };

export class Cipher {
  private readonly digestKey: Buffer;

  constructor(private readonly key: Buffer) {
    this.digestKey = Buffer.from(hkdfSync('sha256', key, '', 'digest', 32));
  }

  seal<T>(value: T): Sealed<T> {
    return this.sealBytes(Buffer.from(stringifyJson(value))).toString('base64');
  }

  /** Throws where the key is another, or the text was altered. */
  open<T>(sealed: Sealed<T>): T {
    return parseJson(this.openBytes(Buffer.from(sealed, 'base64')).toString()) as T;
  }

  sealBytes(plain: Uint8Array): Buffer {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(ALGORITHM, this.key, nonce);
    const encrypted = [cipher.update(plain), cipher.final()];
    return Buffer.concat([nonce, cipher.getAuthTag(), ...encrypted]);
  }

  openBytes(sealed: Buffer): Buffer {
    const decipher = createDecipheriv(ALGORITHM, this.key, sealed.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(sealed.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    const plain = decipher.update(sealed.subarray(NONCE_BYTES + TAG_BYTES));
    // In this mode the last step gives no bytes. It only checks the tag.
    decipher.final();
    return plain;
  }

  /** A keyed hash, for comparing text that may hold a guessable secret. */
  digest(text: string): string {
    return createHmac('sha256', this.digestKey).update(text).digest('base64url');
  }
}
