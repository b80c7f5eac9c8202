import type { FastifyInstance } from 'fastify';

/** Gives each resource its revision as an `ETag`. */
export function sendEtags(fastify: FastifyInstance): void {
  fastify.addHook('preSerialization', (_request, reply, payload, done) => {
    const revision = (payload as { revision?: unknown } | null)?.revision;
    if (typeof revision === 'number') reply.header('etag', `"${revision}"`);
    done(null, payload);
  });
}

/** The revisions that an `If-Match` names. A weak tag counts too, since a proxy that compresses makes tags weak. */
export function readIfMatch(header: string | undefined): string[] | undefined {
  if (header === undefined || header.trim() === '*') return undefined;
  return header.split(',').map((tag) => tag.trim().replace(/^W\//, '').replaceAll('"', ''));
}
