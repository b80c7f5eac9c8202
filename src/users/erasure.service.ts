import { Injectable } from '@nestjs/common';
import { CredentialsService } from '../catalog/credentials/credentials.service.js';
import { ApiKeysService } from '../platform/auth/api-keys.service.js';
import type { Context } from '../platform/auth/context.js';
import { Database } from '../platform/database/database.js';
import { Leases } from '../platform/database/leases.js';
import { NotFoundError } from '../platform/errors/errors.js';
import { Chores } from '../platform/observe/chores.js';
import { log } from '../platform/observe/log.js';
import { NOTE_GONE } from '../run-store/run-owner.js';
import { GrantsService } from './grants.service.js';
import { UserRuns } from './user-runs.js';

const SESSIONS_AT_ONCE = 20;

// This update waits for every write that has asked `owner_of` about the user. Later writes learn that the user is erased.
const BEGIN =
  'UPDATE users SET user_id = NULL, storage = NULL WHERE account_id = $1 AND user_id = $2 RETURNING ref';
const DELETE_SESSIONS = `WITH gone AS (DELETE FROM sessions WHERE id = ANY ($1) RETURNING id, user_ref) ${NOTE_GONE}`;

/**
 * Erases a user. Once the first statement commits the erasure is certain: if this process dies, any replica
 * finishes it.
 */
@Injectable()
export class ErasureService {
  constructor(
    private readonly db: Database,
    private readonly leases: Leases,
    private readonly keys: ApiKeysService,
    private readonly credentials: CredentialsService,
    private readonly grants: GrantsService,
    private readonly runs: UserRuns,
    chores: Chores,
  ) {
    chores.every(10_000, 'finish erasures', (signal) => this.finishAbandoned(signal));
    chores.every(600_000, 'forget erased sessions', (signal) =>
      db.deleteGradually('erased_sessions', 'expires_at < now()', [], signal),
    );
  }

  async erase(ctx: Context, userId: string): Promise<void> {
    const [user] = await this.db.query<{ ref: number }>({}, BEGIN, [ctx.account.id, userId]);
    if (!user) throw new NotFoundError('user', userId);
    await this.finish(ctx, user.ref, new AbortController().signal);
  }

  private async finishAbandoned(signal: AbortSignal): Promise<void> {
    const sql = 'SELECT ref, account_id AS "accountId" FROM users WHERE user_id IS NULL';
    for (const { ref, accountId } of await this.db.query<{ ref: number; accountId: number }>({}, sql))
      if (!signal.aborted)
        await this.finish(await this.keys.actAsService(accountId), ref, signal).catch((err: unknown) =>
          log.error({ err, accountId }, 'An erasure could not be finished, and will be tried again'),
        );
  }

  private finish(ctx: Context, ref: number, signal: AbortSignal): Promise<void> {
    return this.leases.hold(`erasure ${ref}`, signal, async () => {
      await this.removeSessions(ctx, ref);
      await this.runs.erase(ctx.account.id, ref);
      const grants = (await this.grants.listOf(ctx, [{ ref }])).get(ref) ?? [];
      const credentials = await this.credentials.findByIds(
        ctx,
        grants.map(({ credentialId }) => credentialId),
      );
      await Promise.all(credentials.map((credential) => this.grants.remove(ctx, ref, credential)));
      await this.db.deleteGradually('files', 'user_ref = $1', [ref]);
      // An MCP server that was checked with their grant may have named them in its refusal.
      await this.db.query({}, 'UPDATE mcp_checks SET error = NULL WHERE user_ref = $1', [ref]);
      // Their consents go with the row, and so does whatever was added meanwhile.
      await this.db.query({}, 'DELETE FROM users WHERE ref = $1', [ref]);
    });
  }

  private async removeSessions({ account }: Context, ref: number): Promise<void> {
    const sql = `SELECT id FROM sessions WHERE user_ref = $1 LIMIT ${SESSIONS_AT_ONCE}`;
    for (;;) {
      const ids = (await this.db.query<{ id: string }>({}, sql, [ref])).map(({ id }) => id);
      if (ids.length === 0) return;
      await this.runs.label(account.id, ref, ids);
      await this.db.query({}, DELETE_SESSIONS, [ids]);
    }
  }
}
