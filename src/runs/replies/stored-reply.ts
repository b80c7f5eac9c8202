import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';

export interface StoredReply {
  status: number;
  etag?: string;
  body: string;
  /** The body is a recipe, from which the reply is rebuilt. */
  isRecipe?: boolean;
}

/** A large reply is kept compressed, which also moves most of the work of storing it off the event loop. */
export type PackedReply = StoredReply | (Omit<StoredReply, 'body'> & { gzipped: string });

const PACKED_FROM_CHARS = 65_536;

export async function pack({ body, ...head }: StoredReply): Promise<PackedReply> {
  if (body.length < PACKED_FROM_CHARS) return { ...head, body };
  const gzipped = await promisify(gzip)(body, { level: 1, chunkSize: 1024 * 1024 });
  return { ...head, gzipped: gzipped.toString('base64') };
}

export async function unpack(reply: PackedReply): Promise<StoredReply> {
  if ('body' in reply) return reply;
  const { gzipped, ...head } = reply;
  return { ...head, body: (await promisify(gunzip)(Buffer.from(gzipped, 'base64'))).toString() };
}
