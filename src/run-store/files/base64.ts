import { CHUNK_BYTES } from './file-store.js';

export function base64Length(size: number): number {
  return Math.ceil(size / 3) * 4;
}

/** Decodes a little at a time, so that a large file is not in memory twice. */
export function* decodeGradually(base64: string): Generator<Buffer> {
  const step = base64Length(CHUNK_BYTES);
  for (let at = 0; at < base64.length; at += step) yield Buffer.from(base64.slice(at, at + step), 'base64');
}
