import { Injectable } from '@nestjs/common';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { Batcher, type BatcherOptions } from '../../common/batcher.js';
import { Database, isOutage } from '../database/database.js';
import { DomainError } from '../errors/errors.js';
import { Chores } from '../observe/chores.js';
import { Cipher } from '../secrets/cipher.js';
import type { Context } from './context.js';
import type { IdempotencyKeyEntity, PackedReply, StoredReply } from './idempotency-key.entity.js';

type Existing = Pick<IdempotencyKeyEntity, 'requestHash' | 'reply'> & { isAlive: boolean };

type Entry = [id: string, value: string];

const SHARED: BatcherOptions<Entry> = {
  blamesItem: (error) => !isOutage(error),
  weigh: ([, value]) => value.length / 4_000_000,
};
const PACKED_FROM_CHARS = 65_536;
const ALIVE_UNTIL = `now() + interval '10 seconds'`;
const EXPIRED = `idempotency_keys.created_at < now() - interval '24 hours'`;

const CLAIM = {
  name: 'claim_idempotency_keys',
  text: `
    INSERT INTO idempotency_keys (id, request_hash, alive_until)
    SELECT id, hash, ${ALIVE_UNTIL} FROM unnest($1::text[], $2::text[]) AS claim (id, hash) ORDER BY id
    ON CONFLICT (id) DO UPDATE
      SET request_hash = excluded.request_hash, reply = NULL, alive_until = excluded.alive_until, created_at = now()
      WHERE ${EXPIRED}
    RETURNING id`,
};
// Not prepared: a plan made while the table was small would scan all of it.
const STORE = `
  UPDATE idempotency_keys SET reply = given.reply FROM unnest($1::text[], $2::text[]) AS given (id, reply)
  WHERE idempotency_keys.id = given.id`;
const RENEW = `
  UPDATE idempotency_keys SET alive_until = ${ALIVE_UNTIL}
  WHERE id IN (SELECT id FROM idempotency_keys WHERE id = ANY ($1) FOR UPDATE SKIP LOCKED)`;
const READ = `
  SELECT request_hash AS "requestHash", reply, alive_until > now() AS "isAlive" FROM idempotency_keys WHERE id = $1`;

@Injectable()
export class IdempotencyService {
  private readonly held = new Set<string>();
  // The SDK sends a key with every call, so these share commits as the log's writes do.
  private readonly claims = new Batcher((claims: Entry[]) => this.claimAll(claims), SHARED);
  private readonly replies = new Batcher(
    (replies: Entry[]) => this.db.query({}, STORE, toColumns(replies)),
    SHARED,
  );

  constructor(
    private readonly db: Database,
    private readonly cipher: Cipher,
    chores: Chores,
  ) {
    chores.every(2000, 'renew idempotency keys', () => this.renew());
    chores.every(600_000, 'remove idempotency keys', (signal) =>
      db.deleteGradually('idempotency_keys', EXPIRED, [], signal),
    );
  }

  /** Gives a claim to the first request with this key, and that request's reply to each later one. */
  async claim(
    ctx: Context,
    path: string,
    key: string,
    request: string,
  ): Promise<{ claim: string } | StoredReply> {
    const id = this.cipher.digest(JSON.stringify([ctx.key.id, path, key]));
    const requestHash = this.cipher.digest(request);
    for (;;) {
      if (await this.claims.add([id, requestHash])) {
        this.held.add(id);
        return { claim: id };
      }
      const [existing] = await this.db.query<Existing>(ctx, READ, [id]);
      if (existing) return this.replay(existing, requestHash);
    }
  }

  async store(claim: string, reply: StoredReply): Promise<void> {
    try {
      await this.replies.add([claim, this.cipher.seal(await pack(reply))]);
    } finally {
      this.held.delete(claim);
    }
  }

  /** For a request that did nothing, so that its retry runs. */
  async release(claim: string): Promise<void> {
    this.held.delete(claim);
    await this.db.query({}, 'DELETE FROM idempotency_keys WHERE id = $1', [claim]);
  }

  private async replay(existing: Existing, requestHash: string): Promise<StoredReply> {
    if (existing.requestHash !== requestHash) {
      throw new DomainError(
        'idempotency_mismatch',
        'This Idempotency-Key was already used with another body',
      );
    }
    if (existing.reply) return unpack(this.cipher.open(existing.reply));
    if (existing.isAlive) {
      throw new DomainError('conflict', 'The first request with this Idempotency-Key is still running', {
        reason: 'in_progress',
      });
    }
    throw new DomainError(
      'conflict',
      'The first request with this Idempotency-Key was interrupted, so its outcome is unknown and it is not run again. See the log',
      { reason: 'interrupted' },
    );
  }

  /** Of two requests with one key in a batch, the first gets it. */
  private async claimAll(claims: Entry[]): Promise<boolean[]> {
    const firsts = [...new Map(claims.toReversed())];
    const won = new Set(
      (await this.db.query<{ id: string }>({}, CLAIM, toColumns(firsts))).map(({ id }) => id),
    );
    return claims.map(([id]) => won.delete(id));
  }

  private async renew(): Promise<void> {
    if (this.held.size > 0) await this.db.query({}, RENEW, [[...this.held]]);
  }
}

async function pack({ body, ...head }: StoredReply): Promise<PackedReply> {
  if (body.length < PACKED_FROM_CHARS) return { ...head, body };
  const gzipped = await promisify(gzip)(body, { level: 1, chunkSize: 1024 * 1024 });
  return { ...head, gzipped: gzipped.toString('base64') };
}

async function unpack(reply: PackedReply): Promise<StoredReply> {
  if ('body' in reply) return reply;
  const body = await promisify(gunzip)(Buffer.from(reply.gzipped, 'base64'));
  return { status: reply.status, etag: reply.etag, body: body.toString() };
}

function toColumns(entries: Entry[]): string[][] {
  return [entries.map(([id]) => id), entries.map(([, value]) => value)];
}
