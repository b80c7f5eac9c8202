import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Batcher } from '../common/batcher.js';
import { ApiKeysService, hashOf } from '../platform/auth/api-keys.service.js';
import type { Context, Identity } from '../platform/auth/context.js';
import { Database } from '../platform/database/database.js';
import { DomainError } from '../platform/errors/errors.js';
import { Chores } from '../platform/observe/chores.js';
import { SessionTokenEntity } from './session-token.entity.js';
import type { Session } from './session.js';

export const TOKEN_PREFIX = 'tys_';

type Row = Pick<SessionTokenEntity, 'hash' | 'sessionId' | 'apiKeyId' | 'userRef'> & {
  accountId: number;
  agentId: string;
};

const ADD = `
  INSERT INTO session_tokens (hash, session_id, api_key_id, user_ref, expires_at)
  VALUES ($1, $2, $3, $4, now() + $5 * interval '1 second') RETURNING expires_at AS "expiresAt"`;
const FIND = {
  name: 'find_session_tokens',
  text: `
    SELECT hash, session_id AS "sessionId", tokens.api_key_id AS "apiKeyId", tokens.user_ref AS "userRef",
      account_id AS "accountId", agent_id AS "agentId"
    FROM session_tokens AS tokens JOIN sessions ON sessions.id = session_id
    WHERE hash = ANY ($1) AND expires_at > now() AND status = 'ACTIVE' AND tokens.user_ref IS NOT DISTINCT FROM sessions.user_ref`,
};

/** Tokens that list and call one session's tools, for a host to hand to a framework or a browser. */
@Injectable()
export class SessionTokens {
  private readonly reads = new Batcher(async (hashes: string[]) => {
    const rows = new Map((await this.db.query<Row>({}, FIND, [hashes])).map((row) => [row.hash, row]));
    return hashes.map((hash) => rows.get(hash));
  });

  constructor(
    private readonly db: Database,
    private readonly keys: ApiKeysService,
    chores: Chores,
  ) {
    chores.every(600_000, 'remove old tokens', (signal) =>
      db.deleteGradually('session_tokens', 'expires_at < now()', [], signal),
    );
  }

  async create(
    ctx: Context,
    { id, user }: Session,
    seconds: number,
  ): Promise<{ token: string; expiresAt: Date }> {
    const token = TOKEN_PREFIX + randomBytes(24).toString('hex');
    const [added] = await this.db.query<{ expiresAt: Date }>(ctx, ADD, [
      hashOf(token),
      id,
      ctx.key.id,
      user?.ref,
      seconds,
    ]);
    return { token, expiresAt: added?.expiresAt as Date };
  }

  async identify(token: string): Promise<Identity> {
    const row = await this.reads.add(hashOf(token));
    if (!row)
      throw new DomainError(
        'unauthorized',
        "The session's token is not valid. It ends with its time, its session or the key that made it, and when the session gets a user",
      );
    const { accountId, agentId, apiKeyId, ...own } = row;
    const key = { id: apiKeyId, name: 'Session token', role: 'RUNNER' as const, agentId };
    return { account: await this.keys.getAccount(accountId), key, token: own };
  }
}
