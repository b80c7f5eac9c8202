import { Injectable } from '@nestjs/common';
import type { JsonObject } from '../../common/json.js';
import { isTooLarge, SessionStore } from '../../conversations/session-store.js';
import type { Session } from '../../conversations/session.js';
import type { Context } from '../../platform/auth/context.js';
import { type Lease, Leases } from '../../platform/database/leases.js';
import type { CallSuccess } from '../../platform/sandbox/index.js';
import { Cipher } from '../../platform/secrets/cipher.js';
import type { Outcome } from '../executor.js';
import { RunFailure } from '../run-failure.js';

/** A session's dicts, as one call has them to itself. */
export interface OpenDicts {
  session: Session;
  lease: Lease;
  memory: JsonObject;
}

// Nothing is written if another call has taken the lease since, so a late commit cannot undo that call's change.
const WRITE = `
  WITH freed AS (DELETE FROM leases WHERE name = $1 AND holder = $2 RETURNING name)
  UPDATE sessions SET memory = $4 WHERE id = (SELECT name FROM freed) AND account_id = $3 RETURNING id`;
const OVERTAKEN =
  "A run's changes to its session's dicts were dropped, because a later call has used the dicts since";

/** The dicts that Python tools keep for a session. One call at a time works on them. */
@Injectable()
export class SessionDicts {
  constructor(
    private readonly store: SessionStore,
    private readonly leases: Leases,
    private readonly cipher: Cipher,
  ) {}

  /** Waits until no other call has them. */
  async open(ctx: Context, session: Session, signal: AbortSignal): Promise<OpenDicts> {
    const lease = await this.leases.acquire(session.id, signal);
    try {
      return { session, lease, memory: await this.store.readMemory(ctx, session.id) };
    } catch (error) {
      await this.leases.release(lease);
      throw error;
    }
  }

  /** Returns the effect that stores the changes and frees the dicts, or frees them at once if there is nothing to store. */
  async close(
    ctx: Context,
    { session, lease, memory }: OpenDicts,
    changed: CallSuccess['changed'] = {},
  ): Promise<Pick<Outcome, 'effects' | 'error'>> {
    const next = { ...memory, ...changed };
    const isChanged = Object.keys(changed).length > 0;
    if (isChanged && !isTooLarge(session.data, next))
      return {
        effects: [
          {
            sql: WRITE,
            ifUnmatched: OVERTAKEN,
            values: [lease.name, lease.holder, ctx.account.id, this.cipher.seal(next)],
            lease,
          },
        ],
      };
    await this.leases.release(lease);
    const dropped = "The function ran, but its changes were dropped: a session's state is limited to 1 MiB";
    return isChanged ? { error: new RunFailure('resource_limit', dropped) } : {};
  }
}
