import { getBOMEncoding } from '@exodus/bytes/encoding.js';

/** A text file as an editor saved it: UTF-8, unless a byte order mark says otherwise. Throws on anything else. */
export function decodeFile(bytes: Uint8Array, name: string): string {
  try {
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${name} is not UTF-8 text`);
  }
}
