import { randomBytes } from 'node:crypto';
import type { Schemas } from '../../sdk/src/index.js';
import type { Received } from './upstream.js';

export const png = (size = 3000) =>
  Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), randomBytes(size - 8)]);
export const pdf = (size = 3000) => Buffer.concat([Buffer.from('%PDF-1.7\n'), randomBytes(size - 9)]);

export const file = (name: string, more: Partial<Schemas['Argument']> = {}): Schemas['Argument'] => ({
  name,
  dataType: 'FILE',
  ...more,
});

export const MULTIPART = [{ key: 'Content-Type', value: 'multipart/form-data' }];

/** A request's parts, as Node's own parser reads them. A file is its name, type and base64. */
export async function partsOf({ bytes, headers }: Pick<Received, 'bytes' | 'headers'>) {
  const form = await new Response(bytes as BodyInit, {
    headers: { 'content-type': headers['content-type']! },
  }).formData();
  return Promise.all(
    [...form].map(async ([key, value]) =>
      typeof value === 'string'
        ? [key, value]
        : [key, value.name, value.type, Buffer.from(await value.arrayBuffer()).toString('base64')],
    ),
  );
}

export const base64Of = async (download: Promise<Response>) =>
  Buffer.from(await (await download).arrayBuffer()).toString('base64');
