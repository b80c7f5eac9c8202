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
import { applyPatch, DictsView } from './dicts-view.js';

/** A session's dicts, as one call has them to itself. */
export interface OpenDicts {
  session: Session;
  view: DictsView;
  /** With the dicts as they are stored. A nested call has neither, since it works under its caller's. */
  held?: { lease: Lease; stored: JsonObject };
}

// Nothing is written if another call has taken the lease since, so a late commit cannot undo that call's change.
const WRITE = `
  WITH freed AS (DELETE FROM leases WHERE name = $1 AND holder = $2 RETURNING name)
  UPDATE sessions SET memory = $4 WHERE id = (SELECT name FROM freed) AND account_id = $3 RETURNING id`;
const DROPPED = "The function ran, but its changes were dropped: a session's state is limited to 1 MiB";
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
      const stored = await this.store.readMemory(ctx, session.id);
      return { session, view: new DictsView(stored), held: { lease, stored } };
    } catch (error) {
      await this.leases.release(lease);
      throw error;
    }
  }

  /**
   * Returns the effect that stores the changes and frees the dicts, or frees them at once if there is nothing to store.
   * What nested calls have changed is stored even if the function that made them fails, since those calls did succeed.
   */
  async close(
    ctx: Context,
    { session, view, held }: OpenDicts,
    changed: CallSuccess['changed'] = {},
  ): Promise<Pick<Outcome, 'effects' | 'error'>> {
    if (!held) return passUp(session, view, changed);
    const { lease, stored } = held;
    const wanted = Object.keys(changed).length > 0 ? { ...view.memory, ...changed } : view.memory;
    const fits = wanted === view.memory || !isTooLarge(session.data, wanted);
    const next = fits ? wanted : view.memory;
    const failure = fits ? {} : { error: new RunFailure('resource_limit', DROPPED) };
    if (next === stored) return this.leases.release(lease).then(() => failure);
    const values = [lease.name, lease.holder, ctx.account.id, this.cipher.seal(next)];
    return { ...failure, effects: [{ sql: WRITE, ifUnmatched: OVERTAKEN, values, lease }] };
  }
}

function passUp({ data }: Session, view: DictsView, changed: CallSuccess['changed']): Pick<Outcome, 'error'> {
  if (Object.keys(changed).length === 0) return {};
  const patch = view.toPatch(changed);
  if (isTooLarge(data, applyPatch(view.outermost.memory, patch)))
    return { error: new RunFailure('resource_limit', DROPPED) };
  view.passUp(patch);
  return {};
}
