import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.js';
import { DomainError } from '../errors/errors.js';
import { Chores } from '../observe/chores.js';
import { Cipher } from '../secrets/cipher.js';
import type { Context } from './context.js';
import type { IdempotencyKeyEntity, StoredReply } from './idempotency-key.entity.js';

type Existing = Pick<IdempotencyKeyEntity, 'requestHash' | 'reply'> & { isAlive: boolean };

const ALIVE_UNTIL = `now() + interval '10 seconds'`;
const EXPIRED = `idempotency_keys.created_at < now() - interval '24 hours'`;

const CLAIM = {
  name: 'claim_idempotency_key',
  text: `
    INSERT INTO idempotency_keys (id, request_hash, alive_until) VALUES ($1, $2, ${ALIVE_UNTIL})
    ON CONFLICT (id) DO UPDATE
      SET request_hash = $2, reply = NULL, alive_until = ${ALIVE_UNTIL}, created_at = now() WHERE ${EXPIRED}
    RETURNING id`,
};
const STORE = {
  name: 'store_idempotent_reply',
  text: 'UPDATE idempotency_keys SET reply = $2 WHERE id = $1',
};
const READ = `
  SELECT request_hash AS "requestHash", reply, alive_until > now() AS "isAlive" FROM idempotency_keys WHERE id = $1`;

@Injectable()
export class IdempotencyService {
  private readonly held = new Set<string>();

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
      if ((await this.db.query(ctx, CLAIM, [id, requestHash])).length > 0) {
        this.held.add(id);
        return { claim: id };
      }
      const [existing] = await this.db.query<Existing>(ctx, READ, [id]);
      if (existing) return this.replay(existing, requestHash);
    }
  }

  async store(claim: string, reply: StoredReply): Promise<void> {
    await this.db.query({}, STORE, [claim, this.cipher.seal(reply)]).finally(() => this.held.delete(claim));
  }

  /** For a request that did nothing, so that its retry runs. */
  async release(claim: string): Promise<void> {
    this.held.delete(claim);
    await this.db.query({}, 'DELETE FROM idempotency_keys WHERE id = $1', [claim]);
  }

  private replay(existing: Existing, requestHash: string): StoredReply {
    if (existing.requestHash !== requestHash) {
      throw new DomainError(
        'idempotency_mismatch',
        'This Idempotency-Key was already used with another body',
      );
    }
    if (existing.reply) return this.cipher.open(existing.reply);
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

  private async renew(): Promise<void> {
    if (this.held.size === 0) return;
    await this.db.query({}, `UPDATE idempotency_keys SET alive_until = ${ALIVE_UNTIL} WHERE id = ANY ($1)`, [
      [...this.held],
    ]);
  }
}
