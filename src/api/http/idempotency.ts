import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { toCanonicalJson } from '../../common/json.js';
import { IdempotencyService } from '../../platform/auth/idempotency.service.js';
import { DomainError, type ErrorDetails, InvalidError } from '../../platform/errors/errors.js';
import { log } from '../../platform/observe/log.js';
import { HUNG_UP } from '../../runs/runner.js';

const MAX_KEY_CHARS = 255;
const KEYED_METHODS = ['POST', 'PUT'];

/** `Idempotency-Key` on every POST and PUT of the REST API. */
@Injectable()
export class Idempotency {
  private readonly claims = new WeakMap<FastifyRequest, string>();

  constructor(private readonly keys: IdempotencyService) {}

  install(fastify: FastifyInstance): void {
    fastify.addHook('preHandler', (request, reply, done) => {
      const key = request.headers['idempotency-key'];
      if (typeof key !== 'string' || !KEYED_METHODS.includes(request.method) || !request.ctx) return done();
      const { speaksMcp, changesNothing } = request.routeOptions.config;
      if (speaksMcp || changesNothing) return done();
      this.begin(request, reply, key).then((isFirst) => isFirst && done(), done);
    });
    fastify.addHook('onSend', (request, reply, payload, done) => {
      const claim = this.claims.get(request);
      if (claim === undefined) return done(null, payload);
      this.claims.delete(request);
      void this.end(claim, reply, payload as string)
        .catch((err: unknown) =>
          log.error({ err, requestId: request.id }, 'A reply was not stored for its idempotency key'),
        )
        .then(() => done(null, payload));
    });
  }

  private async begin(request: FastifyRequest, reply: FastifyReply, key: string): Promise<boolean> {
    if (key === '' || key.length > MAX_KEY_CHARS) {
      throw InvalidError.at(
        ['Idempotency-Key'],
        `Idempotency-Key must have 1 to ${MAX_KEY_CHARS} characters`,
      );
    }
    const result = await this.claim(request, key);
    if ('claim' in result) this.claims.set(request, result.claim);
    else
      void reply
        .status(result.status)
        .headers({ 'idempotent-replayed': 'true', ...(result.etag && { etag: result.etag }) })
        .type('application/json; charset=utf-8')
        .send(result.body);
    return 'claim' in result;
  }

  private claim(request: FastifyRequest, key: string): ReturnType<IdempotencyService['claim']> {
    return this.keys
      .claim(request.ctx, request.url, key, toCanonicalJson(request.body))
      .catch((error: unknown) => {
        const wasInterrupted = error instanceof DomainError && error.details?.reason === 'interrupted';
        if (!wasInterrupted || !request.routeOptions.config.resumes) throw error;
        // The dead claim stays, and retries compete for the next one. No caller's key can hold a line break.
        return this.claim(request, `${key}\n`);
      });
  }

  private async end(claim: string, reply: FastifyReply, body: string): Promise<void> {
    const willResume = reply.statusCode >= 500 && reply.request.routeOptions.config.resumes;
    return willResume || didNothing(reply, body)
      ? this.keys.release(claim)
      : this.keys.store(claim, { status: reply.statusCode, body, etag: reply.getHeader('etag')?.toString() });
  }
}

/** Whether a retry should run, because the request was turned away or its caller left before a read ended. */
function didNothing({ statusCode, raw }: FastifyReply, body: string): boolean {
  if (statusCode === 429 || statusCode === 412) return true;
  if (statusCode !== 503 && !raw.destroyed) return false;
  type Failure = { error?: { message: string; details?: ErrorDetails } };
  const reply = JSON.parse(body) as Failure & { runs?: Failure[] };
  const parts = reply.runs?.length ? reply.runs : [reply];
  return parts.every(({ error }) => error?.details?.reason === 'not_sent' || error?.message === HUNG_UP);
}
